"""What became of each medical term: those that were said, and those that the engine wrote."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from detector.lexicon.spelling import singular
from detector.lexicon.table import Term
from detector.lexicon.terms import Lexicon
from detector.text.comparison import Comparison, Side

_PUNCTUATION = '.,;:?!"\u2026'


@dataclass(frozen=True, slots=True)
class TermOutcome:
    """One mention. It stands at the transcript's words [first, stop): none, if it was dropped."""

    term: Term
    first: int
    stop: int
    is_right: bool  # the other side has it too, or another inflection of it
    counterpart: str  # the other side's words, in lower case: what a said term was heard as
    own: tuple[int, int]  # its words on its own side


def said_terms(comparison: Comparison, lexicon: Lexicon) -> list[TermOutcome]:
    """The mentions in the reference, which is their side of the comparison."""
    return [
        TermOutcome(term, *other_span, is_right, counterpart, span)
        for term, span, other_span, is_right, counterpart in _outcomes(comparison.turned(), lexicon)
    ]


def written_terms(comparison: Comparison, lexicon: Lexicon) -> list[TermOutcome]:
    """The mentions in the transcript, which is our side of the comparison."""
    return [
        TermOutcome(term, *span, is_right, counterpart, span)
        for term, span, _, is_right, counterpart in _outcomes(comparison, lexicon)
    ]


def _outcomes(
    comparison: Comparison, lexicon: Lexicon
) -> Iterator[tuple[Term, tuple[int, int], tuple[int, int], bool, str]]:
    ours, theirs = comparison.ours, comparison.theirs
    partners = {at: (first, stop) for at, first, stop in comparison.agreements()}
    wrong: set[int] = set()
    for found in comparison.differences:
        others = set(map(singular, theirs.words[found.other_first : found.other_stop]))
        for at in range(found.first, found.stop):
            partners[at] = found.other_first, found.other_stop
            if singular(ours.words[at]) not in others:
                wrong.add(at)
    for mention in lexicon.mentions(ours.tokens):
        span = mention.first_word, mention.first_word + mention.word_count
        if words := _words_of(ours, *span):  # a stumble over a term is no second mention
            first, stop = theirs.token_span(partners[words[0]][0], partners[words[-1]][1])
            text = " ".join(token.strip(_PUNCTUATION) for token in theirs.tokens[first:stop])
            yield mention.term, span, (first, stop), wrong.isdisjoint(words), text.lower()


def _words_of(side: Side, first: int, stop: int) -> range:
    return range(bisect_left(side.owners, first), bisect_right(side.owners, stop - 1))
