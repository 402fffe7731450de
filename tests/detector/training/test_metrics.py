import numpy as np
import pytest

from detector.metrics.flags import points_at, touches
from detector.metrics.intervals import bootstrap
from detector.metrics.ranking import average_precision, equal_error_rate, found_within


def test_an_omission_touches_both_its_neighbours():
    assert [touches((at, at + 1), (3, 3)) for at in range(1, 5)] == [False, True, True, False]


def test_a_flag_far_wider_than_its_mistake_points_at_nothing():
    assert points_at((2, 7), [(3, 4)])
    assert not points_at((2, 8), [(3, 4)])


def test_nothing_to_count_gives_no_figure():
    nothing, scores = np.zeros(3, bool), np.arange(3.0)
    assert np.isnan([average_precision(nothing, scores), equal_error_rate(nothing, scores)]).all()


def test_the_equal_error_rate_ignores_how_common_each_class_is():
    truth = np.array([1, 1, 1, 0] * 1 + [1] + [0] * 3, bool)
    scores = np.array([8.0, 7, 6, 5, 4, 3, 2, 1])
    more_right = np.append(truth, [False] * 4), np.append(scores, scores[~truth])
    assert equal_error_rate(truth, scores) == equal_error_rate(*more_right) == pytest.approx(0.25)


def test_a_budget_is_spent_on_the_most_risk_for_each_word():
    truth, risks, lengths = (
        np.array([True, True, False]),
        np.array([0.9, 0.5, 0.1]),
        np.array([80.0, 10, 10]),
    )
    assert found_within(truth, risks, lengths, budget=0.2) == 0.5


def test_an_interval_widens_with_differences_between_recordings():
    def width(recordings):
        _, low, high = bootstrap(recordings, lambda drawn: {"mean": np.mean(drawn)})["mean"]
        return high - low

    assert width([[0, 1]] * 10) == 0
    assert width([[0, 0], [1, 1]] * 5) > 0.4
