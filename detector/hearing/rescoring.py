"""Writes a language model's reading into a Hearing, so that nothing later needs that model."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from detector.hearing.beam import BeamDecoder, Search
from detector.hearing.ngram import NgramModel
from detector.hearing.pieces import heard_words, piece_texts
from detector.hearing.values import BLANK, STEPS_PER_NAT, Hearing

_WORDS_AT_ONCE = 500  # which bounds memory


def rescored(hearing: Hearing, language: NgramModel, search: Search) -> Hearing:
    """Where the reading changes, its piece leads by the least step, and so stays in doubt."""
    decoder = BeamDecoder(piece_texts(), BLANK, language, search)
    cuts = [word.frames[0] for word in heard_words(hearing)[_WORDS_AT_ONCE::_WORDS_AT_ONCE]]
    best, chosen = hearing.surprise.argmin(axis=1), np.full(hearing.frame_count, BLANK)
    for first, stop in pairwise([0, *cuts, hearing.frame_count]):
        for word in decoder.words(hearing.surprise[first:stop] * np.float32(-1 / STEPS_PER_NAT)):
            chosen[first + np.array(word.frames)] = word.pieces
    # The decoder names only the frame in which a piece begins.
    for frame in np.flatnonzero((best != BLANK) & (chosen == BLANK)):
        if frame and chosen[frame - 1] == best[frame]:
            chosen[frame] = best[frame]
    changed, surprise = np.flatnonzero(chosen != best), hearing.surprise.copy()
    surprise[changed] = np.maximum(surprise[changed], 1)
    surprise[changed, chosen[changed]] = 0
    return replace(hearing, surprise=surprise)
