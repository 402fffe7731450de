"""Describes utterances by the 93 features, and gives them their QE1 and QE2 rates."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from detector.audio.clips import audio_at, cut_clips
from detector.quality.published.regressors import neural_net, predict_unseen
from detector.quality.published.sound import hybrid_features, signal_features
from detector.quality.published.wording import TextualFeatures
from detector.quality.selection import Rule, Utterance


def features_of(utterances: Sequence[Utterance], textual: TextualFeatures) -> np.ndarray:
    """A row for each utterance. Each recording is decoded once."""
    places: dict[Path, dict[tuple[int, int], list[int]]] = defaultdict(lambda: defaultdict(list))
    for at, utterance in enumerate(utterances):
        places[utterance.audio][utterance.start_ms, utterance.end_ms].append(at)
    rows: list[list[float]] = [[] for _ in utterances]
    for audio, by_span in places.items():
        for span, samples in cut_clips(audio_at(audio), by_span):
            signal = signal_features(samples)
            for at in by_span[span]:
                words = utterances[at].words
                rows[at] = [*signal, *hybrid_features(samples, words), *textual.of(words)]
    return np.array(rows, float)


def with_published_rates(
    utterances: Sequence[Utterance],
    labelled: Sequence[Utterance],
    groups: Mapping[str, str],
    textual: TextualFeatures,
) -> list[Utterance]:
    """The neural net, which the paper found best, learns from the labelled ones of other groups.

    `groups` names each source's recording. QE2 is only for utterances that have confidences.
    """
    known, asked = (
        np.column_stack(
            [features_of(some, textual), np.array([u.mean_confidence for u in some], float)]
        )
        for some in (labelled, utterances)
    )
    truth = np.array([utterance.true_rate for utterance in labelled], float)
    rates = [dict(utterance.rates) for utterance in utterances]
    for rule, columns in ((Rule.QE1, slice(-1)), (Rule.QE2, slice(None))):
        used, rated = (
            np.flatnonzero(~np.isnan(rows[:, columns]).any(axis=1)).tolist()
            for rows in (known, asked)
        )
        predicted = predict_unseen(
            neural_net,
            known[used, columns],
            truth[used],
            [groups[labelled[at].source] for at in used],
            asked[rated, columns],
            [groups[utterances[at].source] for at in rated],
        )
        for at, rate in zip(rated, predicted.tolist(), strict=True):
            rates[at] |= {} if np.isnan(rate) else {rule: rate}
    return [replace(u, rates=its) for u, its in zip(utterances, rates, strict=True)]
