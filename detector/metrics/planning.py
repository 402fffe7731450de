"""The precision that a number of audited windows can be expected to give."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np

from detector.metrics.cases import Counts
from detector.metrics.estimates import Estimate, Tally, proportion, rate

_LEAST_PILOT_WINDOWS = 60
_LOST_TO_WEIGHTS = 1.15  # windows that favour medical content are worth so much less


@dataclass(frozen=True, slots=True)
class Margins:
    """Half the width of each 95% interval, from so many windows."""

    windows: int
    error_rate: float  # as a share of the rate itself
    errors_left: float  # the same
    recall: float  # as a share of all errors

    def at(self, windows: int) -> "Margins":
        scale = sqrt(self.windows / windows)
        recall = min(self.recall * scale, 0.5)
        return Margins(windows, self.error_rate * scale, self.errors_left * scale, recall)


# From benchmarks/audit_coverage.py, on the train interviews.
USUAL_MARGINS = Margins(120, error_rate=0.23, errors_left=0.24, recall=0.08)


def margins_of(
    counts: Sequence[Counts], recordings: Sequence[int], weights: Sequence[float]
) -> Margins | None:
    """What these audited windows gave. None if they are too few or too clean to plan by."""

    def tally(name: str) -> Tally:
        return Tally.of([getattr(row, name) for row in counts], recordings, weights)

    if len(counts) < _LEAST_PILOT_WINDOWS:
        return None
    error_rate, left = (
        rate(tally(name), tally("words")) for name in ("wrong_words", "errors_left")
    )
    recall = proportion(tally("errors_found"), tally("errors"))
    if not (error_rate and left and recall and error_rate.value and left.value):
        return None
    return Margins(
        len(counts),
        error_rate=_half_width(error_rate) / error_rate.value,
        errors_left=_half_width(left) / left.value,
        recall=_half_width(recall),
    )


def bound_if_none_is_found(windows: int, windows_a_consultation: float) -> float:
    """The most errors in 100 consultations that so many clean windows leave likely."""
    each = np.full(windows, 1 / windows_a_consultation / _LOST_TO_WEIGHTS)
    found = rate(Tally.of(0 * each, range(windows)), Tally.of(each, range(windows)))
    assert found
    return 100 * found.high


def _half_width(found: Estimate) -> float:
    return (found.high - found.low) / 2
