"""What Earmark's estimator weighs: counts on each word, from the audio and the head's scores."""

from dataclasses import dataclass

import numpy as np

from detector.entailment.acoustic import HeardEvidence
from detector.entailment.pairing import Pairing
from detector.entailment.scores import Scores
from detector.entailment.table import Floats
from detector.quality.counts import Edits, count_edits

_DOUBTFUL_WORDS = 10  # the encoder never invents more in a row


@dataclass(frozen=True, slots=True)
class Counts:
    """Each term is a number of errors that a word may stand for."""

    edits: Edits  # against what the encoder heard
    terms: dict[str, Floats]

    @property
    def certain(self) -> Floats:
        """The rest of a long omission, which needs no weight."""
        return np.maximum(0, self.edits.missing - _DOUBTFUL_WORDS)


def scored_counts(pairing: Pairing, scores: Scores) -> Counts:
    """The head says how likely an error is, and the audio how many words it would cost."""
    edits = count_edits(pairing.comparison)
    wrong, gap = scores.wrong[:-1], scores.gap_before[:-1].copy()
    gap[-1:] = np.maximum(gap[-1:], scores.gap_before[-1])
    either, first_missing = np.minimum(1, wrong + gap), np.minimum(1, edits.missing)
    terms = {
        "wrong_and_disputed": wrong * edits.differing,
        "wrong_but_agreed": wrong * (edits.differing == 0),
        "first_missing": either * first_missing,
        "further_missing": either * _further_missing(edits),
        "unheard_gap": gap * (edits.missing == 0),
        "any_word": edits.spoken,
    }
    return Counts(edits, terms)


def unscored_counts(pairing: Pairing) -> Counts:
    """For a model that scores no words: the encoder's own sureness stands in for the head."""
    edits, doubt = count_edits(pairing.comparison), np.exp(HeardEvidence(pairing).doubt)
    sureness = np.zeros(len(edits.spoken), np.float32)
    for dispute in pairing.disputes:
        around = doubt[max(0, dispute.heard_first - 1) : dispute.heard_stop + 1]
        first = min(dispute.first, len(sureness) - 1)
        sureness[first : dispute.stop + 1] = (1 - around.mean()) ** 2 if len(around) else 1
    first_missing = np.minimum(1, edits.missing)
    kinds = {
        "replaced": edits.differing - edits.surplus,
        "surplus": edits.surplus,
        "first_missing": first_missing,
        "further_missing": _further_missing(edits),
    }
    surely = {f"surely_{name}": sureness * count for name, count in kinds.items()}
    return Counts(edits, kinds | surely | {"any_word": edits.spoken})


def _further_missing(edits: Edits) -> Floats:
    further: Floats = edits.missing.clip(1, _DOUBTFUL_WORDS) - 1
    return further
