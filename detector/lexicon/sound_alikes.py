"""Terms that a misheard or misspelt phrase may stand for."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from detector.lexicon.sounds import broadly, pronounce, similarities
from detector.lexicon.table import Commonness, Table, Term, term_of
from detector.lexicon.terms import Lexicon

# How many terms of each tier are compared closely, and how much nearer they must be to win.
_SHORTLIST = {Commonness.EVERYDAY: 400, Commonness.COMMON: 20, Commonness.OBSCURE: 10}
_HANDICAP = {Commonness.EVERYDAY: 0.0, Commonness.COMMON: 0.05, Commonness.OBSCURE: 0.1}
_SPELLING_WEIGHT = 0.15
_MAX_OBSCURE_WORDS = 2
_MAX_SOUNDS = 60  # far longer than any term

_MOST_TO_SCAN = 40_000  # a larger tier is indexed by runs of sounds
_RUN = 4
_LONGLIST = 1000


class SoundAlikes:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._tiers = {table: _tiers_of(table) for table in lexicon.tables}

    def near(self, text: str, limit: int) -> list[Term]:
        """The nearest terms, best first, however far they are: the audio has the last word."""
        [heard] = pronounce([text])
        if not 0 < len(heard) <= _MAX_SOUNDS:
            return []
        shortlist = [
            (term, sounds)
            for table, tiers in self._tiers.items()
            for commonness, tier in tiers.items()
            for line, term, sounds in tier.roughly_like(heard, max(limit, _SHORTLIST[commonness]))
            if not self._lexicon.hides(table, line)
        ]
        if not shortlist:
            return []
        terms, sounds = zip(*shortlist, strict=True)
        [by_spelling] = process.cdist(
            [text],
            [term.text for term in terms],
            scorer=Indel.normalized_similarity,
            processor=lambda words: words.lower().replace(" ", ""),
        )
        scores = _SPELLING_WEIGHT * by_spelling + (1 - _SPELLING_WEIGHT) * similarities(
            heard, sounds
        )
        scores -= [_HANDICAP[term.commonness] for term in terms]
        return [terms[index] for index in np.argsort(-scores, kind="stable")[:limit]]


class _Tier:
    def __init__(self, lines: Sequence[str], terms: Sequence[Term]) -> None:
        self._entries = list(zip(lines, terms, pronounce(term.text for term in terms), strict=True))
        self._broad = [broadly(sounds) for _, _, sounds in self._entries]
        self._index = _RunIndex(self._broad) if len(lines) > _MOST_TO_SCAN else None

    def roughly_like(self, heard: str, limit: int) -> list[tuple[str, Term, str]]:
        broad = broadly(heard)
        choices = self._index.sharing_most(broad) if self._index else self._broad
        nearest = process.extract(broad, choices, scorer=Indel.normalized_similarity, limit=limit)
        return [self._entries[index] for _, _, index in nearest]


class _RunIndex:
    def __init__(self, entries: Sequence[str]) -> None:
        self._entries = entries
        self._lengths = np.array([len(sounds) for sounds in entries], np.float32)
        self._holders: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
        for at, sounds in enumerate(entries):
            for run in _runs(sounds):
                self._holders[run].append(at)

    def sharing_most(self, sounds: str) -> dict[int, str]:
        """The entries, by their places, that have the largest share of their runs in common."""
        holders = [self._holders[run] for run in _runs(sounds) if run in self._holders]
        if not holders:
            return {}
        places, shared = np.unique(np.concatenate(holders), return_counts=True)
        if len(places) > _LONGLIST:
            shares = shared / (self._lengths[places] + len(sounds))
            places = places[np.argpartition(-shares, _LONGLIST)[:_LONGLIST]]
        return {at: self._entries[at] for at in places.tolist()}


def _runs(sounds: str) -> set[str]:
    marked = f" {sounds} "
    return {marked[at : at + _RUN] for at in range(len(marked) - _RUN + 1)}


# Lexicons share tables, so adding a term does not index an imported UMLS again.
_indexed: WeakKeyDictionary[Table, dict[Commonness, _Tier]] = WeakKeyDictionary()
_indexing = Lock()


def _tiers_of(table: Table) -> dict[Commonness, _Tier]:
    with _indexing:
        if table not in _indexed:
            tiers: dict[Commonness, dict[str, Term]] = {commonness: {} for commonness in Commonness}
            for line in table.lines:
                term = term_of(line)
                if (
                    term.commonness != Commonness.OBSCURE
                    or term.text.count(" ") < _MAX_OBSCURE_WORDS
                ):
                    tiers[term.commonness][line] = term
            _indexed[table] = {
                commonness: _Tier(list(terms), list(terms.values()))
                for commonness, terms in tiers.items()
            }
        return _indexed[table]
