from contextlib import nullcontext
from pathlib import Path

import pytest

from detector import training
from detector.hearing.beam import BeamDecoder, Search
from detector.hearing.ngram import NgramModel
from detector.training.adaptation.examples import Example, Target
from detector.training.adaptation.fitting import Plan, fit
from detector.training.adaptation.wav2vec2 import BLANK, Seed

DRILL = Path(training.__file__).parent / "drill_files"
SPANS = [(0, 2400)]


@pytest.fixture(scope="module")
def heard(tmp_path_factory):
    seed, folder = Seed(tuned_layers=1), tmp_path_factory.mktemp("activations")
    clips = seed.activations("drill", lambda: nullcontext(DRILL / "speech.ogg"), SPANS, folder)
    return seed, clips, folder


def words_of(seed, top, clips):
    decoder = BeamDecoder(seed.texts, BLANK, NgramModel.fit([]), Search(0, 0))
    return [word.text for word in decoder.words(top.scores(clips)[0])]


def test_activations_are_computed_only_once(heard):
    seed, clips, folder = heard
    assert seed.activations("drill", pytest.fail, SPANS, folder)[0].equal(clips[0])


def test_it_hears_speech_and_doubts_a_word_that_was_not_said(heard):
    seed, clips, _ = heard
    top = seed.new_top()
    first, *rest = words_of(seed, top, clips)
    assert first == "take"
    scores = top.scores(clips)[0]
    said, unsaid = (seed.align(scores, [word, *rest]) for word in (first, "zinc"))
    assert said[0].confidence > 0.5 > unsaid[0].confidence
    assert said[0].stop_frame <= said[1].first_frame
    assert seed.align(scores, ["far", "too", "many"] * 50) is None


def test_its_top_learns_and_the_seed_stays_as_it_was(heard, tmp_path):
    seed, clips, _ = heard
    top = seed.new_top(masked_share=0.05)
    before, taught = top.scores(clips)[0], ["make", *words_of(seed, top, clips)[1:]]
    example = Example(clips[0], (Target(0, len(clips[0]), seed.pieces(taught)),))
    fit(top, top.loss, [[example] * 3], [], Plan(rate=1e-4, batch_frames=1), tmp_path)
    doubted, learnt = (seed.align(s, taught)[0] for s in (before, top.scores(clips)[0]))
    assert learnt.confidence > doubted.confidence
    assert (seed.new_top().scores(clips)[0] == before).all()
