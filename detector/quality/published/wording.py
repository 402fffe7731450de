"""The 57 textual features: 24 from language models, 16 lexical, 9 of word class, 8 of form."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from wordfreq import top_n_list

from detector.hearing.ngram import NgramModel
from detector.lexicon import meanings
from detector.lexicon.frequency import frequency
from detector.lexicon.sounds import pronounce
from detector.quality.published.recurrent import RecurrentModel
from detector.text.segmenting import cut_segments, ends_sentence
from detector.text.spoken import token_readings
from detector.transcripts.values import Segment, Transcript, Word

_ORDER = 4
_DICTIONARY_WORDS = 20_000
# Fricatives, liquids, nasals, stops and vowels, as `pronounce` writes them.
_PHONES = ("fvTszSh", "lr", "mn", "ptkbdg", "aeiou")
_FUNCTION_WORD = 5.8  # Zipf frequency: about the 150 commonest
_RARE_WORD = 3
_VERB = re.compile(r"am|is|are|was|were|be|been|ha(s|ve|d)|do(es)?|did|get|got|.{2,}(ed|ing)")
_MODIFIER = re.compile(r".{3,}(ly|ful|ous|ive|al|ic|able|less|est)")


class TextualFeatures:
    def __init__(self, dialogue: Sequence[Word]) -> None:
        """`dialogue` is text of the domain, other than the references that are learnt from."""
        cut = cut_segments(Transcript((Segment(tuple(dialogue)),)))
        sentences = [words for segment in cut.segments if (words := _spoken(segment.words))]
        self._ngrams = NgramModel.fit(sentences, _ORDER)
        general, pairs = NgramModel.fit([]), NgramModel.fit(sentences, 2)
        self._models = (general, pairs, self._ngrams, RecurrentModel(sentences))

    def of(self, written: Sequence[Word]) -> list[float]:
        words = _spoken(written) or [written[0].text]
        lengths = np.array(self._ngrams.matched_lengths(words))
        lexical = np.array([_lexical(word) for word in words])
        return [
            *(x for model in self._models for x in _fluency(model.log_probabilities(words))),
            *((lengths > length).mean() for length in range(_ORDER)),
            *lexical.mean(axis=0),
            *lexical.max(axis=0),
            *_classes(words),
            *_form(words, [word.text for word in written]),
        ]


def _spoken(words: Sequence[Word]) -> list[str]:
    return [part for said in token_readings([word.text for word in words]) for part in said[0]]


def _fluency(log_probabilities: Sequence[float]) -> list[float]:
    """Mean probability, log probability, log perplexity, the worst word and the spread."""
    scores = np.array(log_probabilities)
    return [np.exp(scores).mean(), scores.sum(), -scores.mean(), scores.min(), scores.std()]


@cache
def _dictionary() -> list[str]:
    return pronounce(top_n_list("en", _DICTIONARY_WORDS))


@lru_cache(maxsize=65_536)
def _lexical(word: str) -> tuple[int, ...]:
    """Homophones, neighbours, and sounds of each class and of none."""
    sounds = pronounce([word])[0]
    distances = cdist([sounds], _dictionary(), scorer=Levenshtein.distance, score_cutoff=1)
    phones = [sum(sound in members for sound in sounds) for members in _PHONES]
    return (distances == 0).sum(), (distances == 1).sum(), *phones, len(sounds) - sum(phones)


def _classes(words: list[str]) -> list[float]:
    """The count of words and the share of each class. Lists and endings stand in for a tagger."""
    found = Counter(map(_class_of, words))
    found["content"] = found["noun"] + found["verb"] + found["modifier"]
    names = ("number", "negation", "padding", "verb", "function", "modifier", "noun", "content")
    return [len(words), *(found[name] / len(words) for name in names)]


def _class_of(word: str) -> str:
    tests = {
        "number": word in meanings.NUMBERS,
        "negation": word in meanings.NEGATIONS or word.endswith("n't"),
        "padding": word in meanings.PADDING,
        "verb": _VERB.fullmatch(word),
        "function": frequency(word) >= _FUNCTION_WORD,
        "modifier": _MODIFIER.fullmatch(word),
    }
    return next((name for name, is_it in tests.items() if is_it), "noun")


def _form(words: list[str], tokens: list[str]) -> list[float]:
    letters = np.array([len(word) for word in words])
    return [
        letters.mean(),
        letters.max(),
        len(set(words)) / len(words),
        sum(word == following for word, following in pairwise(words)) / len(words),
        sum(frequency(word) < _RARE_WORD for word in words) / len(words),
        sum(not token[-1].isalnum() for token in tokens) / len(tokens),
        ends_sentence(tokens[-1]),
        tokens[0][0].isupper(),
    ]
