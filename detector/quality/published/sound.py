"""The 16 features of the signal, and the 20 hybrid ones of the signal and the words' times."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
import torch
from torchaudio.transforms import MFCC

from detector.audio.decoding import SAMPLE_RATE_HZ, Samples
from detector.transcripts.values import Word

_STEP_MS = 10
_STEP = SAMPLE_RATE_HZ * _STEP_MS // 1000
_WINDOW = 2 * _STEP
_COEFFICIENTS = 12


def signal_features(samples: Samples) -> list[float]:
    """Duration; mean, least and most energy; the mean of each MFCC after the zeroth."""
    means = _mfcc()(torch.from_numpy(_padded(samples)))[1:].mean(dim=1)
    return [len(samples) / SAMPLE_RATE_HZ, *_range(_log_energy(samples)), *means.tolist()]


def hybrid_features(samples: Samples, words: Sequence[Word]) -> list[float]:
    """`samples` begin with the first word."""
    energy, origin_ms = _log_energy(samples), words[0].start_ms or 0
    spans = [((w.start_ms or 0) - origin_ms, (w.end_ms or 0) - origin_ms) for w in words]
    pauses = [(end, start) for (_, end), (start, _) in pairwise(spans) if start > end]

    def energies(parts: list[tuple[int, int]]) -> list[float]:
        frames = [energy[start // _STEP_MS : end // _STEP_MS] for start, end in parts]
        return [its.mean() for its in frames if len(its)]

    # With no pause, the quietest frame stands in for one.
    in_words, in_pauses = (
        _range(energies(spans) or energy),
        _range(energies(pauses) or [energy.min()]),
    )
    word_time, pause_time = _durations(spans), _durations(pauses)
    seconds = max(len(samples), _WINDOW) / SAMPLE_RATE_HZ
    return [
        *in_words,
        *in_pauses,
        in_words[0] - in_pauses[0],  # a ratio, since these are logarithms
        in_words[2] - in_pauses[1],
        len(pauses),
        len(pauses) / len(words),
        len(words) / seconds,
        len(pauses) / seconds,
        *word_time,
        *pause_time,
        pause_time[0] / max(word_time[0], _STEP_MS / 1000),
        word_time[0] - pause_time[0],
    ]


@cache
def _mfcc() -> MFCC:
    frames = {"n_fft": _WINDOW, "hop_length": _STEP, "n_mels": 26, "center": False}
    return MFCC(SAMPLE_RATE_HZ, _COEFFICIENTS + 1, melkwargs=frames)


def _padded(samples: Samples) -> Samples:
    return np.pad(samples, (0, max(0, _WINDOW - len(samples))))


def _log_energy(samples: Samples) -> np.ndarray:
    frames = torch.from_numpy(_padded(samples)).unfold(0, _WINDOW, _STEP)
    energy: np.ndarray = (frames.square().mean(dim=1) + 1e-10).log().numpy()
    return energy


def _range(values: Sequence[float] | np.ndarray) -> list[float]:
    return [float(summary(values)) for summary in (np.mean, np.min, np.max)]


def _durations(spans: list[tuple[int, int]]) -> list[float]:
    seconds = np.array([end - start for start, end in spans] or [0]) / 1000
    return [seconds.sum(), seconds.mean(), seconds.std()]
