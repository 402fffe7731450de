"""Looks medical terms up, and finds where a transcript mentions them."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from heapq import nsmallest
from pathlib import Path
from typing import NamedTuple

from detector.lexicon.frequency import frequency
from detector.lexicon.senses import has_everyday_sense, is_medical_sense
from detector.lexicon.spelling import is_acronym, singulars, term_key, word_parts
from detector.lexicon.table import Table, Term, likeliest_first, read_table, term_of

SHIPPED_LEXICON = Path(__file__).with_name("lexicon.tsv.gz")

_ACRONYM_IS_A_WORD = 2.5  # Zipf frequency
_LONGEST_ACRONYM = 6
_ENDS_PHRASE = re.compile(r"[.?!,;:\u2026\u2014]\W*$|--$")
_ABBREVIATION = re.compile(r"\W*(?:(?:[A-Za-z]\.)+|St\.)$")  # "E. coli", "St. John's wort"
_CAPITALS = re.compile(r"\W*([A-Z]+)(?:['\u2019]?s)?\W*")


@dataclass(frozen=True, slots=True)
class Mention:
    first_word: int
    word_count: int
    term: Term


class _Word(NamedTuple):
    key: str
    capitals: str  # the acronym that it may be, or empty
    ends_phrase: bool


class Lexicon:
    """Terms by their keys. The key of an acronym that is also a word is in capitals."""

    def __init__(self, *tables: Table) -> None:
        self.tables = tables  # of two terms with one key, the earlier table's counts

    def __iter__(self) -> Iterator[Term]:
        for table in self.tables:
            yield from (term_of(line) for line in table.lines if not self.hides(table, line))

    @cached_property
    def fingerprint(self) -> str:
        """For caching what depends on the terms."""
        text = "\n\n".join("\n".join(table.lines) for table in self.tables if table.lines)
        return hashlib.sha256(text.encode()).hexdigest()

    def hides(self, table: Table, line: str) -> bool:
        """Whether an earlier table has a term with the key of this line."""
        for other in self.tables:
            if other is table:
                break
            if other.get(line.partition("\t")[0]):
                return True
        return False

    def extended(self, terms: Iterable[Term]) -> "Lexicon":
        """A lexicon that also holds these terms, in place of any that are spelt the same."""
        added = {key: term for term in terms if (key := self.key_of(term.text))}
        return Lexicon(Table.of(added), *self.tables)

    def key_of(self, text: str) -> str:
        key = term_key(text)
        if not is_acronym(text):
            return key
        if (term := self._exact(key)) and is_acronym(term.text):
            return key
        return text if len(text) < 3 or frequency(text) >= _ACRONYM_IS_A_WORD else key

    def get(self, text: str) -> Term | None:
        """The term that this text or its singular spells, whatever company its words would need."""
        return self._exact(text) or self._inflected(term_key(text))

    def starting_with(self, text: str, limit: int) -> list[Term]:
        """Terms that complete what is being typed: the likeliest first, and then the shortest."""
        starts = {term_key(text), text.lower(), text.upper()} - {""}
        found = {
            term_of(line)
            for table in self.tables
            for start in starts
            for line in nsmallest(limit, table.all_starting_with(start), key=likeliest_first)
            if not self.hides(table, line)
        }
        return nsmallest(
            limit, found, key=lambda term: (term.commonness, len(term.text), term.text)
        )

    def mentions(self, words: Sequence[str]) -> list[Mention]:
        """The longest term at each place, from left to right. Mentions never overlap."""
        # Capitals tell nothing where the whole text is in them.
        shouted = len(words) > 3 and all(word == word.upper() for word in words)
        distinct = {word: _read(word.lower() if shouted else word) for word in set(words)}
        read = [distinct[word] for word in words]
        alone = {word: self._term_of_word(word) for word in distinct.values()}
        found = []
        index = 0
        while index < len(read):
            mention = self._phrase_at(read, index) or self._spelt_out_at(read, index)
            if not mention and (term := alone[read[index]]) and _is_in_medical_company(read, index):
                mention = Mention(index, 1, term)
            if mention:
                found.append(mention)
            index += mention.word_count if mention else 1
        return found

    def term_words(self, words: Sequence[str]) -> list[Term | None]:
        """For each word, the term that it is part of."""
        terms: list[Term | None] = [None] * len(words)
        for mention in self.mentions(words):
            first, count = mention.first_word, mention.word_count
            terms[first : first + count] = [mention.term] * count
        return terms

    def _exact(self, key: str) -> Term | None:
        for table in self.tables:
            if term := table.get(key):
                return term
        return None

    def _goes_on(self, key: str) -> bool:
        return any(table.first_starting_with(f"{key} ") for table in self.tables)

    def _inflected(self, key: str) -> Term | None:
        return next(filter(None, map(self._exact, [key, *singulars(key)])), None)

    def _term_of_word(self, word: _Word) -> Term | None:
        term = self._exact(word.capitals) or self._inflected(word.key)
        if term or " " not in word.key:
            return term
        # "Head-ache" is one term; "asthma-like" and "nausea/vomiting" hold one.
        parts = word.key.split()
        keys = ["".join(parts), *(part for part in parts if not has_everyday_sense(part))]
        return next(filter(None, map(self._inflected, keys)), None)

    def _spelt_out_at(self, words: list[_Word], first: int) -> Mention | None:
        """An acronym that is written as it is said: "M R I", but not the end of "E M S"."""
        if first and _is_letter(words[first - 1]) and not words[first - 1].ends_phrase:
            return None
        longest, letters = None, ""
        for word in words[first : first + _LONGEST_ACRONYM]:
            if len(word.key) != 1:
                break
            letters += word.key.upper()
            term = self.get(letters)
            if term and term.text.upper() == letters and not term.text.islower():
                longest = Mention(first, len(letters), term)
            elif _is_letter(word):
                longest = None
            if word.ends_phrase:
                break
        return longest

    def _phrase_at(self, words: list[_Word], first: int) -> Mention | None:
        longest = None
        key, last = words[first].key, first
        while not words[last].ends_phrase and last + 1 < len(words) and self._goes_on(key):
            last += 1
            key = f"{key} {words[last].key}"
            if term := self._inflected(key):
                longest = Mention(first, last - first + 1, term)
        return longest


def _read(word: str) -> _Word:
    capitals = _CAPITALS.fullmatch(word.replace(".", ""))
    ends_phrase = bool(_ENDS_PHRASE.search(word)) and not _ABBREVIATION.match(word)
    return _Word(" ".join(word_parts(word)), capitals[1] if capitals else "", ends_phrase)


def _is_letter(word: _Word) -> bool:
    return len(word.key) == 1 and word.key.isalpha() and word.key not in "ai"


def _is_in_medical_company(words: list[_Word], index: int) -> bool:
    word = words[index]
    before = words[index - 1].key if index and not words[index - 1].ends_phrase else ""
    after = words[index + 1].key if index + 1 < len(words) and not word.ends_phrase else ""
    return is_medical_sense(word.key, before, after)


@cache
def shipped_lexicon() -> Lexicon:
    with SHIPPED_LEXICON.open("rb") as file:
        return Lexicon(read_table(file))
