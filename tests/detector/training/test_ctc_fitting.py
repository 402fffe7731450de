from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from detector.errors import BadInputError
from detector.training.adaptation.examples import (
    Example,
    Target,
    ctc_loss,
    in_tranches,
    selected_runs,
    stacked,
)
from detector.training.adaptation.fitting import Plan, fit
from detector.training.adaptation.pauses import utterance_spans

PLAN = Plan(rate=0.3, batch_frames=12, passes=3)


class Tiny(nn.Sequential):
    def __init__(self):
        torch.manual_seed(0)
        super().__init__(nn.Dropout(0.1), nn.Linear(4, 4), nn.LogSoftmax(2))
        self.taught = []

    def loss(self, batch):
        if self.training:
            self.taught += batch
        frames, _ = stacked([example.frames for example in batch], self[1].weight.device)
        return ctc_loss(self(frames), batch, blank=0)


def example(*pieces, rate=0):
    frames = torch.eye(4)[[frame for piece in pieces for frame in (piece, 0)]]
    return Example(frames.half(), (Target(0, len(frames), pieces),), rate)


def examples():
    return [example(1, 2, 3), example(3, 1), example(2), example(2, 2, 1), example(1, 3, 2)]


def has_weights_of(top, other):
    return all(map(torch.equal, (w.cpu() for w in top.parameters()), other.cpu().parameters()))


def test_it_learns_and_adds_each_tranche_to_those_before(tmp_path):
    top, first, second = Tiny(), examples(), examples()
    rounds = fit(top, top.loss, [first, [], second], [example(3, 2, 1)], PLAN, tmp_path)
    assert [past.tranches for past in rounds] == [0, 1, 1, 1, 2, 2, 2]
    assert rounds[-1].held_out_loss < rounds[0].held_out_loss / 4
    assert set(top.taught[:15]) == set(first)
    assert set(top.taught[15:]) == {*first, *second}


def test_wrong_text_stops_it_early_and_leaves_the_starting_weights(tmp_path):
    top = Tiny()
    wrong = replace(example(1), targets=(Target(0, 2, (2, 3)),))
    rounds = fit(top, top.loss, [[wrong] * 12], [example(1)], replace(PLAN, passes=9), tmp_path)
    assert [past.is_kept for past in rounds] == [True, False, False]
    assert has_weights_of(top, Tiny())


def test_a_resumed_fit_ends_as_an_unbroken_one_does(tmp_path):
    def crash(share, *_):
        if share > 0.5:
            raise KeyboardInterrupt

    whole, broken, resumed = Tiny(), Tiny(), Tiny()
    rounds = fit(whole, whole.loss, [examples()], [], PLAN, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        fit(broken, broken.loss, [examples()], [], PLAN, tmp_path, crash)
    assert fit(resumed, resumed.loss, [examples()], [], PLAN, tmp_path) == rounds
    assert has_weights_of(resumed, whole)
    assert len(resumed.taught) == 10


def test_a_checkpoint_of_other_examples_is_not_resumed(tmp_path):
    top = Tiny()
    fit(top, top.loss, [examples()], [], PLAN, tmp_path)
    fit(other := Tiny(), other.loss, [examples()[1:]], [], PLAN, tmp_path)
    assert len(other.taught) == 12


def test_a_loss_that_is_no_number_is_refused_and_spoils_no_weight(tmp_path):
    top, spoilt = Tiny(), example(1, 2)
    spoilt.frames[0, 0] = torch.nan
    with pytest.raises(BadInputError, match="stopped being a number"):
        fit(top, top.loss, [[*examples(), spoilt]], [], PLAN, tmp_path)
    assert has_weights_of(top, Tiny())


def test_only_the_frames_of_targets_that_fit_are_learnt_from():
    scores = torch.zeros(1, 9, 4, requires_grad=True)
    targets = Target(2, 5, (1, 2)), Target(7, 9, (1, 2, 3))
    ctc_loss(scores.log_softmax(2), [Example(scores[0], targets)], blank=0).backward()
    assert scores.grad[0].any(dim=1).nonzero().flatten().tolist() == [2, 3, 4]


def test_tranches_run_from_the_lowest_predicted_error():
    tranches = in_tranches([example(1, rate=rate) for rate in (0.3, 0, 0.2, 0.1)], 2)
    assert [[e.predicted_error_rate for e in part] for part in tranches] == [[0, 0.1], [0.2, 0.3]]
    assert in_tranches([], 3) == []


def test_a_run_of_selected_words_reaches_halfway_to_its_neighbours():
    runs = selected_runs([(2, 4), (6, 8), (12, 14), (16, 18)], [True, True, False, True], 25)
    assert runs == [(slice(0, 2), 0, 10), (slice(3, 4), 15, 25)]


@given(st.lists(st.tuples(st.integers(-120, 0), st.integers(1, 300)), min_size=1, max_size=12))
def test_utterances_are_short_in_order_and_within_the_recording(stretches):
    loudness = np.repeat(*zip(*stretches, strict=True)).astype(np.int8)
    spans = utterance_spans(loudness)
    edges = [0, *(edge for span in spans for edge in span), len(loudness) * 80]
    assert all(earlier <= later for earlier, later in pairwise(edges))
    assert all(0 < stop - start <= 10_400 for start, stop in spans)


def test_long_speech_is_cut_at_its_longest_pause():
    loudness = np.repeat([-20, -70, -20, -70, -20], [50, 2, 30, 8, 70]).astype(np.int8)
    assert utterance_spans(loudness) == [(0, 84 * 80), (88 * 80, 160 * 80)]
