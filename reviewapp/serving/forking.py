"""Several copies of one server, since a Python process can keep only one core busy."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread


@contextmanager
def forked(copies: int) -> Iterator[None]:
    """Run the block in that many processes. When one ends, all do, and can be started again whole.

    Enter it before any thread is started or any connection opened.
    """
    lifeline, held_by_parent = os.pipe()
    children = []
    for _ in range(copies - 1):
        if not (child := os.fork()):
            os.close(held_by_parent)
            Thread(target=_stop_when_closed, args=[lifeline], daemon=True).start()
            yield
            return
        children.append(child)
    if children:
        signal.signal(signal.SIGCHLD, lambda *details: signal.raise_signal(signal.SIGTERM))
    try:
        yield
    finally:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.close(held_by_parent)
        for child in children:
            os.waitpid(child, 0)


def _stop_when_closed(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.kill(os.getpid(), signal.SIGTERM)
