"""Keeps a site's processes running, and stops them all together."""

import logging
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from types import FrameType
from typing import Self

GRACE_SECONDS = 5

_POLL_SECONDS = 0.1
_RESTART_SECONDS = 5  # the least time between two starts of one command

logger = logging.getLogger(__name__)


class _Child:
    def __init__(self, command: tuple[str, ...]) -> None:
        self.command = command
        self.started = time.monotonic()
        # In a group of its own, Ctrl-C reaches it only through us, and what it starts goes with it.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "reviewapp.serving.child", *command],
            stdin=subprocess.PIPE,
            stdout=sys.__stderr__,  # our own results must stand alone
            process_group=0,
        )

    def send(self, signal_number: int) -> None:
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal_number)


class Supervisor:
    """As a context, it turns a signal to stop into a clean exit that leaves no child behind."""

    def __init__(self) -> None:
        self._children: list[_Child] = []

    def __enter__(self) -> Self:
        _on_stop_signals(_exit)
        return self

    def __exit__(self, *exception: object) -> None:
        _on_stop_signals(signal.SIG_IGN)
        for child in self._children:
            child.send(signal.SIGTERM)
        deadline = time.monotonic() + GRACE_SECONDS
        for child in self._children:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(deadline - time.monotonic())
            child.send(signal.SIGKILL)
            child.process.wait()

    def start(self, *command: str) -> None:
        self._children.append(_Child(command))

    def run(self, *command: str) -> int:
        self.start(*command)
        status = self._children[-1].process.wait()
        self._children.pop()
        return status

    def tend(self) -> None:
        """Wait a moment, and start again whatever has died."""
        time.sleep(_POLL_SECONDS)
        for index, child in enumerate(self._children):
            status = child.process.poll()
            if status is not None and time.monotonic() - child.started > _RESTART_SECONDS:
                name = " ".join(child.command)
                logger.warning("`%s` ended with status %d; starting it again", name, status)
                self._children[index] = _Child(child.command)


def _exit(signal_number: int, frame: FrameType | None) -> None:
    sys.exit(0)


def _on_stop_signals(handler: "signal._HANDLER") -> None:
    signal.signal(signal.SIGINT, handler)
    signal.signal(signal.SIGTERM, handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signal.signal(signal.SIGHUP, handler)
