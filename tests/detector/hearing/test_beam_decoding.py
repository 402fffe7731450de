from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detector.hearing.beam import BeamDecoder, Search
from detector.hearing.ngram import NgramModel

MODEL = NgramModel.fit([["any", "chest", "pain"]] * 5 + [["an", "a", "nana"]])
LETTERS = ["", *" abcdefghijklmnopqrstuvwxyz"]
PIECES = ["", " any", " chest", " pa", "in", "ne", " ", ""]  # the last is the blank


def scores_of(frames, texts):
    """Each frame names its pieces' scores; all others are far behind."""
    scores = np.full((len(frames), len(texts)), -20, np.float32)
    for row, frame in zip(scores, frames, strict=True):
        row[list(frame)] = list(frame.values())
    return scores


def spelt(text):
    return [frame for letter in text for frame in ({LETTERS.index(letter): 0}, {0: 0})]


def read(frames, texts, blank, weight=1):
    return BeamDecoder(texts, blank, MODEL, Search(weight, 0)).words(scores_of(frames, texts))


@pytest.mark.parametrize(("weight", "expected"), [(0, "any chess pain"), (1, "any chest pain")])
def test_the_language_model_settles_a_doubtful_letter(weight, expected):
    doubt = {LETTERS.index("s"): 0, LETTERS.index("t"): -2}
    words = read([*spelt("any ches"), doubt, *spelt(" pain")], LETTERS, 0, weight)
    assert " ".join(word.text for word in words) == expected


def test_it_settles_a_doubtful_piece_and_says_where_each_sounds():
    words = read([{1: 0}, {1: 0}, {7: 0}, {2: 0}, {3: 0}, {7: 0}, {5: 0, 4: -2}], PIECES, 7)
    assert [(word.text, word.frames, word.pieces) for word in words] == [
        ("any", (0,), (1,)),
        ("chest", (3,), (2,)),
        ("pain", (4, 6), (3, 4)),
    ]


def test_a_clearly_heard_word_stands_though_no_text_has_it():
    assert [word.text for word in read(spelt("any zolbetuximab"), LETTERS, 0)] == [
        "any",
        "zolbetuximab",
    ]


@pytest.mark.parametrize("frames", [[], [{7: 0}] * 9, [{0: 0}, {6: 0}]])
def test_frames_with_no_letters_give_no_words(frames):
    assert read(frames, PIECES, 7) == []


@settings(max_examples=25)
@given(seed=st.integers(0, 10_000))
def test_a_wide_beam_finds_the_best_of_all_paths(seed):
    texts, search = ["", " a", "n", "a", " "], Search(0.7, 2, 10_000, 100, 1000)
    scores = np.random.default_rng(seed).normal(0, 4, (4, len(texts))).astype(np.float32)

    def words_of(path):
        return "".join(texts[piece] for piece, _ in groupby(path)).split()

    def worth(path):
        due = [0.7 * score + 2 for score in MODEL.log_probabilities(words_of(path))]
        return scores[range(len(path)), path].sum() + sum(due)

    best = max(product(range(len(texts)), repeat=len(scores)), key=worth)
    found = BeamDecoder(texts, 0, MODEL, search).words(scores)
    assert [word.text for word in found] == words_of(best)
