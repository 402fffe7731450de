"""How much a site must have gathered to train a model, and to trust the gate's word on it."""

from dataclasses import dataclass
from math import ceil


@dataclass(frozen=True, slots=True)
class Amounts:
    labels: int  # on words and gaps of the training split
    errors: int  # among those labels
    validation_minutes: float  # audited or heard in full
    validation_recordings: int


NEEDED = Amounts(labels=200, errors=20, validation_minutes=20, validation_recordings=5)
SPEECH_MINUTES, SPEECH_RECORDINGS = 10, 4  # to adapt the encoder


def training_shortfall(gathered: Amounts, needed: Amounts = NEEDED) -> str | None:
    missing = _missing(
        (needed.labels - gathered.labels, "label"),
        (needed.errors - gathered.errors, "corrected error"),
    )
    return missing and f"Retraining needs {missing}."


def validation_shortfall(gathered: Amounts, needed: Amounts = NEEDED) -> str | None:
    missing = _missing(
        (needed.validation_minutes - gathered.validation_minutes, "minute"),
        (needed.validation_recordings - gathered.validation_recordings, "recording"),
    )
    return missing and f"The gate needs {missing} of validation audio, audited or heard in full."


def speech_shortfall(minutes: float, recordings: int) -> str | None:
    missing = _missing(
        (SPEECH_MINUTES - minutes, "minute"), (SPEECH_RECORDINGS - recordings, "recording")
    )
    return missing and (
        f"Adapting needs {missing} of training audio whose whole text is known: "
        "confirmed, audited or heard in full."
    )


def _missing(*lacks: tuple[float, str]) -> str | None:
    counts = [(ceil(lack), noun) for lack, noun in lacks if lack > 0]
    return " and ".join(f"{n:,} more {noun}{'s' * (n > 1)}" for n, noun in counts) or None
