"""Other things that may have been said where a transcript is in doubt, scored against the audio."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz, process

from detector.entailment.fit import Place
from detector.entailment.pairing import Dispute, Pairing
from detector.lexicon.frequency import frequency
from detector.lexicon.sound_alikes import SoundAlikes
from detector.lexicon.table import Term
from detector.lexicon.terms import Lexicon
from detector.text.spoken import readings

MAX_PHRASE_WORDS = 8
RARE = 2.5  # Zipf frequency; below it, a word that is no term is likely a misspelling

_ALIKES = 12
_KEPT = 8
_MIN_LETTERS = 3
_MAX_TERM_WORDS = 4
_EVERYDAY_WORDS = 15_000
_FUNCTION_WORD = 5.6  # Zipf frequency, as is the next
_COMMONEST_MISHEARING = 6.4

Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Rival:
    words: Words  # as they would be written
    term: Term | None  # the sound-alike in it
    gain: float  # by how many nats it fits the audio better than the transcript does


class RivalFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._terms_like = lru_cache(maxsize=16_384)(SoundAlikes(lexicon).near)

    def is_known(self, word: str) -> bool:
        return frequency(word) >= RARE or self.lexicon.get(word) is not None

    def is_real(self, rival: Rival) -> bool:
        in_term = rival.term.text if rival.term else ""
        return all(word in in_term or self.is_known(word) for word in rival.words)

    def rivals(self, pairing: Pairing, dispute: Dispute) -> list[Rival]:
        """What was heard, and the real words that sound most like it. The best fit is first."""
        written = pairing.written_phrase(dispute.first, dispute.stop)
        heard = pairing.heard_phrase(dispute.heard_first, dispute.heard_stop)
        if max(len(written), len(heard)) > MAX_PHRASE_WORDS:
            return []
        candidates = {
            spoken_form(words): (words, term) for words, term in self._like(written, heard)
        }
        candidates.pop(written, None)
        if not candidates:
            return []
        place = Place(pairing, dispute.heard_first, dispute.heard_stop)
        as_written, *fits = place.fits([written, *candidates])
        rivals = [
            Rival(words, term, fit - as_written)
            for (words, term), fit in zip(candidates.values(), fits, strict=True)
        ]
        rivals.sort(key=lambda rival: -rival.gain)
        return [rival for at, rival in enumerate(rivals) if at < _KEPT or rival.words == heard]

    def respelt(self, pairing: Pairing, heard_first: int, heard_stop: int) -> Words:
        """What was heard, with the best-fitting real word in place of each misspelt one."""
        words: list[str] = []
        for at in range(heard_first, heard_stop):
            heard = pairing.heard_phrase(at, at + 1)
            if not all(map(self.is_known, heard)):
                choices = [choice for choice, _ in self._in_place_of(heard)] or [heard]
                fits = Place(pairing, at, at + 1).fits(list(map(spoken_form, choices)))
                heard = choices[fits.index(max(fits))]
            words += heard
        return tuple(words)

    def _like(self, written: Words, heard: Words) -> Iterator[tuple[Words, Term | None]]:
        if len(written) <= _MAX_TERM_WORDS:
            yield from self._in_place_of(written)
        spans = {(0, len(heard))} if len(heard) <= _MAX_TERM_WORDS else set()
        for at, word in enumerate(heard):
            if frequency(word) < _FUNCTION_WORD:
                spans.add((at, at + 1))
            if not self.is_known(word):
                spans |= {(max(0, at - 1), at + 1), (at, min(len(heard), at + 2))}
        for first, stop in sorted(spans):
            for words, term in self._in_place_of(heard[first:stop]):
                yield (*heard[:first], *words, *heard[stop:]), term
        yield heard, None

    def _in_place_of(self, phrase: Words) -> Iterator[tuple[Words, Term | None]]:
        text = " ".join(phrase)
        if len(text) < _MIN_LETTERS or min(map(frequency, phrase)) >= _COMMONEST_MISHEARING:
            return
        if len(phrase) == 1 and not self.is_known(text):
            yield from (((word,), None) for word in _words_spelt_like(text))
        for term in self._terms_like(text, _ALIKES):
            yield from ((tuple(form.split()), term) for form in _forms(term, phrase[-1]))


def spoken_form(words: Words) -> Words:
    return tuple(said for word in words for said in readings(word)[0])


def _words_spelt_like(word: str) -> list[str]:
    from wordfreq import top_n_list

    nearest = process.extract(word, top_n_list("en", _EVERYDAY_WORDS), scorer=fuzz.ratio, limit=4)
    return [near for near, _, _ in nearest if near.isalpha()]


def _forms(term: Term, last_word: str) -> list[str]:
    could_be_plural = last_word.endswith("s") and not term.text.endswith("s") and not term.is_drug
    plural = f"{term.text}s"
    is_word = could_be_plural and frequency(plural.split()[-1]) >= RARE
    return [term.text, plural] if is_word else [term.text]
