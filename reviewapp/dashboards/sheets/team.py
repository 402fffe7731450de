"""The work that was done, and what each scribe missed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db.models import Aggregate, TextField
from numpy.typing import NDArray

from detector.metrics.averages import mean_score, percentile
from detector.metrics.estimates import Tally, proportion, rate
from reviewapp.accounts.models import User
from reviewapp.dashboards import measures
from reviewapp.dashboards.columns import EVERY_GROUP
from reviewapp.dashboards.measures import Measure, count, counts_for, figures, placed, share
from reviewapp.dashboards.selection import Reviewed, Selection, Source
from reviewapp.dashboards.sums import FEW_CLUSTERS, add_up
from reviewapp.dashboards.tables import Column, Figure, Row, Sheet, Table

LEAST_AUDITS = 20  # of a scribe's work, before their misses become a rate
LEAST_SCORES = 5

_MINUTE_MS = 60_000
_RELEASES, _AUDITS = Source.RELEASES, Source.AUDITS


def _minutes(key: str, title: str, name: str) -> Measure:
    column = Column(key, title, opens="conversations")
    return Measure(column, _RELEASES, (name,), factor=1 / _MINUTE_MS)


_WORK = (
    measures.CONVERSATIONS,
    _minutes("minutes_reviewed", "Audio minutes reviewed", "audio_ms"),
    _minutes("minutes_heard", "Minutes heard", "heard_ms"),
    share("on_time", "On time", _RELEASES, "on_time", "due", "late"),
)
_MISSES = (
    count("caught_flagged", "Caught by a lead, flagged", _RELEASES, "caught_flagged"),
    count("caught_unflagged", "Caught by a lead, never flagged", _RELEASES, "caught_unflagged"),
    measures.AUDITS,
    count("left_flagged", "Found by audit, flagged", _AUDITS, "left_flagged"),
    count("left_unflagged", "Found by audit, never flagged", _AUDITS, "left_unflagged"),
    Measure(
        Column("left_per_hour", "Errors left per audio hour", opens="left"),
        _AUDITS,
        ("errors_left", "audio_ms"),
        rate,
        factor=60 * _MINUTE_MS,
        least_n=LEAST_AUDITS,
    ),
)
_TURNAROUNDS = {
    50: Column("turnaround_median", "Median turnaround", "s", opens="conversations"),
    90: Column("turnaround_90", "Nine in ten within", "s", opens="conversations"),
}
_SCORE = Column("quality_score", "Quality score", has_decimal=True, opens="scored")
_PASSED = Column("passed", "Passed", "%", opens="scored")


class _Listed(Aggregate):
    """Numbers with spaces between them, which arrive many times faster than a row for each."""

    function = "STRING_AGG"
    template = "%(function)s(CAST(%(expressions)s AS text), ' ')"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="GROUP_CONCAT", **context)


def scribes(selection: Selection) -> Sheet:
    """In the order of their names, never of a figure. Imported reviews are nobody's work."""
    found = add_up(selection, counts_for([*_WORK, *_MISSES]), "scribe", clusters=FEW_CLUSTERS)
    people = User.objects.filter(pk__in=found.keys).order_by("username")
    subjects: list[tuple[int | str, str, Sequence[int]]] = [
        (pk, name, [pk]) for pk, name in people.values_list("pk", "username")
    ]
    if len(subjects) > 1:
        subjects.append((EVERY_GROUP, "Everyone", [pk for *_, (pk,) in subjects]))
    releases = selection.facts(_RELEASES).exclude(scribe=None)
    waits = dict(releases.values_list("scribe").annotate(waits=_Listed("turnaround_s")))
    scored = selection.facts().filter(audit__isnull=False, scored=1).exclude(scribe=None)
    marks = scored.values_list("scribe", "cluster", "audit__quality_score", "audit__passed")
    scores = np.array(list(marks), float).reshape(-1, 4)
    work, misses = [], []
    for key, name, ids in subjects:
        sums = found.of(*ids)
        place = {"reviewed": Reviewed.HERE.value} if key == EVERY_GROUP else {"scribe": key}
        seconds = np.fromstring(" ".join(waits[pk] for pk in ids if pk in waits), int, sep=" ")
        turnaround = placed(_turnaround(seconds), place)
        work.append(Row(key, name, figures(_WORK, sums, **place) | turnaround))
        quality = placed(_quality(*scores[np.isin(scores[:, 0], ids), 1:].T), place)
        misses.append(Row(key, name, figures(_MISSES, sums, **place) | quality))
    return {"work": Table("Work done", "Scribe", work), "misses": Table("Misses", "Scribe", misses)}


def _turnaround(seconds: NDArray[np.int_]) -> dict[str, Figure]:
    return {
        column.key: Figure(column, percentile(seconds, rank), n=len(seconds))
        for rank, column in _TURNAROUNDS.items()
    }


def _quality(
    clusters: NDArray[np.float64], scores: NDArray[np.float64], passed: NDArray[np.float64]
) -> dict[str, Figure]:
    audits = Tally.of(np.ones_like(scores), clusters)
    estimates = {
        _SCORE: mean_score(scores, clusters),
        _PASSED: proportion(Tally.of(passed, clusters), audits),
    }
    return {
        column.key: Figure.of(column, estimate, least_n=LEAST_SCORES)
        for column, estimate in estimates.items()
    }
