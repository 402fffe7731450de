"""The main figures, week by week."""

from datetime import date, timedelta

from django.utils.dateformat import format as format_date

from reviewapp.dashboards import measures
from reviewapp.dashboards.measures import counts_for, figures
from reviewapp.dashboards.selection import Selection
from reviewapp.dashboards.sums import FEW_CLUSTERS, add_up
from reviewapp.dashboards.tables import Row, Sheet, Table

_WEEK = timedelta(weeks=1)
_MEASURES = (
    measures.CONVERSATIONS,
    measures.CRITICAL_RELEASED,
    measures.CRITICAL_RATE,
    measures.WORD_ERROR_RATE,
    measures.DETECTOR_PRECISION,
    measures.DETECTOR_RECALL,
    measures.FLAG_RATE,
)


def trends(selection: Selection) -> Sheet:
    weeks = add_up(selection, counts_for(_MEASURES), "week", clusters=FEW_CLUSTERS)
    rows = []
    for monday in _every_week(weeks.keys):
        since = max(monday, selection.filters.get("since", monday))
        until = min(monday + timedelta(days=6), selection.filters.get("until", date.max))
        found = figures(_MEASURES, weeks.of(monday), since=since, until=until)
        rows.append(Row(monday.isoformat(), format_date(monday, "j M Y"), found))
    return {"weeks": Table("Week by week", "Week of", rows)}


def _every_week(mondays: list[date]) -> list[date]:
    """A week with no work keeps its place, so that a chart's time runs evenly."""
    if not mondays:
        return []
    first, last = min(mondays), max(mondays)
    return [first + number * _WEEK for number in range((last - first) // _WEEK + 1)]
