"""Lays the differences between two texts on the first one's words."""

from dataclasses import dataclass

import numpy as np

from detector.entailment.table import Floats
from detector.text.comparison import Comparison


@dataclass(frozen=True, slots=True)
class Edits:
    """A row for each written word. Words missing after the last count against it."""

    spoken: Floats  # how many words it stands for: none for a filler, two for "don't"
    differing: Floats  # those of them that the other text does not have
    surplus: Floats  # those of them that it has nothing in place of
    missing: Floats  # further words that the other text has here

    @property
    def errors(self) -> Floats:
        return self.differing + self.missing

    @property
    def said(self) -> Floats:
        """The words of the other text."""
        return self.spoken - self.surplus + self.missing


def count_edits(comparison: Comparison) -> Edits:
    ours = comparison.ours
    differing, surplus, missing = np.zeros((3, len(ours.tokens)), np.float32)
    for found in comparison.differences if ours.tokens else ():
        owners = ours.owners[found.first : found.stop]
        other_count = found.other_stop - found.other_first
        np.add.at(differing, owners, 1)
        np.add.at(surplus, owners[other_count:], 1)
        at = min(ours.token_span(found.first, found.stop)[0], len(missing) - 1)
        missing[at] += max(0, other_count - len(owners))
    return Edits(np.array(ours.counts, np.float32), differing, surplus, missing)


def error_rate(errors: Floats) -> float:
    """Of a segment: its errors for each written word, and at most 1."""
    return min(1.0, float(errors.sum()) / max(1, len(errors)))
