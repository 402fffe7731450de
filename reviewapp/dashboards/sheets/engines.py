"""Engines side by side."""

from collections.abc import Sequence
from dataclasses import replace

from reviewapp.dashboards import measures
from reviewapp.dashboards.columns import EVERY_GROUP, GROUP_NAMES
from reviewapp.dashboards.measures import Measure, counts_for, figures
from reviewapp.dashboards.models import Detail, Label
from reviewapp.dashboards.selection import Selection
from reviewapp.dashboards.sums import Breakdown, add_up
from reviewapp.dashboards.tables import Figure, Row, Sheet, Table

_MEASURES = (
    measures.CONVERSATIONS,
    measures.WORD_ERROR_RATE,
    measures.CRITICAL_RATE,
    *measures.ENGINE,
    measures.DETECTOR_PRECISION,
    measures.DETECTOR_RECALL,
    measures.CRITICAL_RELEASED,
)


def _error_rate_in(group: str) -> Measure:
    measure = measures.ERROR_RATE.in_group(group)
    return replace(measure, column=replace(measure.column, key=group, title=GROUP_NAMES[group]))


_BY_GROUP: Sequence[Measure] = [_error_rate_in(key) for key in GROUP_NAMES if key != EVERY_GROUP]
ENGINE_COUNTS = tuple(counts_for([*_MEASURES, *_BY_GROUP]))


def engines(selection: Selection, found: Breakdown | None = None) -> Sheet:
    found = found or add_up(selection, ENGINE_COUNTS, "engine")
    overall, by_group = [], []
    for label in Label.objects.filter(team_id=selection.team_id, detail=Detail.ENGINE):
        if label.pk in found.rows:
            sums = found.of(label.pk)
            overall.append(Row(label.pk, label.title, figures(_MEASURES, sums, engine=label.pk)))
            rates: dict[str, Figure] = {}
            for measure in _BY_GROUP:
                rates |= figures([measure], sums, engine=label.pk, group=measure.column.key)
            by_group.append(Row(label.pk, label.title, rates))
    return {
        "engines": Table("Engines compared", "Engine", overall),
        "engine_groups": Table("Errors per 100 consultations, by group", "Engine", by_group),
    }
