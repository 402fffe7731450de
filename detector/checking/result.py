"""What a check finds, and the JSON that the command and the API both give for it."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from detector.lexicon.groups import Group, Severity
from detector.lexicon.landmarks import Landmark
from detector.quality.accuracy import Accuracy
from detector.transcripts.times import seconds

SCORE_DIGITS = 5


@dataclass(frozen=True, slots=True)
class CheckedWord:
    """Times are None before a first check; scores are None where no model has seen the word."""

    text: str
    start_ms: int | None
    end_ms: int | None
    p_error: float | None = None
    p_medical_error: float | None = None
    p_gap_before: float | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "start": seconds(self.start_ms),
            "end": seconds(self.end_ms),
            "p_error": self.p_error,
            "p_medical_error": self.p_medical_error,
            "p_gap_before": self.p_gap_before,
        }


@dataclass(frozen=True, slots=True)
class Flag:
    first_word: int  # within the segment
    word_count: int  # 0 marks missing speech before `first_word`, or after the last word
    severity: Severity
    group: Group | None
    reason: str
    suggestions: tuple[str, ...] = ()  # best first; an empty string deletes the words

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"suggestions": list(self.suggestions)}


@dataclass(frozen=True, slots=True)
class CheckedSegment:
    words: tuple[CheckedWord, ...]
    speaker: str | None
    start_ms: int | None
    end_ms: int | None
    flags: tuple[Flag, ...] = ()
    p_error: float | None = None
    p_medical_error: float | None = None
    predicted_error_rate: float | None = None
    terms: tuple[Landmark, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    def as_json(self) -> dict[str, Any]:
        return {
            "start": seconds(self.start_ms),
            "end": seconds(self.end_ms),
            "speaker": self.speaker,
            "text": self.text,
            "p_error": self.p_error,
            "p_medical_error": self.p_medical_error,
            "predicted_error_rate": self.predicted_error_rate,
            "words": [word.as_json() for word in self.words],
            "flags": [flag.as_json() for flag in self.flags],
            "terms": [asdict(term) for term in self.terms],
        }


class WarningCode(StrEnum):
    NO_SPEECH = "no_speech"
    NOT_ENGLISH = "not_english"
    WRONG_RECORDING = "wrong_recording"
    POOR_AUDIO = "poor_audio"


@dataclass(frozen=True, slots=True)
class PairWarning:
    """Something wrong with the recording and transcript as a whole."""

    code: WarningCode
    message: str


@dataclass(frozen=True, slots=True)
class Result:
    duration_ms: int | None
    segments: tuple[CheckedSegment, ...]
    warnings: tuple[PairWarning, ...] = ()
    estimated_accuracy: Accuracy | None = None

    @property
    def is_mismatched(self) -> bool:
        """The pair could not be compared, so it has no flags. Poor audio keeps them."""
        return any(warning.code != WarningCode.POOR_AUDIO for warning in self.warnings)

    def as_json(self) -> dict[str, Any]:
        return {
            "duration": seconds(self.duration_ms),
            "warnings": [asdict(warning) for warning in self.warnings],
            "estimated_accuracy": self.estimated_accuracy and asdict(self.estimated_accuracy),
            "segments": [segment.as_json() for segment in self.segments],
        }
