"""An n-gram language model: interpolated, modified Kneser-Ney over general English.

The model holds hashes, never text, and its file runs no code. That keeps it from being read, not
from being asked: whoever has the file can test whether a phrase was in its text.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from math import log
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from detector.errors import BadInputError
from detector.hearing.english import general_share, general_start_share

_FORMAT = 1
_START = "<s>"
_MULTIPLIER, _MODULUS = 0x9E3779B97F4A7C15, 2**64
_USUAL_DISCOUNTS = 0.5, 1.0, 1.5  # for a text too small to estimate them
_GENERAL_SHARE = 0.1  # the least that is kept for words which the text lacks

Keys = NDArray[np.uint64]
History = tuple[int, ...]  # the keys of the last word, the last two and so on, as far as known


class NgramModel:
    """Words are lower case and spelt as said. Scores are natural logarithms."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = dict(arrays)
        self._keys, self._shares, self._rests, self._start_keys, self._start_shares = (
            np.ascontiguousarray(arrays[name]).data
            for name in ("keys", "shares", "rests", "start_keys", "start_shares")
        )
        self.order = int(arrays["order"][0])
        self._general = float(arrays["general"][0])
        self.start: History = (_hash(_START),)[: self.order - 1]

    @classmethod
    def fit(cls, sentences: Iterable[Sequence[str]], order: int = 4) -> Self:
        """With no text at all, the model is general English."""
        words = [word for sentence in sentences if sentence for word in (_START, *sentence)]
        hashes = np.fromiter(map(_hash, words), np.uint64, len(words))
        keys, shares, rests, general = _estimate(hashes, order)
        starts: Counter[int] = Counter()
        for word in sorted(set(words) - {_START}):
            share = float(shares[keys.searchsorted(np.uint64(_hash(word)))])
            for length in range(1, len(word) + 1):
                starts[_hash(word[:length])] += share  # type: ignore[assignment]
        start_keys = sorted(starts)
        return cls(
            {
                "format": np.array([_FORMAT]),
                "order": np.array([order]),
                "general": np.array([general]),
                "keys": keys,
                "shares": shares.astype(np.float32),
                "rests": rests.astype(np.float32),
                "start_keys": np.array(start_keys, np.uint64),
                "start_shares": np.array([starts[key] for key in start_keys], np.float32),
            }
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            arrays = load(path.read_bytes())
            if arrays["format"][0] > _FORMAT:
                raise BadInputError(str(path), "this language model needs a newer Earmark")
            return cls(arrays)
        except OSError as error:
            raise BadInputError.unreadable(str(path), error) from error
        except (SafetensorError, KeyError) as error:
            raise BadInputError(str(path), "this is not a language model") from error

    def save(self, path: Path) -> None:
        path.write_bytes(save(self._arrays))

    def log_probabilities(self, words: Sequence[str]) -> list[float]:
        """Of each word of a sentence, given those before it."""
        history, scores = self.start, []
        for word in words:
            score, history = self.after(history, word)
            scores.append(score)
        return scores

    def matched_lengths(self, words: Sequence[str]) -> list[int]:
        """For each word, the longest known n-gram that it ends: 0 if the text lacked the word."""
        history, lengths = self.start, []
        for word in words:
            known = self._follow(history, word)[1]
            history = known[: self.order - 1]
            lengths.append(len(known))
        return lengths

    def after(self, history: History, word: str) -> tuple[float, History]:
        """The word's score, and the history that follows it. The first history is `start`."""
        probability, known = self._follow(history, word)
        return log(probability), known[: self.order - 1]

    def look_ahead(self, letters: str) -> float:
        """The score of all the words that start with these letters, whatever came before."""
        at = _find(self._start_keys, _hash(letters))
        own = 0 if at is None else self._start_shares[at]
        return log(own + self._general * general_start_share(letters))

    def _follow(self, history: History, word: str) -> tuple[float, History]:
        probability, word_key = general_share(word), _hash(word)
        known: list[int] = []
        for length, context in enumerate((0, *history)):
            if not length:
                probability *= self._general
            elif (at := _find(self._keys, context)) is not None:
                probability *= self._rests[at]
            key = (context * _MULTIPLIER + word_key) % _MODULUS
            if length == len(known) and (at := _find(self._keys, key)) is not None:
                probability += self._shares[at]
                known.append(key)
        return probability, tuple(known)


@lru_cache(maxsize=65_536)
def _hash(word: str) -> int:
    return int.from_bytes(blake2b(word.encode(errors="replace"), digest_size=8).digest(), "little")


def _find(keys: Sequence[int], key: int) -> int | None:
    at = bisect_left(keys, key)
    return at if at < len(keys) and keys[at] == key else None


def _estimate(
    hashes: Keys, order: int
) -> tuple[Keys, NDArray[np.float64], NDArray[np.float64], float]:
    """Each n-gram's key, its own share of its context, and what it leaves to shorter contexts
    when it is one itself. Last comes the share that single words leave to general English."""
    at = np.arange(len(hashes))
    place = at - np.maximum.accumulate(np.where(hashes == _hash(_START), at, 0))
    # ending[n][i] is the key of the n words that end at i, where the sentence has that many.
    ending = [np.zeros_like(hashes)]
    for _ in range(order):
        ending.append(np.roll(ending[-1], 1) * np.uint64(_MULTIPLIER) + hashes)
    keys = np.unique(np.concatenate([ending[n][place >= n - 1] for n in range(1, order + 1)]))
    shares, rests, general = np.zeros(len(keys)), np.ones(len(keys)), 1.0

    for n in range(1, order + 1):
        counted = at[place >= max(1, n - 1)]
        if n < order:  # a shorter n-gram counts once for each word that it has followed
            inner = counted[place[counted] >= n]
            distinct = inner[np.unique(ending[n + 1][inner], return_index=True)[1]]
            counted = np.concatenate([counted[place[counted] < n], distinct])
        grams, firsts, counts = np.unique(ending[n][counted], return_index=True, return_counts=True)
        contexts, owners = np.unique(ending[n - 1][counted[firsts] - 1], return_inverse=True)
        discounts = _discounts(counts)[counts.clip(max=3) - 1]
        totals = np.bincount(owners, counts)
        own, left = (counts - discounts) / totals[owners], np.bincount(owners, discounts) / totals
        if n > 1:
            rests[keys.searchsorted(contexts)] = left
        elif len(left):
            general = max(float(left[0]), _GENERAL_SHARE)
            own *= (1 - general) / own.sum()
        shares[keys.searchsorted(grams)] = own
    return keys, shares, rests, general


def _discounts(counts: NDArray[np.intp]) -> NDArray[np.float64]:
    """Chen and Goodman's estimates, for n-grams seen once, twice and more often."""
    seen, times = np.bincount(counts.clip(max=5), minlength=5)[1:5], np.arange(1, 4)
    if seen.all():
        estimates = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:-1]
        if (estimates > 0).all():
            return np.asarray(estimates, np.float64)
    return np.array(_USUAL_DISCOUNTS)
