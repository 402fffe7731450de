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
_DROWNED_DB = 18  # speech above the background
_NOISY_DB = 28  # the same, which counts only if the encoder has trouble too
_UNSURE = np.log(0.9)
_UNSURE_SHARE = 0.15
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
        pieces = piece_frames(window.surprise)
        if len(pieces) >= _LEAST_PIECES:
            spoken += 1
            found.update(_faults_in(window, pieces))
    return [fault for fault in Fault if found[fault] >= max(1, _SPOILT_SHARE * spoken)]


def _faults_in(window: Hearing, pieces: np.ndarray) -> Iterator[Fault]:
    loudness_db = window.loudness_db.astype(float)
    loudest = np.argsort(loudness_db)[-len(pieces) :]  # so long pauses do not count as speech
    speech_db = np.median(loudness_db[loudest])
    if speech_db < _QUIET_DB:
        yield Fault.TOO_QUIET

    clear_db = speech_db - np.percentile(loudness_db, _BACKGROUND_PERCENTILE)
    if clear_db < _DROWNED_DB or (clear_db < _NOISY_DB and _is_hard_to_hear(window, pieces)):
        yield Fault.NOISE

    if window.peak_db is not None:
        peak_db = window.peak_db[loudest].astype(float)
        crest_db = (peak_db - loudness_db[loudest]).mean()
        if crest_db < _FLAT_CREST_DB and peak_db.std() < _FLAT_SPREAD_DB:
            yield Fault.CLIPPING


def _is_hard_to_hear(window: Hearing, pieces: np.ndarray) -> bool:
    return bool((window.log_probabilities(pieces).max(axis=1) < _UNSURE).mean() > _UNSURE_SHARE)
