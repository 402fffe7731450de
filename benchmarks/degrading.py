"""Ways to spoil a recording, and ordinary treatments that do not."""

from dataclasses import replace

import numpy as np
from scipy.signal import butter, resample_poly, sosfilt

from detector.audio.decoding import SAMPLE_RATE_HZ
from detector.hearing.frames import FRAME_SAMPLES
from detector.hearing.silence import loudness_db, peak_db
from detector.hearing.values import Hearing


def with_noise(samples: np.ndarray, snr_db: float, kind: str = "white") -> np.ndarray:
    random = np.random.default_rng(0)
    noise = random.standard_normal(len(samples))
    if kind == "babble":
        noise = sum(np.roll(samples, shift) for shift in random.integers(len(samples), size=6))
    gain = samples.std() / noise.std() / 10 ** (snr_db / 20)
    return (samples + gain * noise).astype(np.float32)


def clipped(samples: np.ndarray, overdrive_db: float) -> np.ndarray:
    return (samples / np.abs(samples).max() * 10 ** (overdrive_db / 20)).clip(-1, 1)


def quieter(samples: np.ndarray, by_db: float) -> np.ndarray:
    """As 16 bits hold it."""
    return (samples * 10 ** (-by_db / 20) * 2**15).round() / 2**15


def by_telephone(samples: np.ndarray) -> np.ndarray:
    """300 to 3,400 Hz, at 8 kHz, in 8 bits of mu-law."""
    band = butter(4, [300, 3400], "bandpass", fs=SAMPLE_RATE_HZ, output="sos")
    narrow = resample_poly(sosfilt(band, samples), 1, 2).clip(-1, 1)
    codes = (127 * np.log1p(255 * np.abs(narrow)) / np.log(256)).round()
    return resample_poly(np.sign(narrow) * (256 ** (codes / 127) - 1) / 255, 2, 1).astype(
        np.float32
    )


def with_levels_of(samples: np.ndarray, hearing: Hearing) -> Hearing:
    """The words stay as they were heard, which saves a pass of the encoder for each case."""
    frames = np.resize(samples, (hearing.frame_count, FRAME_SAMPLES))
    return replace(hearing, loudness_db=loudness_db(frames), peak_db=peak_db(frames))
