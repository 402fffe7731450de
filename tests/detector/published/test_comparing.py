"""A confidence model beside the shipped one, where only some engines give confidences."""

import json
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from detector.checking.whole_segments import passages_of
from detector.entailment.card import copy_model, read_card, write_card
from detector.labels.reference import find_mistakes
from detector.lexicon.terms import shipped_lexicon
from detector.training import comparing
from detector.training.lessons import Lesson
from detector.training.needs import NEEDED
from detector.transcripts.reading import read_transcript_file


@pytest.fixture(scope="module")
def lessons(checker, demo_hearing, corpus):
    """Two transcripts of one recording with confidences, and one of another without."""
    transcript, lexicon = read_transcript_file(corpus / "engine.json"), shipped_lexicon()
    words, known = transcript.words, np.ones(len(transcript.words) + 1, bool)
    said = [word.text for word in read_transcript_file(corpus / "a.txt").words]
    sure = Lesson(
        name="a",
        recording="a",
        words=words,
        passages=passages_of(checker.judge(transcript, demo_hearing)),
        mistakes=find_mistakes([word.text for word in words], said, lexicon),
        knows_word=known,
        knows_gap=known,
        blind_chance=known.astype(np.float32),
        lexicon=lexicon,
        hearing=lambda checker: demo_hearing,
        audio=lambda: nullcontext(corpus / "a.ogg"),
    )
    plain = [replace(word, confidence=None) for word in words]
    return [sure, sure, replace(sure, recording="b", words=plain)]


@pytest.fixture
def compare(lessons, monkeypatch):
    monkeypatch.setattr(comparing.drill, "KINDS", ())  # these tests are of the validation audio
    return lambda *pair: comparing.compare_models(*pair, lessons, NEEDED, lambda done: None).gate


def test_a_challenger_is_scored_only_where_it_can_judge(compare, checker, models, demo_hearing):
    gate = compare(checker, checker.with_model(models["confidence"]))
    assert (gate.challenger["word_ap"], gate.gains["word_ap"]) == (None, None)
    assert gate.amounts["recordings"] == 1
    assert gate.amounts["minutes"] == pytest.approx(demo_hearing.duration_ms / 60_000, abs=0.1)
    assert gate.challenger["flag_precision"] > 0.5  # though each flag spans its segment
    assert "confidences count" in gate.reason


def test_a_fit_that_diverged_is_refused(compare, checker, models, tmp_path):
    copy_model(models["confidence"], tmp_path)
    for path in tmp_path.glob("*.safetensors"):
        save_file({name: weights * np.nan for name, weights in load_file(path).items()}, path)
    gate = compare(checker, checker.with_model(tmp_path))
    assert (gate.passed, "diverged" in gate.reason) == (False, True)
    json.dumps(gate.as_json(), allow_nan=False)


def test_a_model_that_flags_everything_fails_on_the_simulated_set(
    checker, models, tmp_path, monkeypatch
):
    monkeypatch.setattr(comparing.drill, "KINDS", ["dose"])
    copy_model(models["confidence"], tmp_path)
    card = read_card(tmp_path)
    eager = {level: dict.fromkeys(least, 0) for level, least in card.thresholds.items()}
    write_card(replace(card, thresholds=eager), tmp_path)
    gate = comparing.compare_models(checker, checker.with_model(tmp_path), [], NEEDED, id).gate
    [simulated] = [check for check in gate.checks if "simulated" in check.label]
    assert gate.challenger["simulated"]["dose"]["flagged"] == 30
    assert not simulated.passed


def test_a_champions_stand_in_gives_it_no_figures_on_words(compare, checker, models):
    gate = compare(checker.with_model(models["confidence"]), checker)
    assert (gate.champion["word_ap"], gate.gains["word_ap"]) == (None, None)
    assert (gate.amounts["recordings"], bool(gate.gains["segment_ap"])) == (2, True)
