"""What the words themselves say: how common they are, and what they mean."""

from collections.abc import Sequence

import numpy as np

from detector.entailment.pairing import Pairing
from detector.entailment.rivals import RivalFinder
from detector.entailment.table import Table
from detector.lexicon import meanings
from detector.lexicon.frequency import frequency
from detector.lexicon.table import Term
from detector.text.comparison import Side
from detector.text.segmenting import ends_sentence

_KINDS = {
    "negation": meanings.NEGATIONS,
    "affirmation": meanings.AFFIRMATIONS,
    "number": meanings.NUMBERS,
    "meaning": meanings.PLAIN_MEANINGS | meanings.SIDES,
    "padding": meanings.PADDING,
}


def add_wording(table: Table, pairing: Pairing, finder: RivalFinder) -> set[Term]:
    """Returns the terms that either side mentions."""
    ours, theirs = pairing.comparison.ours, pairing.comparison.theirs
    terms = finder.lexicon.term_words(ours.tokens)
    heard_terms = finder.lexicon.term_words(theirs.tokens)
    first = 0
    for at, (token, count) in enumerate(zip(ours.tokens, ours.counts, strict=True)):
        table.put(
            at, parts=min(count, 4), has_stop=ends_sentence(token), has_comma=token[-1] == ","
        )
        if count:
            table.put(at, **_describe("word", ours, terms, first, first + count, finder))
        first += count
    table.put(len(ours.tokens), is_end=1)

    for found in pairing.comparison.differences:
        first, stop = ours.token_span(found.first, found.stop)
        table.put(
            slice(first, max(stop, first + 1)),
            **_describe("written", ours, terms, found.first, found.stop, finder),
            **_describe("heard", theirs, heard_terms, found.other_first, found.other_stop, finder),
            same_but_for_s=[word.removesuffix("s") for word in ours.words[found.first : found.stop]]
            == [
                word.removesuffix("s")
                for word in theirs.words[found.other_first : found.other_stop]
            ],
        )

    return {term for term in (*terms, *heard_terms) if term}


def _describe(
    prefix: str,
    side: Side,
    terms: Sequence[Term | None],
    first: int,
    stop: int,
    finder: RivalFinder,
) -> dict[str, float]:
    words = side.words[first:stop]
    if not words:
        return {}
    found = [term for owner in side.owners[first:stop] if (term := terms[owner])]
    frequencies = [frequency(word) for word in words]
    values = {
        "letters": np.log1p(len("".join(words))),
        "rarest": min(frequencies),
        "commonest": max(frequencies),
        "unknown": not all(map(finder.is_known, words)),
        "term": len(found) / len(words),
        "has_term": bool(found),
        "term_rarity": min((term.commonness for term in found), default=np.nan),
        "drug": any(term.is_drug for term in found),
    }
    values |= {
        kind: sum(word in members for word in words) / len(words)
        for kind, members in _KINDS.items()
    }
    return {f"{prefix}_{name}": value for name, value in values.items()}
