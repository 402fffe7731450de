"""Each figure: which counts it is made of, where those may come from, and its estimator."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from detector.metrics.estimates import Estimate, f1, proportion, rate
from reviewapp.dashboards.columns import EVERY_GROUP, FACTS, in_group
from reviewapp.dashboards.selection import Source
from reviewapp.dashboards.sums import Sums
from reviewapp.dashboards.tables import Column, Figure

Estimator = Callable[..., Estimate | None]

_NOT_COUNTABLE = ("consultations", "audio_ms")  # as an n, these give way to the number of facts


@dataclass(frozen=True, slots=True)
class Measure:
    column: Column
    source: Source
    inputs: tuple[str, ...]  # the estimator's arguments, each a count or several joined by "+"
    estimator: Estimator | None = None  # without one, the figure is a plain count
    factor: float = 1
    least_n: int = 0

    def in_group(self, group: str) -> "Measure":
        def renamed(total: str) -> str:
            return "+".join(in_group(name, group) for name in total.split("+"))

        return replace(self, inputs=tuple(map(renamed, self.inputs)))

    def figure(self, sums: Sums) -> Figure:
        tallies = [sums.tally(self.source, total.split("+")) for total in self.inputs]
        if self.estimator is None:
            if self.inputs != (FACTS,) and not sums.has(self.source):
                return Figure(self.column, None)  # nobody looked, which is not the same as none
            seen = tallies[0].n
            return Figure(self.column, seen if self.factor == 1 else seen * self.factor)
        estimate = self.estimator(*tallies)
        if estimate and self.inputs[-1] in _NOT_COUNTABLE:
            estimate = replace(estimate, n=sums.tally(self.source, [FACTS]).n)
        scaled = estimate and estimate.times(self.factor)
        return Figure.of(self.column, scaled, sums.rests_on_audits(self.source), self.least_n)


def counts_for(measures: Iterable[Measure]) -> Iterator[tuple[Source, str]]:
    for measure in measures:
        for name in "+".join(measure.inputs).split("+"):
            yield measure.source, name
        if measure.inputs[-1] in _NOT_COUNTABLE:
            yield measure.source, FACTS


def figures(measures: Iterable[Measure], sums: Sums, **place: Any) -> dict[str, Figure]:
    return placed({measure.column.key: measure.figure(sums) for measure in measures}, place)


def placed(found: Mapping[str, Figure], place: Mapping[str, Any]) -> dict[str, Figure]:
    place = {name: value for name, value in place.items() if value != EVERY_GROUP}
    return {key: replace(figure, place=place) for key, figure in found.items()}


def count(key: str, title: str, source: Source, name: str, opens: str = "") -> Measure:
    return Measure(Column(key, title, opens=opens or key), source, (name,))


def share(key: str, title: str, source: Source, part: str, whole: str, opens: str) -> Measure:
    return Measure(Column(key, title, "%", True, opens), source, (part, whole), proportion)


def _harmonic(key: str, title: str, *inputs: str, opens: str) -> Measure:
    return Measure(Column(key, title, "%", True, opens), Source.KNOWN, inputs, f1)


def _per_100(key: str, title: str, source: Source, name: str, opens: str) -> Measure:
    column = Column(f"{key}_per_100", title, opens=opens)
    return Measure(column, source, (name, "consultations"), rate, factor=100)


_KNOWN, _RELEASES, _AUDITS = Source.KNOWN, Source.RELEASES, Source.AUDITS
_WRITTEN = "term_hits+false_terms"

CONVERSATIONS = count("conversations", "Conversations", _RELEASES, FACTS)
AUDITS = count("audits", "Audits", _AUDITS, FACTS)
MENTIONS = count("mentions", "Mentions", _KNOWN, "mentions")
ERRORS = count("errors", "Errors", _KNOWN, "errors")
CORRECTIONS = count("corrections", "Corrected in review", _RELEASES, "errors")
CRITICAL_AMENDMENTS = count(
    "critical_amendments", "Critical amendments", _RELEASES, "critical_amendments"
)

ERROR_RATE = _per_100("errors", "Errors per 100 consultations", _KNOWN, "errors", "errors")
CRITICAL_RATE = _per_100(
    "critical", "Critical errors made per 100 consultations", _KNOWN, "critical_errors", "critical"
)
LEFT_RATE = _per_100("left", "Errors left per 100 consultations", _AUDITS, "errors_left", "left")
CRITICAL_RELEASED = _per_100(
    "critical_released",
    "Critical errors released per 100 consultations",
    _AUDITS,
    "critical_left",
    "critical_left",
)
WORD_ERROR_RATE = Measure(
    Column("word_error_rate", "Word error rate", "%", True, "errors"),
    _KNOWN,
    ("wrong_words", "words"),
    rate,
)

ENGINE = (
    share("engine_precision", "Term precision", _KNOWN, "term_hits", _WRITTEN, "false_terms"),
    share("engine_recall", "Term recall", _KNOWN, "term_hits", "mentions", "missed_terms"),
    _harmonic(
        "engine_f1", "Term F1", "term_hits", _WRITTEN, "term_hits", "mentions", opens="mentions"
    ),
)
DETECTOR_PRECISION = share(
    "detector_precision", "Detector precision", _KNOWN, "right_flags", "flags", "false_flags"
)
DETECTOR_RECALL = share(
    "detector_recall", "Detector recall", _KNOWN, "errors_found", "errors", "unflagged"
)
DETECTOR_F1 = _harmonic(
    "detector_f1", "Detector F1", "right_flags", "flags", "errors_found", "errors", opens="flags"
)
DETECTOR = (DETECTOR_PRECISION, DETECTOR_RECALL, DETECTOR_F1)
CRITICAL_RECALL = share(
    "critical_recall",
    "Recall of critical errors",
    _KNOWN,
    "critical_found",
    "critical_errors",
    "critical_unflagged",
)
CLASSIFICATION_ERROR = share(
    "classification_error",
    "Classification error",
    _KNOWN,
    "missed_segments+false_alarms",
    "segments",
    "misjudged_segments",
)
WRONG_SEGMENTS = share(
    "wrong_segments",
    "Segments with an error",
    _KNOWN,
    "wrong_segments",
    "segments",
    "wrong_segments",
)

# These two need no truth beyond the flags themselves, so every release counts.
FLAG_RATE = Measure(
    Column("flag_rate", "Flags per 1,000 words", has_decimal=True, opens="raised_flags"),
    _RELEASES,
    ("flags", "words"),
    rate,
    factor=1000,
)
FLAGS_UPHELD = share(
    "flags_upheld", "Precision in review", _RELEASES, "right_flags", "heard_flags", "kept_flags"
)
