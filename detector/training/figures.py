"""What held-out scores say of a model: the figures and calibration that go on its card."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize

from detector.checking.findings import find
from detector.entailment.scores import Scores, hazard
from detector.labels.reference import label_words
from detector.metrics.ranking import average_precision
from detector.training.examples import Example
from detector.training.trial import Trial, flag_outcomes

Scored = Sequence[tuple[Example, Scores]]


def word_figures(scored: Scored) -> dict[str, Any]:
    labels = [label_words(example.mistakes, len(scores.wrong) - 1) for example, scores in scored]
    figures: dict[str, Any] = {"words": sum(len(label.wrong) - 1 for label in labels)}
    for target in ("wrong", "gap_before", "medical"):
        truth = np.concatenate([getattr(label, target) for label in labels])
        chances = np.concatenate([getattr(scores, target) for _, scores in scored])
        figures[f"{target}_average_precision"] = round(average_precision(truth, chances), 3)
    return figures


def flag_figures(
    scored: Scored, thresholds: Mapping[str, float], weights: Mapping[str, float]
) -> dict[str, Any]:
    trial = Trial()
    for example, scores in scored:
        found = find(example.evidence, scores, thresholds, weights)
        flags = [((finding.first, finding.stop), None) for finding in found]
        words, lexicon = example.evidence.pairing.words, example.evidence.finder.lexicon
        outcomes = flag_outcomes(flags, example.mistakes, words, lexicon)
        trial.add_outcomes(0, np.ones(len(words) + 1), outcomes)
    return trial.flag_figures()


def fit_segment_calibration(scored: Scored) -> dict[str, list[float]]:
    """Errors come in runs, so a segment's chance is less than its words' chances would make it."""
    cases: dict[str, list[tuple[float, np.bool_]]] = {"error": [], "medical": []}
    for example, scores in scored:
        labels = label_words(example.mistakes, len(example.evidence.pairing.words))
        is_error, chances = labels.wrong | labels.gap_before, scores.wrong + scores.gap_before
        for rows in example.segment_rows():
            cases["error"].append((hazard(chances[rows]), is_error[rows].any()))
            cases["medical"].append((hazard(scores.medical[rows]), labels.medical[rows].any()))
    return {name: _fit_line(*np.array(found).T) for name, found in cases.items()}


def _fit_line(log_hazards: np.ndarray, truth: np.ndarray) -> list[float]:
    def loss(line: np.ndarray) -> float:
        hazards = np.exp(line[0] * log_hazards + line[1]) + 1e-9
        return float(np.where(truth, -np.log(-np.expm1(-hazards)), hazards).mean())

    best: list[float] = minimize(loss, [1.0, 0.0]).x.round(3).tolist()
    return best
