import json
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest

from detector.checking.whole_segments import passages_of, whole_segments
from detector.entailment.card import SHIPPED_MODEL, read_card, write_card
from detector.entailment.questions import SegmentScores
from detector.errors import BadInputError, SetupError
from detector.labels.reference import find_mistakes
from detector.lexicon.terms import shipped_lexicon
from detector.training.lessons import Lesson
from detector.training.segment_fitting import fit_segment_model
from detector.transcripts.reading import read_transcript_file
from detector.transcripts.values import Segment, Transcript, Word


@pytest.fixture(scope="module")
def audio(corpus):
    return lambda: nullcontext(corpus / "a.ogg")


@pytest.fixture(scope="module")
def transcript(corpus):
    return read_transcript_file(corpus / "engine.json")


@pytest.fixture(scope="module")
def lesson(checker, transcript, demo_hearing, audio, corpus):
    words, lexicon = transcript.words, shipped_lexicon()
    said = [word.text for word in read_transcript_file(corpus / "a.txt").words]
    mistakes = find_mistakes([word.text for word in words], said, lexicon)
    passages, known = passages_of(checker.judge(transcript, demo_hearing)), np.ones(len(words) + 1)
    return Lesson(
        "a", "a", words, passages, mistakes, known > 0, known > 0, known, lexicon, None, audio
    )


@pytest.mark.parametrize("kind", ["pooled", "confidence"])
def test_a_segment_model_scores_segments_and_no_words(run, corpus, models, kind):
    status, out, _ = run(
        "check", corpus / "a.ogg", corpus / "engine.json", "--model", models[kind], "--json"
    )
    segments = json.loads(out)["segments"]
    assert status == 0
    assert len({segment["p_error"] for segment in segments}) > 5
    for segment in segments:
        assert 0 <= segment["p_medical_error"] <= segment["p_error"] <= 1
        assert {word["p_error"] for word in segment["words"]} == {None}
        assert all(word["start"] is not None for word in segment["words"])


def test_a_flag_spans_its_segment(checker, models, transcript, demo_hearing):
    result = checker.with_model(models["confidence"]).judge(transcript, demo_hearing)
    [wrong] = [segment for segment in result.segments if "civil court" in segment.text]
    assert [(flag.first_word, flag.word_count) for flag in wrong.flags] == [(0, len(wrong.words))]
    assert not result.segments[0].flags


def test_a_drug_makes_a_doubted_segment_critical_sooner(checker):
    texts = ["Take warfarin daily", "My knee is fine", "My knee is sore", "See you soon"]
    segments = tuple(Segment(tuple(map(Word, text.split()))) for text in texts)
    scores = SegmentScores(np.array([0.3, 0.3, 0.3, 0.9]), np.array([0.15, 0.15, 0.25, 0.01]))
    thresholds = {"critical": 0.1, "major": 0.2, "minor": 0.5}
    checked = whole_segments(Transcript(segments), scores, thresholds, shipped_lexicon())
    severities = [[flag.severity for flag in segment.flags] for segment in checked]
    assert severities == [["critical"], [], ["major"], ["minor"]]


def test_a_recheck_scores_a_segment_as_the_check_did(
    checker, models, transcript, demo_hearing, audio
):
    pooled = checker.with_model(models["pooled"])
    [checked] = pooled.judge(transcript, demo_hearing, audio=audio).segments[5:6]
    words = tuple(Word(word.text, word.start_ms, word.end_ms) for word in checked.words)
    passage = Transcript((Segment(words, None, checked.start_ms, checked.end_ms),))
    [again] = checker.with_model(models["pooled"]).rejudge(passage, demo_hearing, audio=audio)
    assert again.p_error == pytest.approx(checked.p_error, abs=0.01)
    assert pooled.bert is checker.bert
    assert checker.card.kind == "aligned"


def test_the_wrong_recording_gets_a_warning_and_no_flags(checker, models, demo_hearing):
    text = "The train to the coast leaves at noon from the second platform of the old station."
    words = tuple(Word(word, confidence=0.1) for word in text.split())
    result = checker.with_model(models["confidence"]).judge(
        Transcript((Segment(words),)), demo_hearing
    )
    assert [warning.code for warning in result.warnings] == ["wrong_recording"]
    assert not any(segment.flags for segment in result.segments)


def test_an_empty_transcript_gets_a_warning(checker, demo_hearing):
    result = checker.judge(Transcript(()), demo_hearing)
    assert result.warnings
    assert not result.segments


@pytest.mark.parametrize("change", [{"kind": "later"}, {"encoder": "another"}])
def test_a_model_that_cannot_be_run_is_refused(checker, tmp_path, change):
    write_card(replace(read_card(SHIPPED_MODEL), **change), tmp_path)
    with pytest.raises(SetupError, match=next(iter(change))):
        checker.with_model(tmp_path)


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"format_version": 1}'])
def test_a_folder_with_another_card_is_no_model(tmp_path, content):
    (tmp_path / "card.json").write_text(content)
    with pytest.raises(BadInputError, match="not a model"):
        read_card(tmp_path)


def test_a_confidence_model_says_that_it_needs_confidences(run, corpus, models, tmp_path):
    for arguments in (
        ("check", corpus / "a.ogg", corpus / "a.txt", "--model", models["confidence"]),
        ("fit", corpus / "plain.jsonl", "--model", "confidence", "--out", tmp_path),
    ):
        status, _, err = run(*arguments)
        assert status == 2
        assert "word confidences" in err


def test_fit_reports_on_its_test_split_and_leaves_no_activations_behind(models):
    card = read_card(models["confidence"])
    assert card.figures["training"]["error"]["validation_segments"] > 0
    assert card.figures["test"][0]["cer"]["value"] < 0.3
    assert {path.suffix for folder in models.values() for path in folder.iterdir()} == {
        ".json",
        ".safetensors",
    }


def test_a_bad_test_row_is_refused_before_any_training(run, corpus, tmp_path):
    rows = [json.loads(line) for line in (corpus / "three.jsonl").read_text().splitlines()]
    rows[2] |= {"split": " Test", "reference": "missing.txt"}
    (corpus / "bad.jsonl").write_text("\n".join(map(json.dumps, rows)))
    status, _, err = run("fit", corpus / "bad.jsonl", "--model", "confidence", "--out", tmp_path)
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "missing.txt" in err


def test_a_site_fits_on_what_people_ruled_on_and_sees_the_losses(lesson, tmp_path):
    unreviewed = replace(lesson, name="b", recording="b", knows_word=~lesson.knows_word)
    steps = []
    card = fit_segment_model(
        "confidence", [lesson, unreviewed], tmp_path, tmp_path / "work", 0, steps.append
    )
    assert card == read_card(tmp_path)
    assert card.data["description"].endswith("of 1 recordings")
    assert [step.done for step in steps] == sorted(step.done for step in steps)
    assert {curve for step in steps for curve in step.losses} == {
        "all errors, training",
        "medical errors, training",
    }


def test_labels_that_cannot_teach_a_model_get_a_plain_message(lesson, tmp_path):
    unsure = replace(lesson, words=[Word(word.text) for word in lesson.words])
    for bad, cause in ((unsure, "word confidences"), (replace(lesson, mistakes=[]), "an error")):
        with pytest.raises(BadInputError, match=cause):
            fit_segment_model("confidence", [bad], tmp_path, tmp_path, 0, lambda _: None)
