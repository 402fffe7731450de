"""The network in 8-bit integers on ONNX Runtime, with a window on each core."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from detector.hearing.adaptation import Changes, first_block
from detector.hearing.conversion import converted, open_session
from detector.hearing.hub import PARAKEET
from detector.hearing.values import Surprise
from detector.hearing.windows import Window


def converted_encoder() -> Path:
    return converted(PARAKEET, "detector.hearing.export_encoder", version=2)


class CpuRuntime:
    def __init__(self, threads: int, changes: Changes | None = None) -> None:
        self.windows_ahead = 2 * threads
        self._hear = _adapted(changes) if changes else _on_window(open_session(converted_encoder()))
        self._pool = ThreadPoolExecutor(threads, "hear")

    def submit(self, window: Window) -> Future[Surprise]:
        return self._pool.submit(self._hear, window)


@cache
def lower_blocks(block: int) -> Callable[[Window], NDArray[np.float32]]:
    """Gives the input of this block. Training and every adapted encoder share one copy."""
    from detector.hearing.graphs import lower_graph  # the shipped encoder does without `onnx`

    whole = converted_encoder()
    return _on_window(open_session(whole, lower_graph(whole, block)))


def _adapted(changes: Changes) -> Callable[[Window], Surprise]:
    from detector.hearing.graphs import top_graph

    whole, lower = converted_encoder(), lower_blocks(first_block(changes))
    graph, input_name = top_graph(whole, changes)
    top = open_session(whole, graph)
    return lambda window: top.run(None, {input_name: lower(window)[None]})[0][0]


def _on_window(session: Any) -> Callable[[Window], Any]:
    def run(window: Window) -> Any:
        inputs = {"samples": window.samples[None], "sample_counts": np.array([window.sample_count])}
        return session.run(None, inputs)[0][0]

    return run
