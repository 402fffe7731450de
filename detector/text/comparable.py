"""Spoken words with everything removed that is a matter of style and so never an error."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import eq

from detector.text.numbers import CARDINALS, MONTHS, ORDINALS
from detector.text.spelling import spelling_key
from detector.text.spoken import Reading, token_readings

_FILLER = re.compile(r"u+h+m*|u+m+|h+m+|m+h*m+|a+h+|erm?|o+h+|huh|eh|nuh")
_INFORMAL = {
    "ok": "okay", "kay": "okay", "alright": "all right", "gonna": "going to", "wanna": "want to",
    "gotta": "got to", "kinda": "kind of", "sorta": "sort of", "dunno": "do not know",
    "lemme": "let me", "gimme": "give me", "outta": "out of", "cause": "because",
    "cuz": "because", "cos": "because", "til": "until", "till": "until", "yep": "yeah",
    "yup": "yeah", "ya": "yeah", "yea": "yeah", "yah": "yeah", "nope": "no", "nah": "no",
    "cannot": "can not", "can't": "can not", "won't": "will not", "shan't": "shall not",
    "dont": "do not", "didnt": "did not", "doesnt": "does not", "isnt": "is not",
    "havent": "have not", "hasnt": "has not", "wasnt": "was not", "cant": "can not",
    "wont": "will not", "arent": "are not", "werent": "were not", "hadnt": "had not",
    "couldnt": "could not", "wouldnt": "would not", "shouldnt": "should not",
    "nought": "zero",
}  # fmt: skip
_ENDINGS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'m": "am", "'d": "would"}
_BEFORE_IS = re.compile(r"(it|that|there|here|he|she|what|who|how|where|when)'s")
_SCALES = ("hundred", "thousand", "million")
_ZEROS = ("oh", "o")
_IN_NUMBERS = CARDINALS | {"point"}
_NEVER_ECHOES = CARDINALS | set("bcdefghjklmnopqrstuvwxyz")  # as in "five five" and "s s r i"
_LONGEST_STUMBLE = 3  # words
_LONGEST_LOOP = 12  # words; a longer phrase is never taken for a stumble
_MAX_STUMBLES = 3  # a phrase written more often than this in a row is an engine's loop


@dataclass(frozen=True, slots=True)
class Comparable:
    words: list[str]
    owners: list[int]  # for each word, the token that it came from


def comparable(spoken: Sequence[Reading], no_echoes: Container[int] = ()) -> Comparable:
    """`spoken` has one reading for each token. Those in `no_echoes` are never stumbles."""
    said = [(word, owner) for owner, reading in enumerate(spoken) for word in reading]
    pairs = [(plain, owner) for word, owner in _with_zeros(said) for plain in _plain_words(word)]
    pairs = _without_stumbles(_dates_in_one_order(_numbers_in_one_form(pairs)), no_echoes)
    return Comparable([word for word, _ in pairs], [owner for _, owner in pairs])


Pairs = list[tuple[str, int]]


def is_filler(word: str) -> bool:
    return bool(_FILLER.fullmatch(word))


def plain_words(tokens: list[str]) -> list[str]:
    """The comparable words of the tokens' likeliest readings."""
    return comparable([said[0] for said in token_readings(tokens)]).words


@lru_cache(maxsize=65_536)
def _plain_words(word: str) -> tuple[str, ...]:
    if is_filler(word):
        return ()
    if word in _INFORMAL:
        return tuple(_INFORMAL[word].split())
    if _BEFORE_IS.fullmatch(word):
        return word[:-2], "is"
    for short, long in _ENDINGS.items():
        if word.endswith(short):
            return *_plain_words(word.removesuffix(short)), long
    return (spelling_key(word.replace("'", "")),) if word else ()


def _with_zeros(said: Pairs) -> Pairs:
    """An "oh" is a digit in "one oh five", in "five oh oh" and in a reading of "50"."""
    runs = [list(run) for _, run in groupby(said, key=lambda pair: pair[0] in _ZEROS)]
    for at, run in enumerate(runs):
        if run[0][0] not in _ZEROS:
            continue
        before, before_owner = runs[at - 1][-1] if at else ("", -1)
        after, after_owner = runs[at + 1][0] if at + 1 < len(runs) else ("", -1)
        follows, leads = before in _IN_NUMBERS, after in _IN_NUMBERS
        if (follows and (leads or len(run) > 1 or before_owner == run[0][1])) or (
            leads and (after == "point" or after_owner == run[-1][1])
        ):
            runs[at] = [("zero", owner) for _, owner in run]
    return [pair for run in runs for pair in run]


def _numbers_in_one_form(pairs: Pairs) -> Pairs:
    words = ["", *(word for word, _ in pairs), ""]
    return [
        ("one" if word == "a" and after in _SCALES else word, owner)
        for before, (word, owner), after in zip(words, pairs, words[2:], strict=False)
        if not (word == "and" and before in _SCALES and after in CARDINALS)
    ]


def _dates_in_one_order(pairs: Pairs) -> Pairs:
    """Both "the third of March" and "March the third" become "March third"."""
    ordered: Pairs = []
    for word, owner in pairs:
        if word in MONTHS:
            link = 1 if ordered and ordered[-1][0] == "of" else 0
            stop = len(ordered) - link
            if stop > 0 and ordered[stop - 1][0] in ORDINALS and (link or word != "may"):
                first = stop - 1 - (stop > 1 and ordered[stop - 2][0] in ("twenty", "thirty"))
                day = [said for said, _ in ordered[first:stop]]
                owners = [at for _, at in ordered[first:stop]] + [owner]
                first -= first > 0 and ordered[first - 1][0] == "the"
                ordered[first:] = zip([word, *day], owners, strict=True)
                continue
        is_day = word in ORDINALS or word in ("twenty", "thirty")
        if is_day and len(ordered) > 1 and ordered[-1][0] == "the" and ordered[-2][0] in MONTHS:
            ordered.pop()
        ordered.append((word, owner))
    return ordered


def _without_stumbles(pairs: Pairs, no_echoes: Container[int]) -> Pairs:
    """Drop the echo in "I I think" and "it was it was", but keep an engine's loop."""
    kept: Pairs = []
    words: list[str] = []
    for pair, is_loop in zip(pairs, _in_loops([word for word, _ in pairs]), strict=True):
        kept.append(pair)
        words.append(pair[0])
        if not is_loop and pair[1] not in no_echoes and (size := _echo_size(words)):
            del kept[-size:], words[-size:]
    return kept


def _in_loops(words: list[str]) -> list[bool]:
    looping = [False] * len(words)
    for size in range(1, _LONGEST_LOOP + 1):
        repeats = bytes(map(eq, words[size:], words))
        for run in re.finditer(b"\x01{%d,}" % (_MAX_STUMBLES * size + 1), repeats):
            looping[size + run.start() : size + run.end()] = [True] * len(run[0])
    return looping


def _echo_size(words: list[str]) -> int:
    for size in range(1, _LONGEST_STUMBLE + 1):
        echo = words[-size:]
        if echo == words[-2 * size : -size] and not _NEVER_ECHOES.issuperset(echo):
            return size
    return 0
