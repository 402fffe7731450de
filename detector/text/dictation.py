"""Punctuation that is said aloud, which a dictation engine writes as a mark."""

from collections.abc import Sequence
from itertools import product

# What the word before may end with. "Colon" is left out: it is too often the organ.
_MARKS: dict[tuple[str, ...], tuple[str, ...]] = {
    ("comma",): (",",),
    ("period",): (".",),
    ("full", "stop"): (".",),
    ("question", "mark"): ("?",),
    ("semicolon",): (";",),
    **dict.fromkeys(product(("new", "next"), ("line", "paragraph")), (".", "?", ":")),
}
LAST_WORDS = frozenset(said[-1] for said in _MARKS)
# After these it is the noun, and a mark in its place is an error.
_BEFORE_A_PERIOD = frozenset(
    """a the no my your her their this that last first next missed heavy light late normal regular
    irregular painful menstrual""".split()  # noqa: SIM905
)


def dictated_count(before: str, said: Sequence[str], token: str) -> int:
    """How many of the last words that were said are the punctuation at the end of `token`."""
    for words, marks in _MARKS.items():
        if tuple(said[-len(words) :]) == words and token.endswith(marks):
            if words == ("period",) and [before, *said][-2] in _BEFORE_A_PERIOD:
                return 0
            return len(words) + dictated_count(before, said[: -len(words)], token)
    return 0
