"""The figures of the evaluation's tables. Intervals are 95%, clustered by recording."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from detector.labels.mentions import TermOutcome, said_terms, written_terms
from detector.lexicon.terms import Lexicon
from detector.metrics.engines import bleu, bleu_counts, compared_words, word_errors
from detector.metrics.estimates import Estimate, Tally, f1, proportion, rate
from detector.metrics.intervals import bootstrap
from detector.training.published.corpus import Case

Figure = dict[str, float | None] | None  # value, low and high; None where there is nothing to count
Figures = dict[str, Any]

_FEWEST_TO_DRAW = 5  # recordings; drawing from fewer gives an interval that is far too narrow


def engine_figures(cases: Sequence[Case], lexicon: Lexicon) -> Figures:
    clusters = _clusters([case.group for case in cases])
    pairs = [compared_words(case.comparison) for case in cases]
    said, said_right = _term_tallies([said_terms(c.comparison, lexicon) for c in cases], clusters)
    written, written_right = _term_tallies(
        [written_terms(case.comparison, lexicon) for case in cases], clusters
    )
    words = Tally.of([len(reference) for _, reference in pairs], clusters)
    return {
        "transcripts": len(cases),
        "n": words.n,
        "wer": _figure(rate(Tally.of([word_errors(*pair) for pair in pairs], clusters), words)),
        "bleu": _bleu_figure(clusters, pairs) if words.n else None,
        "mentions": said.n,
        "precision": _figure(proportion(written_right, written)),
        "recall": _figure(proportion(said_right, said)),
        "f1": _figure(f1(written_right, written, said_right, said)),
    }


def detection_figures(groups: Sequence[str], is_wrong: ArrayLike, is_flagged: ArrayLike) -> Figures:
    """An error is the positive class. CER is the share of segments that are classed wrongly."""
    clusters = _clusters(groups)
    truth, flagged = np.asarray(is_wrong, bool), np.asarray(is_flagged, bool)
    every, wrong, claimed, found, mistaken = (
        Tally.of(counts, clusters)
        for counts in (np.ones_like(truth), truth, flagged, truth & flagged, truth != flagged)
    )
    return {
        "n": every.n,
        "error_share": wrong.n / every.n if every.n else None,
        "precision": _figure(proportion(found, claimed)),
        "recall": _figure(proportion(found, wrong)),
        "f1": _figure(f1(found, claimed, found, wrong)),
        "cer": _figure(proportion(mistaken, every)),
    }


def equal_error_figure(groups: Sequence[str], is_wrong: ArrayLike, scores: ArrayLike) -> Figure:
    """The CER when as many are flagged as are wrong, so that misses equal false alarms."""
    truth = np.asarray(is_wrong, bool)
    ranks = np.argsort(np.argsort(-np.asarray(scores, float), kind="stable"))
    figure: Figure = detection_figures(groups, truth, ranks < truth.sum())["cer"]
    return figure


def _term_tallies(
    outcomes: Sequence[Sequence[TermOutcome]], clusters: NDArray[np.intp]
) -> tuple[Tally, Tally]:
    """All mentions, and the right ones."""
    right = [sum(outcome.is_right for outcome in some) for some in outcomes]
    return Tally.of(list(map(len, outcomes)), clusters), Tally.of(right, clusters)


def _clusters(groups: Sequence[str]) -> NDArray[np.intp]:
    return np.unique(np.array(groups, str), return_inverse=True)[1]


def _figure(estimate: Estimate | None) -> Figure:
    if estimate is None:
        return None
    return {name: round(getattr(estimate, name), 4) for name in ("value", "low", "high")}


def _bleu_figure(
    clusters: NDArray[np.intp], pairs: Sequence[tuple[list[str], list[str]]]
) -> Figure:
    """BLEU is no ratio of counts, so its interval comes from drawing recordings again."""
    by_cluster: dict[int, list[NDArray[np.int64]]] = defaultdict(list)
    for cluster, pair in zip(clusters.tolist(), pairs, strict=True):
        by_cluster[cluster].append(bleu_counts(*pair))
    counts = [np.sum(own, 0) for own in by_cluster.values()]
    drawn = bootstrap(counts, lambda picks: {"": bleu(np.sum(picks, 0))})
    value, low, high = (round(number, 4) for number in drawn[""])
    is_spread = len(counts) >= _FEWEST_TO_DRAW
    return {"value": value, "low": low if is_spread else None, "high": high if is_spread else None}
