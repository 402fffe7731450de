"""Where a place in one of two compared texts is in the other."""

from bisect import bisect_left
from dataclasses import dataclass

from detector.metrics.flags import Span
from detector.text.alignment import Difference
from detector.text.comparison import Comparison, Side


@dataclass(frozen=True, slots=True)
class Crossing:
    here: Side
    there: Side
    partners: list[Span]  # for each compared word here, the compared words there

    @classmethod
    def both_ways(cls, comparison: Comparison) -> tuple["Crossing", "Crossing"]:
        return cls._of(comparison), cls._of(comparison.turned())

    @classmethod
    def _of(cls, comparison: Comparison) -> "Crossing":
        here, there = comparison.ours, comparison.theirs
        partners: list[Span] = []
        count, other_count, other_at = len(here.words), len(there.words), 0
        for found in [*comparison.aligned, Difference(count, count, other_count, other_count)]:
            partners += [(at, at + 1) for at in range(other_at, found.other_first)]
            partners += [(found.other_first, found.other_stop)] * (found.stop - found.first)
            other_at = found.other_stop
        return cls(here, there, partners)

    def across(self, tokens: Span) -> Span:
        """The tokens there that stand for these. For none, whatever is there in between."""
        first, stop = (bisect_left(self.here.owners, token) for token in tokens)
        if first < stop:
            return self.there.token_span(self.partners[first][0], self.partners[stop - 1][1])
        is_last = first == len(self.partners)
        return self.there.token_span(
            self.partners[first - 1][1] if first else 0,
            len(self.there.words) if is_last else self.partners[first][0],
        )
