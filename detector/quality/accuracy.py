from dataclasses import dataclass
from math import floor


@dataclass(frozen=True, slots=True)
class Accuracy:
    """One less a transcript's word error rate, as estimated, with its 95% interval."""

    value: float
    low: float
    high: float
    words: int  # how many seem to have been said

    def __str__(self) -> str:
        return f"{self.percent} ({_percent(self.low)} to {_percent(self.high)})"

    @property
    def percent(self) -> str:
        return _percent(self.value)


def _percent(share: float) -> str:
    """An estimate never claims that every word is right."""
    return f"{min(99, floor(100 * share + 0.5))}%"
