"""Puts errors into a transcript: ordinary mishearings, and the dangerous kinds that are rare."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from detector.lexicon import meanings
from detector.lexicon.sound_alikes import SoundAlikes
from detector.lexicon.table import Commonness
from detector.lexicon.terms import Lexicon
from detector.text.segmenting import ends_sentence
from detector.text.spoken import readings
from detector.training.neighbours import Choices, Neighbours
from detector.transcripts.values import Word

_PARTS = re.compile(r"(\W*)(.*?)(\W*)", re.DOTALL)
_NEGATED = {
    "don't": "do", "doesn't": "does", "didn't": "did", "isn't": "is", "wasn't": "was",
    "aren't": "are", "weren't": "were", "hasn't": "has", "haven't": "have", "hadn't": "had",
    "couldn't": "could", "wouldn't": "would", "shouldn't": "should", "can't": "can",
    "won't": "will", "never": "ever", "without": "with", "no": "yes", "nothing": "something",
}  # fmt: skip
_OPPOSITES = {
    "left": "right", "high": "low", "higher": "lower", "better": "worse", "more": "less",
    "before": "after", "up": "down", "started": "stopped", "mother": "father", "mom": "dad",
    "hours": "days", "days": "weeks", "weeks": "months", "months": "years", "wet": "dry",
    "increased": "decreased", "milligrams": "micrograms", "mg": "mcg", "once": "twice",
}  # fmt: skip
_NUMBERS = [*range(1, 21), 25, 30, 40, 50, 60, 70, 80, 90, 100, 150, 250, 500]
_CLAIMS = ("I take {}.", "No {}.", "I've also had {}.", "She was given {}.", "Any {}?")


class Kind(StrEnum):
    SIMILAR_WORD = "similar word"  # Voleti's substitution
    SOUND_ALIKE = "sound-alike"
    MISHEARD_TERM = "misheard term"
    DRUG = "drug"
    NUMBER = "number"
    NEGATION = "negation"
    OPPOSITE = "opposite"
    DROPPED_NEGATION = "dropped negation"
    DROPPED_TERM = "dropped term"
    DROPPED_WORDS = "dropped words"
    INVENTED = "invented"


@dataclass(frozen=True, slots=True)
class SimulatedError:
    """Words [first, stop) of the new transcript are the error; an omission has first == stop."""

    kind: Kind
    first: int
    stop: int


@dataclass(frozen=True, slots=True)
class _Site:
    word: str  # lower case, without punctuation
    is_term: bool
    is_drug: bool
    ends_sentence: bool


_Change = tuple[int, str] | None  # how many words go, and what comes; None where a kind cannot be


class Simulator:
    def __init__(self, lexicon: Lexicon, seed: int) -> None:
        self._lexicon = lexicon
        self._random = np.random.default_rng(seed)
        self._neighbours = Neighbours()
        self._alikes = SoundAlikes(lexicon)
        everyday = sorted((t for t in lexicon if t.commonness == Commonness.EVERYDAY), key=str)
        self._terms = [term.text for term in everyday]
        self._drugs = [term.text for term in everyday if term.is_drug]
        self._changes: dict[Kind, Callable[[_Site], _Change]] = {
            Kind.SIMILAR_WORD: lambda site: self._drawn(
                self._neighbours.in_meaning_and_sound, site
            ),
            Kind.SOUND_ALIKE: lambda site: self._drawn(self._neighbours.in_sound, site),
            Kind.MISHEARD_TERM: self._misheard_term,
            Kind.DRUG: self._other_drug,
            Kind.NUMBER: self._other_number,
            Kind.NEGATION: lambda site: _swapped(site.word, _NEGATED),
            Kind.OPPOSITE: lambda site: _swapped(site.word, _OPPOSITES),
            Kind.DROPPED_NEGATION: lambda site: (
                (1, "") if site.word in meanings.NEGATIONS else None
            ),
            Kind.DROPPED_TERM: lambda site: (1, "") if site.is_term else None,
            Kind.DROPPED_WORDS: lambda _: (int(self._random.geometric(0.3)), ""),
            Kind.INVENTED: self._invented,
        }

    def simulate(
        self, words: Sequence[Word], rates: Mapping[Kind, float], spacing: int
    ) -> tuple[list[Word], list[SimulatedError]]:
        """A kind strikes each word that it can at its rate, `spacing` words after the last."""
        terms = self._lexicon.term_words([word.text for word in words])
        draws = self._random.random((len(words), len(rates)))
        result: list[Word] = []
        errors: list[SimulatedError] = []
        at = 0
        while at < len(words):
            word, term = words[at], terms[at]
            lead, core, tail = _PARTS.fullmatch(word.text).groups()  # type: ignore[union-attr]
            site = _Site(
                core.lower(), bool(term), bool(term and term.is_drug), ends_sentence(word.text)
            )
            is_free = core and (not errors or len(result) - errors[-1].stop >= spacing)
            kinds = [
                kind
                for kind, draw in zip(rates, draws[at], strict=True)
                if is_free and draw < rates[kind]
            ]
            kind, change = next(
                ((k, c) for k in kinds if (c := self._changes[k](site))), (None, None)
            )
            if kind is None or change is None:
                result.append(word)
                at += 1
                continue
            count, text = change
            if not count:
                result.append(word)
            elif text:
                text = lead + (text[0].upper() + text[1:] if core[0].isupper() else text) + tail
            errors.append(SimulatedError(kind, len(result), len(result) + len(text.split())))
            result += [replace(word, text=part) for part in text.split()]
            at += max(count, 1)
        return result, errors

    def _pick(self, choices: Sequence[str]) -> str:
        return choices[int(self._random.integers(len(choices)))]

    def _drawn(self, find: Callable[[str], Choices], site: _Site) -> _Change:
        words, chances = find(site.word) if site.word.isalpha() else ([], np.zeros(0))
        return (1, words[self._random.choice(len(words), p=chances)]) if words else None

    def _misheard_term(self, site: _Site) -> _Change:
        """A long term becomes plain words, half by half, as Symbicort becomes "civil court"."""
        if not site.is_term:
            return None
        middle = len(site.word) // 2
        parts = [site.word[:middle], site.word[middle:]] if middle > 3 else [site.word]
        changes = [
            self._drawn(self._neighbours.in_sound, replace(site, word=part)) for part in parts
        ]
        texts = [change[1] for change in changes if change]
        return (1, " ".join(texts)) if texts else None

    def _other_drug(self, site: _Site) -> _Change:
        if not site.is_drug:
            return None
        alike = [term.text for term in self._alikes.near(site.word, 8) if term.is_drug]
        pool = alike if len(alike) > 1 and self._random.random() < 0.5 else self._drugs
        return 1, self._pick([drug for drug in pool if drug.lower() != site.word])

    def _other_number(self, site: _Site) -> _Change:
        in_words = {" ".join(readings(str(number))[0]): number for number in _NUMBERS}
        number = int(site.word) if site.word.isdecimal() else in_words.get(site.word)
        if number is None or site.word == "one":
            return None
        teen_or_ty = {n + 10: n * 10 for n in range(3, 10)} | {n * 10: n + 10 for n in range(3, 10)}
        others = [other for other in _NUMBERS if other != number]
        others += [teen_or_ty[number]] * len(others) if number in teen_or_ty else []
        other = self._pick(list(map(str, others)))
        return 1, other if site.word.isdecimal() else " ".join(readings(other)[0])

    def _invented(self, site: _Site) -> _Change:
        return (
            (0, self._pick(_CLAIMS).format(self._pick(self._terms))) if site.ends_sentence else None
        )


def _swapped(word: str, pairs: Mapping[str, str]) -> _Change:
    other = pairs.get(word) or next((one for one, two in pairs.items() if two == word), None)
    return (1, other) if other else None
