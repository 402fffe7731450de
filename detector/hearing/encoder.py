"""Hears a recording: decodes it, leaves out silence and keeps a runtime supplied with windows."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from detector.audio.decoding import Samples, samples_to_ms
from detector.audio.framing import in_frames
from detector.hearing.frames import FRAME_MS, FRAME_SAMPLES
from detector.hearing.silence import loudness_db, peak_db, worth_hearing
from detector.hearing.values import Hearing, Surprise, silent_surprise
from detector.hearing.windows import Window, cut_windows, join_windows


class Runtime(Protocol):
    """Runs the network. Several threads may submit at once."""

    windows_ahead: int  # how many one recording should have waiting

    def submit(self, window: Window) -> Future[Surprise]: ...


def hear(
    runtime: Runtime,
    blocks: Iterable[Samples],
    on_progress: Callable[[int], None] | None = None,
    *,
    skip_silence: bool = True,
) -> Hearing:
    """`on_progress` is told how many milliseconds have been heard."""
    loudness: list[NDArray[np.int8]] = []
    peaks: list[NDArray[np.int8]] = []
    kept_frames: list[int] = []
    sample_count = 0

    def audible_frames() -> Iterator[Samples]:
        nonlocal sample_count
        for frames, count in in_frames(blocks, FRAME_SAMPLES):
            kept = np.flatnonzero(worth_hearing(frames) | (not skip_silence))
            kept_frames.extend(kept + sample_count // FRAME_SAMPLES)
            loudness.append(loudness_db(frames))
            peaks.append(peak_db(frames))
            sample_count += count
            yield frames[kept]

    parts: deque[Surprise] = deque()
    heard_count = 0
    for part in join_windows(_run_ahead(runtime, cut_windows(audible_frames()))):
        parts.append(part)
        heard_count += len(part)
        if on_progress and heard_count:
            on_progress(int(kept_frames[min(heard_count, len(kept_frames)) - 1]) * FRAME_MS)

    surprise = silent_surprise(sum(map(len, loudness)))
    first = 0
    while parts:
        part = parts.popleft()
        frames = kept_frames[first : first + len(part)]
        surprise[frames] = part[: len(frames)]
        first += len(part)
    duration_ms = samples_to_ms(sample_count)
    return Hearing(surprise, np.concatenate(loudness), duration_ms, np.concatenate(peaks))


def _run_ahead(runtime: Runtime, windows: Iterable[Window]) -> Iterator[tuple[Window, Surprise]]:
    waiting: deque[tuple[Window, Future[Surprise]]] = deque()
    for window in windows:
        waiting.append((window, runtime.submit(window)))
        if len(waiting) > runtime.windows_ahead:
            oldest, heard = waiting.popleft()
            yield oldest, heard.result()
    for window, heard in waiting:
        yield window, heard.result()
