"""Cuts a stream of frames into overlapping windows, and joins what was heard in them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import LCSseq

from detector.audio.decoding import Samples
from detector.hearing.frames import FRAME_SAMPLES, WINDOW_FRAMES
from detector.hearing.levels import levelled
from detector.hearing.values import BLANK, Surprise, piece_frames, silent_surprise

OVERLAP_FRAMES = 20
_SEAM_SHARE = 0.3  # how far into the overlap both windows hear best
_MAX_SHIFT_FRAMES = 6
_PADDING_FRAMES = 4  # the encoder drops a word that begins on its first frames


@dataclass(frozen=True, slots=True)
class Window:
    first_frame: int  # negative in the padding before the stream
    frame_count: int  # under WINDOW_FRAMES only where the whole stream is
    samples: Samples

    @property
    def sample_count(self) -> int:
        return self.frame_count * FRAME_SAMPLES


def cut_windows(blocks: Iterable[Samples]) -> Iterator[Window]:
    padding = np.zeros((_PADDING_FRAMES, FRAME_SAMPLES), np.float32)
    frames, first, start = padding, -_PADDING_FRAMES, 0
    for block in blocks:
        frames = np.concatenate([frames, block])
        while len(frames) - start >= WINDOW_FRAMES:
            frames, first = frames[start:], first + start
            yield _window(frames[:WINDOW_FRAMES], first)
            start = WINDOW_FRAMES - OVERLAP_FRAMES
    # The last window reaches back to be full: its features are scaled by all that it holds.
    frames = np.concatenate([frames, padding])
    if len(frames) - start > WINDOW_FRAMES:
        yield _window(frames[start : start + WINDOW_FRAMES], first + start)
    start = max(0, len(frames) - WINDOW_FRAMES)
    yield _window(frames[start:], first + start)


def join_windows(heard: Iterable[tuple[Window, Surprise]]) -> Iterator[Surprise]:
    """Yield each frame of the stream once, in order."""
    held, first = None, 0
    for window, whole in heard:
        surprise = whole[: window.frame_count]
        if held is None:
            held = surprise[-window.first_frame :]
            continue
        held_stop = first + len(held) - window.first_frame
        shared = min(held_stop, len(held))
        stop, resume = _seam(held[-shared:], surprise[held_stop - shared : held_stop])
        yield np.concatenate([held[: len(held) - shared + stop], silent_surprise(resume - stop)])
        first += len(held) - shared + resume
        held = surprise[first - window.first_frame :]
    if held is not None:
        yield held[:-_PADDING_FRAMES]


def _window(frames: Samples, first_frame: int) -> Window:
    samples = np.pad(levelled(frames).ravel(), (0, (WINDOW_FRAMES - len(frames)) * FRAME_SAMPLES))
    return Window(first_frame, len(frames), samples)


def _seam(earlier: Surprise, later: Surprise) -> tuple[int, int]:
    """The frame at which the earlier window stops, and the one at which the later resumes.

    Near its end a window hears pieces early, as if to fit in the word that was cut off. A seam at
    one frame would double them, so the windows are joined at a piece that both heard.
    """
    ours, theirs = (piece_frames(surprise) for surprise in (earlier, later))
    pieces = earlier[ours].argmin(axis=1).tolist(), later[theirs].argmin(axis=1).tolist()
    best = len(earlier) * _SEAM_SHARE
    seams = []
    for at, other_at, size in LCSseq.opcodes(*pieces).as_matching_blocks():
        for step in range(size):
            stop, resume = int(ours[at + step]), int(theirs[other_at + step])
            earlier_piece = ours[at + step - 1] if at + step else -1
            if earlier_piece < resume and abs(resume - stop) <= _MAX_SHIFT_FRAMES:
                seams.append((abs(resume - best) - 2 * min(size, 3), min(stop, resume), resume))
    is_calm = (earlier[:, BLANK] == 0) & (later[:, BLANK] == 0)
    for frame in np.flatnonzero(np.convolve(is_calm, np.ones(5), "same") == 5).tolist():
        seams.append((abs(frame - best) - 2, frame, frame))
    _, stop, resume = min(seams, default=(0, int(best), int(best)))
    return stop, resume
