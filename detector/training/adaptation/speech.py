"""Audio whose words are known, or trusted: what the encoder learns from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from detector.audio.clips import OpenAudio
from detector.checking.checker import Checker
from detector.hearing.values import Hearing


@dataclass(frozen=True, slots=True)
class Speech:
    """All that was said in a stretch of a recording, as a person or an engine wrote it."""

    start_ms: int
    end_ms: int
    words: tuple[str, ...]
    predicted_error_rate: float = 0

    def overlaps(self, other: "Speech") -> bool:
        return self.start_ms < other.end_ms and other.start_ms < self.end_ms


@dataclass(frozen=True, slots=True)
class Tape:
    """A recording of the training split. No two of its stretches overlap."""

    recording: str  # as its lessons name it
    audio: OpenAudio
    hearing: Callable[[Checker], Hearing]
    reviewed: Sequence[Speech]
    automatic: Sequence[Speech] = ()


def minutes_of(speech: Sequence[Speech]) -> float:
    return sum(part.end_ms - part.start_ms for part in speech) / 60_000
