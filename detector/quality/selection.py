"""Chooses the automatic transcripts that are clean enough to learn from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import accumulate, groupby, takewhile
from pathlib import Path
from statistics import fmean

import numpy as np

from detector.quality.counts import error_rate
from detector.transcripts.values import Word

MS_AN_HOUR = 3_600_000


class Rule(StrEnum):
    CM1 = "cm1"  # runs of words, by the engine's confidence in each
    CM2 = "cm2"  # utterances, by their mean confidence
    QE1 = "qe1"  # utterances, by the published estimator
    QE2 = "qe2"  # the same, with confidence as one more feature
    EARMARK = "earmark"  # utterances, by `predicted_error_rate`


# The most risk that each rule keeps. The first four are the published limits.
LIMITS = {Rule.CM1: 0.1, Rule.CM2: 0.1, Rule.QE1: 0.3, Rule.QE2: 0.3, Rule.EARMARK: 0.1}


@dataclass(frozen=True, slots=True)
class Utterance:
    source: str  # the id of its transcript
    audio: Path
    first: int  # the place of its first word in that transcript
    words: tuple[Word, ...]  # timed
    rates: Mapping[Rule, float] = field(default_factory=dict)  # as each estimator predicts
    # With a reference: for each word, the errors that count against it and the words really said.
    truth: tuple[tuple[float, float], ...] | None = None

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def start_ms(self) -> int:
        return self.words[0].start_ms or 0

    @property
    def end_ms(self) -> int:
        return self.words[-1].end_ms or 0

    @property
    def mean_confidence(self) -> float | None:
        return fmean(known) if (known := self._confidences()) else None

    @property
    def true_rate(self) -> float | None:
        """What `predicted_error_rate` predicts."""
        return error_rate(np.array(self.truth, np.float32)[:, 0]) if self.truth else None

    def risk(self, rule: Rule) -> float | None:
        """From 0 to 1, or None if the rule has nothing to go on."""
        if rule not in (Rule.CM1, Rule.CM2):
            return self.rates.get(rule)
        sure = min(self._confidences(), default=None) if rule == Rule.CM1 else self.mean_confidence
        return None if sure is None else round(1 - sure, 9)

    def _confidences(self) -> list[float]:
        return [word.confidence for word in self.words if word.confidence is not None]


def select(
    utterances: Iterable[Utterance],
    rule: Rule,
    *,
    limit: float | None = None,
    hours: float | None = None,
) -> list[Utterance]:
    """Safest first: all within the limit or, given only `hours`, the safest that fill them."""
    if limit is None:
        limit = LIMITS[rule] if hours is None or rule == Rule.CM1 else 1
    if rule == Rule.CM1:
        utterances = [run for whole in utterances for run in _confident_runs(whole, limit)]
    risks = ((utterance.risk(rule), utterance) for utterance in utterances)
    allowed = [(risk, its) for risk, its in risks if risk is not None and risk <= limit]
    kept = list(_once_each(its for _, its in sorted(allowed, key=lambda pair: pair[0])))
    if hours is None:
        return kept
    totals = accumulate(utterance.end_ms - utterance.start_ms for utterance in kept)
    return kept[: len(list(takewhile(lambda total: total <= hours * MS_AN_HOUR, totals)))]


def hours_of(utterances: Iterable[Utterance]) -> float:
    return sum(utterance.end_ms - utterance.start_ms for utterance in utterances) / MS_AN_HOUR


def true_error_rate(utterances: Sequence[Utterance]) -> float | None:
    """The word error rate of those that have a reference."""
    counts = [pair for utterance in utterances for pair in utterance.truth or ()]
    said = sum(said for _, said in counts)
    return sum(errors for errors, _ in counts) / said if said else None


def _confident_runs(utterance: Utterance, limit: float) -> Iterator[Utterance]:
    words, truth = utterance.words, utterance.truth
    are_sure = [w.confidence is not None and round(1 - w.confidence, 9) <= limit for w in words]
    first = 0
    for is_sure, run in groupby(are_sure):
        rows = slice(first, first + len(list(run)))
        if is_sure:
            at, known = utterance.first + first, truth and truth[rows]
            yield replace(utterance, first=at, words=words[rows], rates={}, truth=known)
        first = rows.stop


def _once_each(utterances: Iterable[Utterance]) -> Iterator[Utterance]:
    """Where several transcripts cover the same speech, the first to claim it keeps it."""
    owners: dict[tuple[Path, int], str] = {}
    for utterance in utterances:
        tenths = range(round(utterance.start_ms / 100), round(utterance.end_ms / 100))
        keys = [(utterance.audio, tenth) for tenth in tenths]
        if keys and all(owners.get(key, utterance.source) == utterance.source for key in keys):
            owners |= dict.fromkeys(keys, utterance.source)
            yield utterance
