"""Fits Earmark's estimator, on scores from heads that never met the speech."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import least_squares, minimize, nnls

from detector.entailment.pairing import Pairing
from detector.entailment.scores import Scores
from detector.quality.counts import Edits
from detector.quality.estimator import Estimator, Weights
from detector.quality.evidence import Counts, scored_counts, unscored_counts

_COVERAGE = 0.97  # of the fitted transcripts, which gives about 95% of others
_STRETCH_WORDS = (30, 100, 300, None)  # None is the whole; the others stand for short dictations
_FITTED_WORDS = 300
_LEAST_EXPECTED = 0.001  # errors a word: no transcript is certainly right
_DIGITS = 6


@dataclass(frozen=True, slots=True)
class Case:
    """A transcript whose errors are known."""

    pairing: Pairing
    scores: Scores
    truth: Edits  # against the reference
    starts: Sequence[int]  # the first word of each segment


def fit_estimator(cases: Sequence[Case]) -> Estimator:
    cases = [case for case in cases if case.pairing.words]
    return Estimator(
        _fit([scored_counts(case.pairing, case.scores) for case in cases], cases),
        _fit([unscored_counts(case.pairing) for case in cases], cases),
    )


def _fit(counts: Sequence[Counts], cases: Sequence[Case]) -> Weights:
    names = list(counts[0].terms)
    # A row for each word: its terms, its certain errors, its true ones, and 1 to count it by.
    tables = [
        np.column_stack(
            [*its.terms.values(), its.certain, case.truth.errors, np.ones_like(its.certain)]
        )
        for its, case in zip(counts, cases, strict=True)
    ]

    def named(weights: np.ndarray) -> dict[str, float]:
        found = dict(zip(names, weights.round(_DIGITS).tolist(), strict=True))
        return found | {"any_word": max(found["any_word"], _LEAST_EXPECTED)}

    segments = [np.add.reduceat(t, case.starts) for t, case in zip(tables, cases, strict=True)]
    stretches = [_stretches(table, _FITTED_WORDS) for table in tables]
    weights = Weights(
        named(_fit_rates(np.concatenate(segments))), named(_fit_errors(np.concatenate(stretches)))
    )
    return _with_interval(weights, counts, cases)


def _fit_rates(sums: np.ndarray) -> np.ndarray:
    terms, (certain, errors, words) = sums[:, :-3], sums[:, -3:].T

    def misses(weights: np.ndarray) -> np.ndarray:
        expected = np.minimum(words, terms @ weights + certain)
        weighed: np.ndarray = (expected - np.minimum(words, errors)) / np.sqrt(words)
        return weighed

    best: np.ndarray = least_squares(misses, np.full(terms.shape[1], 0.3), bounds=(0, np.inf)).x
    return best


def _fit_errors(sums: np.ndarray) -> np.ndarray:
    """A count's variance grows with its mean, so each stretch is weighed by a first estimate."""
    terms, errors = sums[:, :-3], sums[:, -2] - sums[:, -3]
    spread = np.sqrt(1 + terms @ nnls(terms, errors)[0])
    best: np.ndarray = nnls(terms / spread[:, None], errors / spread)[0]
    return best


def _with_interval(weights: Weights, counts: Sequence[Counts], cases: Sequence[Case]) -> Weights:
    """A quantile regression of the squared miss on one over the length."""
    tables = [
        np.column_stack([*weights.expected(its), case.truth.errors, case.truth.said])
        for its, case in zip(counts, cases, strict=True)
    ]
    sums = np.concatenate([_stretches(t, size) for t in tables for size in _STRETCH_WORDS])
    expected, words, errors, said = sums.T
    words, said = np.maximum(1, words), np.maximum(1, said)
    misses = np.abs(np.sqrt(expected / words).clip(max=1) - np.sqrt(errors / said).clip(max=1))

    def loss(logs: np.ndarray) -> float:
        beyond = misses - np.sqrt(np.exp(logs[0]) + np.exp(logs[1]) / words)
        return float(np.average(beyond * (_COVERAGE - (beyond < 0)), weights=words))

    logs = minimize(loss, [-6, -1], method="Nelder-Mead").x
    bias, noise = np.exp(logs).round(_DIGITS).tolist()
    return replace(weights, bias=bias, noise=noise)


def _stretches(table: np.ndarray, words: int | None) -> np.ndarray:
    """The sums of equal stretches of at least so many words."""
    count = max(1, len(table) // (words or len(table)))
    return np.add.reduceat(table, np.arange(count) * len(table) // count)
