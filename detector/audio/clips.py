from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path

import numpy as np

from detector.audio.decoding import SAMPLE_RATE_HZ, Samples, Source, stream_samples

OpenAudio = Callable[[], AbstractContextManager[Source]]
Span = tuple[int, int]  # in milliseconds


def audio_at(path: Path) -> OpenAudio:
    return lambda: nullcontext(path)


def cut_clips(audio: OpenAudio, spans: Iterable[Span]) -> Iterator[tuple[Span, Samples]]:
    """Each distinct span's samples, in order of time. Only one clip is held at once."""
    held, held_from = np.zeros(0, np.float32), 0
    with audio() as source, closing(stream_samples(source, "the recording")) as blocks:
        for span in sorted(set(spans)):
            first, stop = (time_ms * SAMPLE_RATE_HZ // 1000 for time_ms in span)
            while held_from + len(held) < stop and (block := next(blocks, None)) is not None:
                passed = min(max(0, first - held_from), len(held))
                held, held_from = np.concatenate([held[passed:], block]), held_from + passed
            yield span, held[first - held_from : stop - held_from]
