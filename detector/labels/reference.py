"""What is wrong in a transcript, judged against a reference that a person wrote."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from detector.lexicon.severity import Assessment, assess
from detector.lexicon.spelling import singular
from detector.lexicon.table import Term
from detector.lexicon.terms import Lexicon
from detector.text.comparison import Comparison, Side, compare

_MIN_WITNESSES = 3


@dataclass(frozen=True, slots=True)
class Mistake:
    """Words [first, stop) should read `right`. An omission has first == stop."""

    first: int
    stop: int
    right: tuple[str, ...]
    is_medical: bool


@dataclass(frozen=True, slots=True)
class WordLabels:
    """A row for each word, and one more for speech that is missing after the last."""

    wrong: NDArray[np.bool_]
    gap_before: NDArray[np.bool_]
    opens: NDArray[np.bool_]  # a mistake begins here
    medical: NDArray[np.bool_]  # and involves a medical term


def find_mistakes(words: list[str], reference: list[str], lexicon: Lexicon) -> list[Mistake]:
    return mistakes_in(compare(words, reference), lexicon)


def mistakes_in(comparison: Comparison, lexicon: Lexicon) -> list[Mistake]:
    """Our side is the transcript, and theirs the reference."""
    ours, theirs = comparison.ours, comparison.theirs
    our_terms, their_terms = lexicon.term_words(ours.tokens), lexicon.term_words(theirs.tokens)
    return [
        Mistake(
            *ours.token_span(found.first, found.stop),
            right=tuple(theirs.words[found.other_first : found.other_stop]),
            is_medical=_terms_in(ours, our_terms, found.first, found.stop)
            != _terms_in(theirs, their_terms, found.other_first, found.other_stop),
        )
        for found in comparison.differences
    ]


def harm_of(mistake: Mistake, words: list[str], lexicon: Lexicon) -> Assessment:
    first, stop = mistake.first, mistake.stop
    return assess(
        words[first:stop], mistake.right, before=words[:first], after=words[stop:], lexicon=lexicon
    )


def differing_places(words: list[str], others: list[str]) -> NDArray[np.bool_]:
    """For each word and for the end, whether `others` differ there or have more before it."""
    comparison = compare(words, others)
    differs = np.zeros(len(words) + 1, bool)
    for found in comparison.differences:
        first, stop = comparison.ours.token_span(found.first, found.stop)
        differs[first : max(stop, first + 1)] = True
    return differs


def without_reference_noise(
    mistakes: list[Mistake], words: list[str], witnesses: list[list[str]]
) -> list[Mistake]:
    """Where several other engines all wrote the same, the reference is likelier to be wrong."""
    if len(witnesses) < _MIN_WITNESSES:
        return mistakes
    contested = np.any([differing_places(words, other) for other in witnesses], axis=0)
    return [m for m in mistakes if contested[m.first : max(m.stop, m.first + 1)].any()]


def label_words(mistakes: list[Mistake], word_count: int) -> WordLabels:
    wrong, gap_before, opens, medical = np.zeros((4, word_count + 1), bool)
    for mistake in mistakes:
        wrong[mistake.first : mistake.stop] = True
        gap_before[mistake.first] |= mistake.first == mistake.stop
        opens[mistake.first] = True
        medical[mistake.first] |= mistake.is_medical
    return WordLabels(wrong, gap_before, opens, medical)


def _terms_in(side: Side, terms: list[Term | None], first: int, stop: int) -> set[str]:
    """Inflections of a word count as one, so "headache" for "headaches" is not medical."""
    return {
        singular(side.words[at])
        for at in range(first, stop)
        if terms[side.owners[at]] and len(side.words[at]) > 2
    }
