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


class Audible:
    """The frames that are worth hearing. Its lists grow as it is read, which is done once."""

    def __init__(self, blocks: Iterable[Samples], skip_silence: bool = True) -> None:
        self._blocks, self._skip_silence = blocks, skip_silence
        self.kept_frames: list[int] = []  # the place of each in the recording
        self.loudness: list[NDArray[np.int8]] = []
        self.peaks: list[NDArray[np.int8]] = []
        self.sample_count = 0

    def __iter__(self) -> Iterator[Samples]:
        for frames, count in in_frames(self._blocks, FRAME_SAMPLES):
            kept = np.flatnonzero(worth_hearing(frames) | (not self._skip_silence))
            self.kept_frames.extend(kept + self.sample_count // FRAME_SAMPLES)
            self.loudness.append(loudness_db(frames))
            self.peaks.append(peak_db(frames))
            self.sample_count += count
            yield frames[kept]


def hear(
    runtime: Runtime,
    blocks: Iterable[Samples],
    on_progress: Callable[[int], None] | None = None,
    *,
    skip_silence: bool = True,
) -> Hearing:
    """`on_progress` is told how many milliseconds have been heard."""
    audible = Audible(blocks, skip_silence)
    kept_frames = audible.kept_frames
    parts: deque[Surprise] = deque()
    heard_count = 0
    for part in join_windows(_run_ahead(runtime, cut_windows(audible))):
        parts.append(part)
        heard_count += len(part)
        if on_progress and heard_count:
            on_progress(int(kept_frames[min(heard_count, len(kept_frames)) - 1]) * FRAME_MS)

    loudness, peaks = np.concatenate(audible.loudness), np.concatenate(audible.peaks)
    surprise = silent_surprise(len(loudness))
    first = 0
    while parts:
        part = parts.popleft()
        frames = kept_frames[first : first + len(part)]
        surprise[frames] = part[: len(frames)]
        first += len(part)
    return Hearing(surprise, loudness, samples_to_ms(audible.sample_count), peaks)


def _run_ahead(runtime: Runtime, windows: Iterable[Window]) -> Iterator[tuple[Window, Surprise]]:
    waiting: deque[tuple[Window, Future[Surprise]]] = deque()
    for window in windows:
        waiting.append((window, runtime.submit(window)))
        if len(waiting) > runtime.windows_ahead:
            oldest, heard = waiting.popleft()
            yield oldest, heard.result()
    for window, heard in waiting:
        yield window, heard.result()
