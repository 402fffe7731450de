"""The copy that browsers play. It is PCM, the one format in which every browser seeks exactly."""

import wave
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from detector.audio.decoding import SAMPLE_RATE_HZ, Samples, Source, samples_to_ms, stream_samples
from detector.audio.framing import in_frames

PEAKS_PER_SECOND = 50
_LEAST_LOUD = 0.25  # of full scale; a quieter recording's peaks are raised to it
_FAINTEST = 0.001  # below this there is only hiss


@dataclass(frozen=True, slots=True)
class Playback:
    duration_ms: int
    peaks: bytes  # the loudest sample in each 1/PEAKS_PER_SECOND s, from 0 to 255


def write_playback_copy(source: Source, name: str, target: BinaryIO) -> Playback:
    peaks = []
    with wave.open(target, "wb") as copy:
        copy.setparams((1, 2, SAMPLE_RATE_HZ, 0, "NONE", ""))
        blocks = stream_samples(source, name)
        for frames, count in in_frames(blocks, SAMPLE_RATE_HZ // PEAKS_PER_SECOND):
            clipped = frames.clip(-1, 1)
            copy.writeframesraw((clipped.ravel()[:count] * 32767).astype(np.int16).tobytes())
            peaks.append(np.abs(clipped).max(axis=1))
        return Playback(samples_to_ms(copy.tell()), _as_bytes(np.concatenate(peaks)))


def _as_bytes(peaks: Samples) -> bytes:
    """A byte is too coarse for a quiet recording, whose waveform would be flat."""
    loud = max(float(np.quantile(peaks, 0.999)), _FAINTEST)
    raised = peaks * max(1, _LEAST_LOUD / loud)
    return bytes(np.ceil(raised.clip(max=1) * 255).astype(np.uint8))
