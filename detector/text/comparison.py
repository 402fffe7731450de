"""Where two transcripts of the same speech disagree, once matters of style are set aside."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from detector.text.alignment import Difference, differences
from detector.text.comparable import comparable
from detector.text.denials import can_be_denied
from detector.text.dictation import LAST_WORDS, dictated_count
from detector.text.murmurs import find_murmurs, says_no
from detector.text.spoken import Reading, token_readings

_REACH = 2  # words beyond a difference in which another reading may be found
_MAX_SEARCHED_WORDS = 60
# "He's" and "I'd" are expanded one way only, so the other way is no error.
_SAME_CONTRACTION = ({"is", "has"}, {"would", "had"})


@dataclass(frozen=True, slots=True)
class Side:
    tokens: list[str]
    spoken: list[Reading]  # for each token, the reading that fits the other side best
    meant: list[Reading]  # the same, but with "yeah" for an "mm-hmm" that is an answer
    words: list[str]  # what is compared
    owners: list[int]  # for each word, its token
    counts: list[int]  # for each token, its words: none for a filler or a stumble

    def token_span(self, first: int, stop: int) -> tuple[int, int]:
        """The tokens of words [first, stop). No words give the place before the next token."""
        if first < stop:
            return self.owners[first], self.owners[stop - 1] + 1
        at = self.owners[first] if first < len(self.owners) else len(self.tokens)
        return at, at


@dataclass(frozen=True, slots=True)
class Comparison:
    ours: Side
    theirs: Side
    differences: list[Difference]  # between the sides' words
    aligned: list[Difference]  # these and the ones that are only style: all else matches 1 to 1

    def turned(self) -> "Comparison":
        """With their side as ours."""
        real, aligned = ([d.turned() for d in some] for some in (self.differences, self.aligned))
        return Comparison(self.theirs, self.ours, real, aligned)

    def agreements(self) -> Iterator[tuple[int, int, int]]:
        """Each of our words that is in no difference, with the span of theirs that it matches."""
        disputed = {at for found in self.differences for at in range(found.first, found.stop)}
        count = len(self.ours.words)
        first = other_first = 0
        for found in [*self.aligned, Difference(count, count, 0, 0)]:
            for at in range(first, found.first):
                yield at, other_first + at - first, other_first + at - first + 1
            for at in range(found.first, found.stop):
                if at not in disputed:
                    yield at, found.other_first, found.other_stop
            first, other_first = found.stop, found.other_stop


def compare(tokens: list[str], other_tokens: list[str]) -> Comparison:
    choices, other_choices = token_readings(tokens), token_readings(other_tokens)
    ours = _side(tokens, [said[0] for said in choices])
    theirs = _side(other_tokens, [said[0] for said in other_choices])
    ours = _best_read(ours, choices, theirs)
    reread = {at for at, said in enumerate(ours.spoken) if said != choices[at][0]}
    theirs = _best_read(theirs, other_choices, ours, reread)
    ours, theirs = _without_dictated_marks(ours, theirs), _without_dictated_marks(theirs, ours)
    ours, theirs = _with_answers(ours, theirs), _with_answers(theirs, ours)
    ours, theirs = _with_real_repeats(ours, theirs), _with_real_repeats(theirs, ours)
    aligned = differences(_noes_apart(ours.words), _noes_apart(theirs.words))
    real = [_trimmed(d, ours, theirs) for d in aligned if not _is_style(d, ours, theirs)]
    return Comparison(ours, theirs, real, aligned)


def _side(
    tokens: list[str],
    spoken: list[Reading],
    meant: list[Reading] | None = None,
    no_echoes: Container[int] = (),
) -> Side:
    plain = comparable(meant or spoken, no_echoes)
    counts = np.bincount(np.array(plain.owners, int), minlength=len(tokens)).tolist()
    return Side(tokens, spoken, meant or spoken, plain.words, plain.owners, counts)


def _best_read(
    side: Side, choices: list[tuple[Reading, ...]], other: Side, reread: Container[int] = ()
) -> Side:
    """Where the sides differ, read each token in the longest way that the other side holds.

    Beside the other's `reread` tokens nothing changes, or 38C and 38F would meet at "thirty eight".
    """
    if all(len(said) == 1 for said in choices):
        return side
    spoken = list(side.spoken)
    for found in differences(side.words, other.words):
        other_count = found.other_stop - found.other_first
        beside = other.owners[max(0, found.other_first - 1) : found.other_stop + 1]
        if other_count > _MAX_SEARCHED_WORDS or any(token in reread for token in beside):
            continue
        first = side.owners[found.first - 1] if found.first else 0
        stop = side.owners[found.stop] + 1 if found.stop < len(side.words) else len(side.tokens)
        for token in range(first, stop):
            if len(choices[token]) == 1:
                continue
            reach = _REACH + len(spoken[token])
            near = other.words[max(0, found.other_first - reach) : found.other_stop + reach]
            held = _longest_held(choices[token], near)
            may_be_unsaid = not other_count and () in choices[token]
            spoken[token] = held or (() if may_be_unsaid else spoken[token])
    return _side(side.tokens, spoken)


def _without_dictated_marks(side: Side, other: Side) -> Side:
    """A spoken "comma" is like a filler where the other side has the mark in its place."""
    if LAST_WORDS.isdisjoint(side.words):
        return side
    dictated: set[int] = set()
    for found in differences(side.words, other.words):
        if found.other_stop:
            token = other.tokens[other.owners[found.other_stop - 1]]
            before = side.words[found.first - 1] if found.first else ""
            count = dictated_count(before, side.words[found.first : found.stop], token)
            dictated.update(side.owners[found.stop - count : found.stop])
    spoken = [() if at in dictated else said for at, said in enumerate(side.spoken)]
    return _side(side.tokens, spoken) if dictated else side


def _with_answers(side: Side, other: Side) -> Side:
    """Count "mm-hmm" and "uh-uh" as yes and no after a question, or where the sides disagree."""
    murmurs = list(find_murmurs(side.spoken))
    if not murmurs:
        return side
    partners = _partner_words(side, other)
    other_meanings = defaultdict(set)
    for murmur in find_murmurs(other.spoken):
        other_meanings[_word_before(murmur.first, other)].add(murmur.meaning)
    meant, spoken = list(side.spoken), list(side.spoken)
    for murmur in murmurs:
        partner = partners.get(_word_before(murmur.first, side))
        before = side.tokens[murmur.first - 1] if murmur.first else ""
        other_before = "" if partner is None else other.tokens[other.owners[partner]]
        meanings = set() if partner is None else other_meanings[partner]
        is_asked = before.endswith("?") or other_before.endswith("?")
        if not (is_asked or (meanings and murmur.meaning not in meanings)):
            continue
        if murmur.may_be_filler:
            following = other.owners[partner] + 1 if partner is not None else len(other.tokens)
            if not says_no(other.spoken[following : following + 1]):
                continue
        meant[murmur.first] = (murmur.meaning,)
        spoken[murmur.first] = tuple(w for said in spoken[murmur.first : murmur.stop] for w in said)
    return _side(side.tokens, spoken, meant)


def _with_real_repeats(side: Side, other: Side) -> Side:
    """Against "any fever? no fever", the second word of "any fever? fever" is no stumble."""
    no_echoes = set(_second_noes(side, other))
    for found in differences(side.words, other.words):
        first = side.owners[found.first - 1] + 1 if found.first else 0
        stop = side.token_span(found.stop, found.stop)[0]
        dropped = [at for at in range(first, stop) if not side.counts[at]]
        echo = comparable([side.meant[at] for at in dropped]).words
        if echo and other.words[found.other_first : found.other_stop][-len(echo) :] == echo:
            no_echoes.update(dropped)
    return _side(side.tokens, side.spoken, side.meant, no_echoes) if no_echoes else side


def _second_noes(side: Side, other: Side) -> Iterator[int]:
    """Against "No, headaches", the second "no" of "no no headaches" is no stumble either."""
    repeated = {
        at: noes
        for at, (word, after) in enumerate(pairwise(side.words))
        if word == "no" and can_be_denied(after) and len(noes := _noes(side, at)) > 1
    }
    partners = _partner_words(side, other) if repeated else {}
    for at, noes in repeated.items():
        if at in partners and side.tokens[noes[-1]][-1].isalnum():
            others = _noes(other, partners[at])
            if 0 < len(others) < len(noes) and not other.tokens[others[-1]][-1].isalnum():
                yield noes[-1]


def _noes(side: Side, at: int) -> list[int]:
    """The tokens that say "no" from this word until the next: it, and its echoes."""
    tokens = range(side.owners[at], side.token_span(at + 1, at + 1)[0])
    return [token for token in tokens if comparable([side.meant[token]]).words == ["no"]]


def _noes_apart(words: list[str]) -> list[str]:
    """So that of two in a row, it is the second that the other side lacks."""
    return [
        "no again" if word == before == "no" and can_be_denied(after) else word
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False)
    ]


def _word_before(token: int, side: Side) -> int:
    return bisect_left(side.owners, token) - 1


def _partner_words(side: Side, other: Side) -> dict[int, int]:
    aligned = differences(side.words, other.words)
    agreements = Comparison(side, other, aligned, aligned).agreements()
    return {at: other_at for at, other_at, _ in agreements}


def _longest_held(choices: tuple[Reading, ...], words: list[str]) -> Reading:
    """The reading with the most letters that whole words of `words` spell, or none."""
    text, edges = "".join(words), {0, *accumulate(map(len, words))}
    held = [
        said
        for said in choices
        if (letters := _letters(said))
        and letters in text
        and any(text.startswith(letters, edge) and edge + len(letters) in edges for edge in edges)
    ]
    return max(held, key=lambda said: len(_letters(said)), default=())


@lru_cache(maxsize=65_536)
def _letters(reading: Reading) -> str:
    return "".join(comparable([reading]).words)


def _is_style(found: Difference, ours: Side, theirs: Side) -> bool:
    written = "".join(ours.words[found.first : found.stop])
    other = "".join(theirs.words[found.other_first : found.other_stop])
    if {written, other} in _SAME_CONTRACTION:
        tokens = (
            ours.tokens[ours.owners[found.first]] + theirs.tokens[theirs.owners[found.other_first]]
        )
        return "'" in tokens or "\u2019" in tokens
    return written == other


def _trimmed(found: Difference, ours: Side, theirs: Side) -> Difference:
    """Leave out a start or an end that differs only in spacing, as "x ray" does from "xray"."""
    written = ours.words[found.first : found.stop]
    other = theirs.words[found.other_first : found.other_stop]
    head, other_head = _respaced_start(written, other)
    tail, other_tail = _respaced_start(
        *([word[::-1] for word in reversed(rest)] for rest in (written[head:], other[other_head:]))
    )
    return Difference(
        found.first + head,
        found.stop - tail,
        found.other_first + other_head,
        found.other_stop - other_tail,
    )


def _respaced_start(words: list[str], others: list[str]) -> tuple[int, int]:
    for count, other_count in ((1, 2), (2, 1), (1, 3), (3, 1)):
        is_there = count <= len(words) and other_count <= len(others)
        if is_there and "".join(words[:count]) == "".join(others[:other_count]):
            return count, other_count
    return 0, 0
