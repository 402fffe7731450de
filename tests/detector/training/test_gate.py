import pytest

from detector.metrics.contest import LABELS, Gain
from detector.training.gate import Gate, conditions
from detector.training.needs import Amounts, training_shortfall, validation_shortfall

CLEAR_GAIN, NO_CHANGE = Gain(0.03, 0.01, 0.05), Gain(0, -0.01, 0.01)


def gate(shortfall=None, doses_flagged=30, false_alarms=4, **changes):
    gains = dict.fromkeys(LABELS, NO_CHANGE) | {"word_ap": CLEAR_GAIN} | changes
    before, after = (
        {"simulated": {"dose": {"errors": 30, "flagged": flagged, "false_alarms": alarms}}}
        for flagged, alarms in ((30, 1), (doses_flagged, false_alarms))
    )
    return Gate({}, before, after, gains, conditions(shortfall, before, after, gains))


def test_a_real_gain_with_no_loss_passes():
    assert gate().passed
    assert "+3.0 points (95% interval +1.0 to +5.0)" in gate().reason


def test_a_model_without_word_scores_is_compared_on_segments():
    assert gate(word_ap=None, gap_ap=None, segment_ap=CLEAR_GAIN).passed
    assert not gate(word_ap=None, gap_ap=None).passed


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"shortfall": "The gate needs more."}, "The gate needs more."),
        ({"word_ap": Gain(0.03, -0.001, 0.06)}, "no real gain"),
        ({"word_ap": Gain(0.001, 0.0005, 0.002)}, "no real gain"),
        ({"word_ap": None, "segment_ap": None}, "no errors to compare"),
        ({"medical_ap": Gain(-0.02, -0.06, 0.02)}, "worse on medical errors"),
        ({"medical_recall": Gain(-0.005, -0.01, -0.001)}, "worse on medical errors"),
        ({"doses_flagged": 29}, "29 of 30 simulated dose errors"),
        ({"false_alarms": 30}, "30 of 30 places where the dose is right"),
        ({"gap_ap": Gain(-0.03, -0.05, -0.01)}, "worse on omissions"),
    ],
)
def test_any_one_fault_refuses_a_model_and_is_named(change, reason):
    assert not gate(**change).passed
    assert reason in gate(**change).reason


def test_a_shortfall_says_how_much_more_is_needed():
    gathered = Amounts(labels=150, errors=19, validation_minutes=12.5, validation_recordings=5)
    assert training_shortfall(gathered) == (
        "Retraining needs 50 more labels and 1 more corrected error."
    )
    assert "needs 8 more minutes of validation audio" in validation_shortfall(gathered)
