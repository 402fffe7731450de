"""Lays written text on the frames, as the pieces that the encoder should have heard.

People leave out fillers and stumbles, and write digits. So wherever the text agrees with what the
encoder heard, the encoder's own pieces stand, and only its mistakes are put right.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from detector.entailment.pairing import Dispute, Pairing, pair
from detector.hearing.frames import FRAME_MS
from detector.hearing.pieces import HeardWord, piece_texts, word_pieces
from detector.hearing.values import Hearing
from detector.training.adaptation.speech import Speech

_LONGEST_CORRECTION = 6  # words; beyond this the text is likelier to be loose than the encoder


@dataclass(frozen=True, slots=True)
class Phrase:
    """A heard word, or a correction. It has no `words` where nobody knows what was said."""

    first_frame: int
    stop_frame: int
    words: tuple[str, ...] | None = None
    pieces: tuple[int, ...] = ()
    predicted_error_rate: float = 0


def phrases_of(speech: Sequence[Speech], hearing: Hearing) -> list[Phrase]:
    """In order, and for the whole recording."""
    phrases, done = [], 0
    for part in sorted(speech, key=lambda part: part.start_ms):
        first = max(done, part.start_ms // FRAME_MS)
        stop = min(part.end_ms // FRAME_MS, hearing.frame_count)
        if first < stop:
            phrases += _unknown(done, first)
            phrases += [
                _moved(replace(phrase, predicted_error_rate=part.predicted_error_rate), first)
                for phrase in _corrected(pair(list(part.words), hearing.part(first, stop)))
            ]
            done = stop
    return phrases + _unknown(done, hearing.frame_count)


def known_texts(phrases: Sequence[Phrase]) -> Iterator[list[str]]:
    for is_known, run in groupby(phrases, lambda phrase: phrase.words is not None):
        if is_known:
            yield [word for phrase in run for word in phrase.words or ()]


def _unknown(first: int, stop: int) -> list[Phrase]:
    """Even where nothing was heard, something may have been said."""
    return [Phrase(first, stop)] if first < stop else []


def _corrected(pairing: Pairing) -> Iterator[Phrase]:
    done = 0
    for dispute in pairing.disputes:
        yield from map(_as_heard, pairing.heard[done : dispute.heard_first])
        yield _correction(pairing, dispute)
        done = dispute.heard_stop
    yield from map(_as_heard, pairing.heard[done:])


def _as_heard(word: HeardWord) -> Phrase:
    return Phrase(word.frames[0], word.frames[-1] + 1, (word.text,), word.pieces)


def _correction(pairing: Pairing, dispute: Dispute) -> Phrase:
    heard, words = pairing.heard, pairing.written_phrase(dispute.first, dispute.stop)
    before, after = heard[: dispute.heard_first][-1:], heard[dispute.heard_stop :][:1]
    first = before[0].frames[-1] + 1 if before else 0
    stop = after[0].frames[0] if after else pairing.hearing.frame_count
    pieces = tuple(piece for word in words for piece in word_pieces(word))
    is_short = max(len(words), dispute.heard_stop - dispute.heard_first) <= _LONGEST_CORRECTION
    is_spelt = all(piece_texts()[piece] for piece in pieces)
    # A checker must hear all that is said, so it is never taught to leave words out.
    return Phrase(first, stop, words if words and is_short and is_spelt else None, pieces)


def _moved(phrase: Phrase, frames: int) -> Phrase:
    return replace(
        phrase, first_frame=phrase.first_frame + frames, stop_frame=phrase.stop_frame + frames
    )
