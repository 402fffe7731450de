"""What is wrong with the sound itself, told from a Hearing."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto

import numpy as np

from detector.hearing.values import Hearing, piece_frames

_WINDOW_FRAMES = 250  # 20 seconds
_LEAST_PIECES = 10  # a window with fewer has too little speech to measure
_SPOILT_SHARE = 1 / 3  # of the windows with speech

_QUIET_DB = -42  # against full scale; speech is usually recorded near -20
_BACKGROUND_PERCENTILE = 5
_NOISY_DB = 25  # speech above the background; clean recordings have 35 or more
_FLAT_CREST_DB = 7.5  # loud speech peaks about 10 dB above its mean,
_FLAT_SPREAD_DB = 1.3  # and at levels that vary


class Fault(Enum):
    CLIPPING = auto()
    NOISE = auto()
    TOO_QUIET = auto()


def find_faults(hearing: Hearing) -> list[Fault]:
    count = max(1, hearing.frame_count // _WINDOW_FRAMES)
    edges = (np.arange(count + 1) * hearing.frame_count // count).tolist()
    found: Counter[Fault] = Counter()
    spoken = 0
    for window in map(hearing.part, edges, edges[1:]):
        if (piece_count := len(piece_frames(window.surprise))) >= _LEAST_PIECES:
            spoken += 1
            found.update(_faults_in(window, piece_count))
    return [fault for fault in Fault if found[fault] >= max(1, _SPOILT_SHARE * spoken)]


def _faults_in(window: Hearing, piece_count: int) -> Iterator[Fault]:
    loudness_db = window.loudness_db.astype(float)
    loudest = np.argsort(loudness_db)[-piece_count:]  # so long pauses do not count as speech
    speech_db = np.median(loudness_db[loudest])
    if speech_db < _QUIET_DB:
        yield Fault.TOO_QUIET
    if speech_db - np.percentile(loudness_db, _BACKGROUND_PERCENTILE) < _NOISY_DB:
        yield Fault.NOISE
    if window.peak_db is not None:
        peak_db = window.peak_db[loudest].astype(float)
        crest_db = (peak_db - loudness_db[loudest]).mean()
        if crest_db < _FLAT_CREST_DB and peak_db.std() < _FLAT_SPREAD_DB:
            yield Fault.CLIPPING
