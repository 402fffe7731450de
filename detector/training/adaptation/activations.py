"""Examples for the encoder: the very windows that it hears in a check, below its tuned blocks."""

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import compress, islice
from operator import attrgetter
from pathlib import Path
from statistics import fmean

import torch

from detector.audio.clips import OpenAudio
from detector.audio.decoding import stream_samples
from detector.hearing.cpu import lower_blocks
from detector.hearing.encoder import Audible
from detector.hearing.windows import OVERLAP_FRAMES, Window, cut_windows
from detector.training.adaptation.examples import Example, Target, selected_runs
from detector.training.adaptation.wording import Phrase
from detector.training.published.frozen import fingerprint, kept

_Taught = tuple[tuple[Target, ...], float]  # and the predicted error rate of their text


class Activations:
    """They are kept in a folder, so a run that starts again computes none twice."""

    def __init__(self, folder: Path, block: int, threads: int) -> None:
        self._folder, self._block, self._threads = folder, block, threads

    def examples(
        self, audio: OpenAudio, texts: Sequence[Sequence[Phrase]], on_window: Callable[[], None]
    ) -> list[list[Example]]:
        """Those of each text. A window in which no text is known costs nothing."""
        examples: list[list[Example]] = [[] for _ in texts]
        with (
            closing(_taught_windows(audio, texts)) as windows,
            ThreadPoolExecutor(self._threads) as pool,
        ):
            while batch := list(islice(windows, 2 * self._threads)):
                on_window()
                heard = pool.map(self._of, [window for window, _ in batch])
                for frames, (_, taught) in zip(heard, batch, strict=True):
                    for own, (targets, rate) in zip(examples, taught, strict=True):
                        own += [Example(frames, targets, rate)] if targets else []
        return examples

    def _of(self, window: Window) -> torch.Tensor:
        def compute() -> dict[str, torch.Tensor]:
            return {"frames": torch.from_numpy(lower_blocks(self._block)(window)).half()}

        sound = hashlib.sha256(window.samples.tobytes()).hexdigest()
        name = fingerprint(sound, window.first_frame, self._block)
        return kept(self._folder / name, compute)["frames"]


def _taught_windows(
    audio: OpenAudio, texts: Sequence[Sequence[Phrase]]
) -> Generator[tuple[Window, list[_Taught]], None, None]:
    with audio() as source, closing(stream_samples(source, "a recording")) as blocks:
        audible = Audible(blocks)
        for window in cut_windows(audible):
            taught = [_taught(window, audible.kept_frames, phrases) for phrases in texts]
            if any(targets for targets, _ in taught):
                yield window, taught


def _taught(window: Window, kept_frames: list[int], phrases: Sequence[Phrase]) -> _Taught:
    """Where two windows overlap, the phrases' frames may be the other one's, and are left out."""
    first, stop = window.first_frame, window.first_frame + window.frame_count
    first = 0 if first < 0 else first + OVERLAP_FRAMES
    frames = kept_frames[first : stop if stop > len(kept_frames) else stop - OVERLAP_FRAMES]
    if not frames:
        return (), 0
    earliest = bisect_right(phrases, frames[0], key=attrgetter("stop_frame"))
    near = phrases[earliest : bisect_right(phrases, frames[-1], key=attrgetter("first_frame"))]
    place = partial(bisect_left, frames)
    is_whole = [
        phrase.words is not None
        and frames[0] <= phrase.first_frame <= phrase.stop_frame <= frames[-1] + 1
        for phrase in near
    ]
    spans = [(place(phrase.first_frame), place(phrase.stop_frame)) for phrase in near]
    offset = first - window.first_frame
    targets = tuple(
        Target(offset + start, offset + end, tuple(p for said in near[run] for p in said.pieces))
        for run, start, end in selected_runs(spans, is_whole, len(frames))
        if start < end
    )
    rates = [phrase.predicted_error_rate for phrase in compress(near, is_whole)]
    return targets, fmean(rates or [0])
