"""Cuts a recording into utterances at its pauses, with no model and no transcript."""

import numpy as np
from numpy.typing import NDArray

from detector.audio.clips import Span
from detector.hearing.frames import FRAME_MS

_LOUD_PERCENTILE = 95
_QUIETEST_SPEECH_DB = 33  # below the loud frames
_MAX_FRAMES = 10_000 // FRAME_MS
_MAX_PAUSE_FRAMES = 1_000 // FRAME_MS
_MIN_FRAMES = 2  # anything shorter is a click
_MARGIN_FRAMES = 2


def utterance_spans(loudness_db: NDArray[np.int8]) -> list[Span]:
    """Stretches of about 10 s at most that hold no long pause, in order and never overlapping."""
    floor_db = np.percentile(loudness_db, _LOUD_PERCENTILE) - _QUIETEST_SPEECH_DB
    loud = np.flatnonzero(loudness_db > floor_db)
    waiting = np.split(loud, np.flatnonzero(np.diff(loud) > _MAX_PAUSE_FRAMES) + 1)[::-1]
    stretches = []
    while waiting:
        frames = waiting.pop()
        if frames[-1] - frames[0] >= _MAX_FRAMES:
            at = _best_cut(frames, loudness_db)
            waiting += [frames[at:], frames[:at]]
        elif len(frames) >= _MIN_FRAMES:
            stretches.append((frames[0], frames[-1] + 1))
    firsts, stops = np.array(stretches, int).reshape(-1, 2).T
    middles = (stops[:-1] + firsts[1:]) // 2
    firsts = np.maximum(firsts - _MARGIN_FRAMES, np.r_[0, middles])
    stops = np.minimum(stops + _MARGIN_FRAMES, np.r_[middles, len(loudness_db)])
    return list(zip((firsts * FRAME_MS).tolist(), (stops * FRAME_MS).tolist(), strict=True))


def _best_cut(frames: NDArray[np.intp], loudness_db: NDArray[np.int8]) -> int:
    """The longest pause away from the ends, or else the quietest frame there."""
    inner = np.arange(len(frames) // 5 + 1, len(frames) - len(frames) // 5)
    pauses = frames[inner] - frames[inner - 1]
    return int(inner[np.lexsort((loudness_db[frames[inner]], -pauses))[0]])
