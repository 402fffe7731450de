"""Earmark's estimator: the errors to expect of each word, and of a whole transcript."""

import json
from dataclasses import asdict, dataclass
from math import sqrt
from pathlib import Path

import numpy as np

from detector.entailment.card import SHIPPED_MODEL
from detector.entailment.pairing import Pairing
from detector.entailment.scores import Scores
from detector.entailment.table import Floats
from detector.errors import SetupError
from detector.quality.accuracy import Accuracy
from detector.quality.evidence import Counts, scored_counts, unscored_counts

_FILE = "estimator.json"
_FORMAT_VERSION = 1
_DIGITS = 4


@dataclass(frozen=True, slots=True)
class Estimate:
    errors: Floats  # to expect of each word
    accuracy: Accuracy


@dataclass(frozen=True, slots=True)
class Weights:
    """A segment's rate stops at 1 and a transcript's errors do not, so each has its weights."""

    segment: dict[str, float]
    whole: dict[str, float]
    # On the root of the error rate, the interval reaches sqrt(bias + noise / words) each way.
    bias: float = 0
    noise: float = 0

    def estimate(self, counts: Counts) -> Estimate:
        errors, said = self.expected(counts)
        words = max(1.0, float(said.sum()))
        root, reach = sqrt(errors.sum() / words), sqrt(self.bias + self.noise / words)
        value, low, high = (
            round(1 - min(1, max(0, end)) ** 2, _DIGITS)
            for end in (root, root + reach, root - reach)
        )
        return Estimate(_weighed(counts, self.segment), Accuracy(value, low, high, round(words)))

    def expected(self, counts: Counts) -> tuple[Floats, Floats]:
        """For each word, its share of the transcript's errors and of the words that were said."""
        errors, edits = _weighed(counts, self.whole), counts.edits
        believed = np.minimum(1, errors / np.maximum(1, edits.errors))
        return errors, edits.spoken + believed * (edits.missing - edits.surplus)


@dataclass(frozen=True, slots=True)
class Estimator:
    scored: Weights
    unscored: Weights

    def estimate(self, pairing: Pairing, scores: Scores | None) -> Estimate:
        """`scores` is None under a model that scores only segments."""
        if scores is None:
            return self.unscored.estimate(unscored_counts(pairing))
        return self.scored.estimate(scored_counts(pairing, scores))

    def save(self, folder: Path) -> None:
        fields = {"format_version": _FORMAT_VERSION} | asdict(self)
        (folder / _FILE).write_text(json.dumps(fields, indent=1) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Estimator":
        """Every head gives probabilities, so a model with no estimator uses the shipped one."""
        path = folder / _FILE if (folder / _FILE).exists() else SHIPPED_MODEL / _FILE
        fields = json.loads(path.read_text(encoding="utf-8"))
        if fields["format_version"] > _FORMAT_VERSION:
            raise SetupError(f"the model in {folder} needs a newer Earmark")
        return cls(Weights(**fields["scored"]), Weights(**fields["unscored"]))


def _weighed(counts: Counts, weights: dict[str, float]) -> Floats:
    total: Floats = np.sum([weight * counts.terms[name] for name, weight in weights.items()], 0)
    return total + counts.certain
