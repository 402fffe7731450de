"""How well flags and mistakes meet. Both are spans of words; an omission's span is empty."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter

Span = tuple[int, int]

_SLACK_WORDS = 3


def touches(one: Span, other: Span) -> bool:
    """An omission touches the word on each side of it."""
    if one[0] == one[1] or other[0] == other[1]:
        return one[0] <= other[1] and other[0] <= one[1]
    return one[0] < other[1] and other[0] < one[1]


def points_at(flag: Span, mistakes: Sequence[Span], *, scores_words: bool = True) -> bool:
    """A flag far wider than what it touches points at nothing, if its model can be narrower."""
    widths = [stop - first for first, stop in mistakes if touches(flag, (first, stop))]
    is_narrow = flag[1] - flag[0] <= 2 * sum(widths) + _SLACK_WORDS
    return bool(widths) and (is_narrow or not scores_words)


def is_found(mistake: Span, flags: Sequence[Span]) -> bool:
    return any(touches(mistake, flag) for flag in flags)


class Spans:
    """Spans that do not overlap, so that those near a place are found without trying them all."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = sorted(spans)

    def near(self, span: Span) -> list[Span]:
        first = bisect_left(self._spans, span[0], key=itemgetter(1))
        return self._spans[first : bisect_right(self._spans, span[1], key=itemgetter(0))]

    def touch(self, span: Span) -> bool:
        return is_found(span, self.near(span))


class Meeting:
    """One transcript's flags and mistakes. Every precision and recall of flags is counted by it."""

    def __init__(
        self, flags: Iterable[Span], mistakes: Iterable[Span], *, scores_words: bool = True
    ) -> None:
        self._flags, self._mistakes = Spans(flags), Spans(mistakes)
        self._scores_words = scores_words

    def is_right(self, flag: Span) -> bool:
        return points_at(flag, self._mistakes.near(flag), scores_words=self._scores_words)

    def is_flagged(self, place: Span) -> bool:
        return self._flags.touch(place)
