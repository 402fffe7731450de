"""Finds the stretches in which nothing rises above the background, so they need no encoder."""

import numpy as np
from numpy.typing import NDArray

from detector.audio.decoding import SAMPLE_RATE_HZ, Samples
from detector.hearing.frames import FRAME_SAMPLES

_BAND_EDGES_HZ = np.array([150, 500, 1000, 2000, 3500, 7000])
_BACKGROUND_PERCENTILE = 10
_RISE_DB = 9
_MARGIN_FRAMES = 2
_TAPER = np.hanning(FRAME_SAMPLES).astype(np.float32)


def loudness_db(frames: Samples) -> NDArray[np.int8]:
    return _decibels((frames * frames).mean(axis=1)).round().clip(-120, 0).astype(np.int8)


def peak_db(frames: Samples) -> NDArray[np.int8]:
    return _decibels(np.abs(frames).max(axis=1) ** 2).round().clip(-120, 20).astype(np.int8)


def worth_hearing(frames: Samples) -> NDArray[np.bool_]:
    """Frames near a rise in any band. No fixed level is involved, so quiet speech counts too."""
    power = np.abs(np.fft.rfft(frames * _TAPER)) ** 2
    edges = _BAND_EDGES_HZ * FRAME_SAMPLES // SAMPLE_RATE_HZ
    bands_db = _decibels(np.add.reduceat(power, edges, axis=1)[:, :-1])
    background_db = np.percentile(bands_db, _BACKGROUND_PERCENTILE, axis=0)
    rises = (bands_db > background_db + _RISE_DB).any(axis=1)
    # Sound may begin just outside these frames.
    padded = np.pad(rises, _MARGIN_FRAMES, constant_values=True)
    return np.convolve(padded, np.ones(2 * _MARGIN_FRAMES + 1), "valid") > 0


def _decibels(power: Samples) -> Samples:
    decibels: Samples = 10 * np.log10(power + np.float32(1e-12))
    return decibels
