import pytest

from detector.checking.cut_short import CUT_SHORT


def test_a_recording_that_stops_early_is_warned_of_and_gets_no_estimate(judge, said, demo_hearing):
    result = judge(said, demo_hearing.part(0, demo_hearing.frame_count // 2))
    assert (result.warnings, result.estimated_accuracy) == ((CUT_SHORT,), None)


@pytest.mark.parametrize("ending", ["", " Thanks for watching." * 20], ids=["nothing", "a loop"])
def test_a_whole_recording_is_not_taken_for_a_cut_one(judge, said, ending):
    assert judge(said.rstrip() + ending).warnings == ()
