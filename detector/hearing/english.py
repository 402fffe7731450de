"""How common a word is in general English: what a language model knows beyond its own text."""

from bisect import bisect_left
from functools import cache
from itertools import accumulate

from wordfreq import get_frequency_dict

_RAREST_SHARE = 1e-7  # the list's rarer words are mostly misspellings
# Any other spelling is possible too, less so with each letter.
_UNLISTED_SHARE, _LETTER_SHARE, _MAX_LETTERS = 1e-7, 0.3, 100


def general_share(word: str) -> float:
    return _shares().get(word, 0) + _unlisted(word)


def general_start_share(letters: str) -> float:
    """The share of all the words that start with these letters."""
    words, sums = _in_order()
    first, stop = bisect_left(words, letters), bisect_left(words, letters + "\U0010ffff")
    return sums[stop] - sums[first] + _unlisted(letters)


def _unlisted(letters: str) -> float:
    return _UNLISTED_SHARE * _LETTER_SHARE ** min(len(letters), _MAX_LETTERS)


@cache
def _shares() -> dict[str, float]:
    listed = get_frequency_dict("en")
    return {word: share for word, share in listed.items() if share >= _RAREST_SHARE}


@cache
def _in_order() -> tuple[list[str], list[float]]:
    words = sorted(_shares())
    return words, [0.0, *accumulate(_shares()[word] for word in words)]
