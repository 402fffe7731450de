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
        return f"{self.percent} ({self.interval})"

    @property
    def percent(self) -> str:
        return f"{_percent(self.value)}%"

    @property
    def interval(self) -> str:
        return f"{_percent(self.low)} to {_percent(self.high)}%"


def _percent(share: float) -> int:
    """An estimate never claims that every word is right."""
    return min(99, floor(100 * share + 0.5))
