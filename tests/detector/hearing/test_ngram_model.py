from math import exp, isfinite

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file

from detector.errors import BadInputError
from detector.hearing.english import general_share
from detector.hearing.ngram import NgramModel

TEXT = [line.split() for line in ["keep her on the symbicort"] * 3 + ["she went to the court"]]
WORDS = ["any", "chest", "pain", "no", "fever"]
sentences = st.lists(st.sampled_from(WORDS), max_size=6)


def test_a_word_is_likelier_where_the_text_had_it():
    model = NgramModel.fit(TEXT)

    def last(line):
        return model.log_probabilities(line.split())[-1]

    assert last("keep her on the symbicort") > last("keep her on the court")
    assert last("she went to the court") > last("she went to the symbicort")


@settings(max_examples=40)
@given(text=st.lists(sentences, max_size=30), before=sentences, order=st.integers(1, 4))
def test_after_any_words_the_probabilities_add_up_to_one(text, before, order):
    model = NgramModel.fit(text, order)

    def chance(word):
        return exp(model.log_probabilities([*before, word])[-1])

    left_to_english = chance("window") / general_share("window")
    others = left_to_english * (1 - sum(map(general_share, WORDS)))
    assert sum(map(chance, WORDS)) + others == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("text", [TEXT, []])
def test_words_that_the_text_lacks_rank_as_in_general_english(text):
    scores = [
        NgramModel.fit(text).log_probabilities([word])[0]
        for word in ("window", "wheezing", "wheezink", "z" * 5000)
    ]
    assert scores == sorted(scores, reverse=True)
    assert isfinite(scores[-1])


def test_it_tells_how_long_an_ngram_each_word_ends():
    assert NgramModel.fit(TEXT).matched_lengths(["so", "on", "the", "court"]) == [0, 1, 2, 2]


def test_its_file_gives_the_same_scores_and_holds_no_text(tmp_path):
    model, path = NgramModel.fit(TEXT), tmp_path / "model"
    model.save(path)
    loaded = NgramModel.load(path)
    assert loaded.log_probabilities(TEXT[0]) == model.log_probabilities(TEXT[0])
    assert loaded.look_ahead("symb") == model.look_ahead("symb") > model.look_ahead("symq")
    assert b"symb" not in path.read_bytes()


def test_a_damaged_or_newer_file_is_refused_with_the_cause(tmp_path):
    NgramModel.fit(TEXT).save(path := tmp_path / "model")
    save_file(load_file(path) | {"format": np.array([2])}, newer := tmp_path / "newer")
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(BadInputError, match="not a language model"):
        NgramModel.load(path)
    with pytest.raises(BadInputError, match="newer Earmark"):
        NgramModel.load(newer)
