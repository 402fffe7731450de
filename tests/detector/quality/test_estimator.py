import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detector.entailment.card import SHIPPED_MODEL
from detector.entailment.pairing import pair
from detector.entailment.scores import Scores
from detector.errors import SetupError
from detector.quality.accuracy import Accuracy
from detector.quality.calibration import Case, fit_estimator
from detector.quality.counts import count_edits
from detector.quality.estimator import Estimator
from detector.text.comparison import compare
from detector.transcripts.reading import read_transcript
from detector.transcripts.values import Transcript

TOKENS = st.lists(
    st.sampled_from(["um,", "no", "15", "don't", "chest", "pain.", "日本"]), max_size=12
)


@pytest.fixture(scope="module")
def reference(said):
    return read_transcript(said.encode(), "transcript")


@pytest.fixture(scope="module")
def texts(reference):
    return [word.text for word in reference.words]


@settings(max_examples=50, deadline=None, derandomize=True)
@given(TOKENS.filter(len), TOKENS)
def test_counts_add_up_to_the_differences_between_two_texts(written, said):
    comparison = compare(written, said)
    edits = count_edits(comparison)
    sizes = [(d.stop - d.first, d.other_stop - d.other_first) for d in comparison.differences]
    assert edits.errors.sum() == sum(map(max, sizes))
    assert edits.said.sum() == len(comparison.ours.words) + sum(b - a for a, b in sizes)


def test_a_transcript_that_stops_early_is_charged_for_every_missing_word(
    checker, demo_hearing, reference
):
    part = Transcript(reference.segments[: len(reference.segments) * 2 // 3])
    whole, cut = (checker.judge(its, demo_hearing).estimated_accuracy for its in (reference, part))
    assert whole.low < whole.value < whole.high
    assert whole.value > 0.9
    assert cut.low < len(part.words) / len(reference.words) < cut.high < whole.low


def test_a_recheck_rates_a_segment_by_how_many_words_it_lost(checker, demo_hearing, reference):
    checked = checker.judge(reference, demo_hearing).segments
    at = max(range(1, len(checked) - 1), key=lambda at: len(checked[at].words))
    passage = read_transcript(
        json.dumps(
            {"warnings": [], "segments": [s.as_json() for s in checked[at - 1 : at + 2]]}
        ).encode(),
        "passage.json",
    )
    before, middle, after = passage.segments

    def rate_without(count):
        shorter = replace(middle, words=middle.words[:2] + middle.words[2 + count :])
        return checker.rejudge(Transcript((before, shorter, after)), demo_hearing)[
            1
        ].predicted_error_rate

    assert rate_without(0) < 0.1 < rate_without(3) < rate_without(6)


def test_without_word_scores_the_audio_alone_finds_the_errors(demo_hearing, texts):
    estimator = Estimator.load(SHIPPED_MODEL)
    spoilt = ["banana" if at % 5 == 0 else text for at, text in enumerate(texts)]
    clean, poor = (estimator.estimate(pair(its, demo_hearing), None) for its in (texts, spoilt))
    assert clean.accuracy.value > 0.9
    assert poor.accuracy.low < 0.8 < poor.accuracy.high
    assert poor.errors[::5].mean() > 5 * poor.errors[2::5].mean()


def test_a_wrong_recording_gets_no_estimate(checker, demo_hearing):
    other = b"So the knee gave way on Tuesday while playing football and it swelled up at once."
    result = checker.judge(read_transcript(other, "transcript"), demo_hearing)
    assert result.is_mismatched
    assert result.as_json()["estimated_accuracy"] is None


def test_fitting_makes_up_for_a_timid_head_and_survives_its_file(demo_hearing, texts, tmp_path):
    cases = []
    for every in (4, 7, 12, 30):
        written = ["banana" if at % every == 1 else text for at, text in enumerate(texts)]
        wrong = np.array([0.25 * (text == "banana") for text in [*written, ""]], np.float32)
        truth, starts = count_edits(compare(written, texts)), range(0, len(texts), 10)
        cases.append(
            Case(pair(written, demo_hearing), Scores(wrong, 0 * wrong, 0 * wrong), truth, starts)
        )
    fit_estimator(cases[1:]).save(tmp_path)
    unseen = cases[0]
    found = Estimator.load(tmp_path).estimate(unseen.pairing, unseen.scores).accuracy
    true = 1 - unseen.truth.errors.sum() / unseen.truth.said.sum()
    assert found.value == pytest.approx(true, abs=0.04)


def test_a_model_from_before_estimators_loads_and_one_from_a_later_format_does_not(
    checker, tmp_path
):
    shutil.copy(SHIPPED_MODEL / "card.json", tmp_path)
    assert Estimator.load(tmp_path) == Estimator.load(SHIPPED_MODEL)
    assert checker.with_model(tmp_path).card == checker.card
    (tmp_path / "estimator.json").write_text('{"format_version": 2}')
    with pytest.raises(SetupError, match="newer Earmark"):
        checker.with_model(tmp_path)


def test_an_estimate_never_reads_as_100_percent():
    assert str(Accuracy(0.996, 0.935, 1, 40)) == "99% (94 to 99%)"
