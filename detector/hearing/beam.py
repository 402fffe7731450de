"""Reads CTC scores by beam search with an n-gram model, for letters and word pieces alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from math import inf

import numpy as np
from numpy.typing import NDArray

from detector.hearing.ngram import History, NgramModel
from detector.hearing.pieces import HeardWord, spelt_words

_CACHED_SCORES = 200_000

_State = tuple[History, str, int]  # the words so far, the unfinished word, the last frame's piece
_Trail = tuple[int, int, "_Trail"] | None  # the latest new piece's frame, the piece, those before
_Beam = dict[_State, tuple[float, _Trail]]


@dataclass(frozen=True, slots=True)
class Search:
    weight: float  # of the language model's scores against the acoustic ones
    word_bonus: float  # in nats, to offset what each word costs
    width: int = 24
    piece_margin: float = 8  # a piece this far behind its frame's best is not tried
    beam_margin: float = 12  # and a reading this far behind the best is dropped


class BeamDecoder:
    """In `texts`, a piece that starts with a space starts a word, and one with no text is never
    chosen unless it is its frame's best."""

    def __init__(
        self, texts: Sequence[str], blank: int, language: NgramModel, search: Search
    ) -> None:
        self._texts, self._blank, self._language, self._search = texts, blank, language, search
        self._is_mute = [at for at, text in enumerate(texts) if not text and at != blank]
        self._after = lru_cache(_CACHED_SCORES)(language.after)
        self._look_ahead = lru_cache(_CACHED_SCORES)(language.look_ahead)

    def words(self, log_probabilities: NDArray[np.float32]) -> list[HeardWord]:
        """There is a row for each frame. Only differences within a row count."""
        beam: _Beam = {(self._language.start, "", self._blank): (0.0, None)}
        for frame, choices in self._choices(log_probabilities).items():
            beam = self._pruned(self._extended(beam, frame, choices))
        best = max(beam, key=lambda state: beam[state][0] + self._finish(*state[:2])[0])
        frames, pieces, trail = [], [], beam[best][1]
        while trail:
            frame, piece, trail = trail
            frames.append(frame)
            pieces.append(piece)
        return spelt_words(frames[::-1], pieces[::-1], self._texts)

    def _choices(self, scores: NDArray[np.float32]) -> dict[int, list[tuple[int, float]]]:
        """The pieces worth trying, in each frame that could change a reading."""
        behind = scores - scores.max(axis=1, keepdims=True)
        is_tried = behind > -self._search.piece_margin
        is_tried[:, self._is_mute] = behind[:, self._is_mute] == 0
        is_certain = is_tried.sum(axis=1) == 1
        is_tried[1:][is_certain[1:] & (is_tried[1:] == is_tried[:-1]).all(axis=1)] = False
        frames, pieces = is_tried.nonzero()
        choices: dict[int, list[tuple[int, float]]] = {}
        tried = frames.tolist(), pieces.tolist(), behind[is_tried].tolist()
        for frame, piece, score in zip(*tried, strict=True):
            choices.setdefault(frame, []).append((piece, score))
        return choices

    def _extended(self, beam: _Beam, frame: int, choices: list[tuple[int, float]]) -> _Beam:
        """Readings that reach one state have one future, so only the best of them goes on."""
        extended: _Beam = {}
        for (history, letters, last), (so_far, trail) in beam.items():
            for piece, heard in choices:
                score, state, new_trail = so_far + heard, (history, letters, piece), trail
                if piece != self._blank and piece != last:
                    gain, state = self._spell(history, letters, piece)
                    score, new_trail = score + gain, (frame, piece, trail)
                if score > extended.get(state, (-inf,))[0]:
                    extended[state] = score, new_trail
        return extended

    def _pruned(self, beam: _Beam) -> _Beam:
        best = nlargest(self._search.width, [score for score, _ in beam.values()])
        floor = max(best[-1], best[0] - self._search.beam_margin)
        kept = [(state, reading) for state, reading in beam.items() if reading[0] >= floor]
        if len(kept) > self._search.width:  # ties, of which a flat frame could hold thousands
            kept = nlargest(self._search.width, kept, key=lambda item: item[1][0])
        return dict(kept)

    def _spell(self, history: History, letters: str, piece: int) -> tuple[float, _State]:
        gain, text = 0.0, self._texts[piece]
        if text.startswith(" "):
            (gain, history), letters, text = self._finish(history, letters), "", text[1:]
        gain += self._advance(letters + text) - self._advance(letters)
        return gain, (history, letters + text, piece)

    def _finish(self, history: History, letters: str) -> tuple[float, History]:
        if not letters:
            return 0.0, history
        score, history = self._after(history, letters)
        due = self._search.weight * score + self._search.word_bonus
        return due - self._advance(letters), history

    def _advance(self, letters: str) -> float:
        """What an unfinished word has paid so far, so that it competes fairly with whole ones."""
        if not letters:
            return 0.0
        return self._search.weight * self._look_ahead(letters) + self._search.word_bonus
