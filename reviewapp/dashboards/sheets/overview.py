"""What gets into the record, and each semantic group's errors."""

from itertools import chain

from django.db.models import Count, Q

from reviewapp.audits.coverage import covered
from reviewapp.dashboards import measures
from reviewapp.dashboards.columns import EVERY_GROUP, GROUP_NAMES
from reviewapp.dashboards.measures import counts_for, figures
from reviewapp.dashboards.models import Stratum
from reviewapp.dashboards.selection import Selection, Source
from reviewapp.dashboards.sums import Breakdown, add_up
from reviewapp.dashboards.tables import Column, Figure, Row, Sheet, Table

_HEADLINE = (
    measures.CRITICAL_RELEASED,
    measures.CRITICAL_AMENDMENTS,
    measures.CRITICAL_RATE,
    measures.WORD_ERROR_RATE,
    measures.CRITICAL_RECALL,
)
_OF_A_GROUP = (
    measures.MENTIONS,
    measures.ERRORS,
    measures.ERROR_RATE,
    *measures.ENGINE,
    *measures.DETECTOR,
    measures.CORRECTIONS,
    measures.LEFT_RATE,
)
_BY_GROUP = {key: [measure.in_group(key) for measure in _OF_A_GROUP] for key in GROUP_NAMES}
OVERVIEW_COUNTS = tuple(counts_for(chain(_HEADLINE, *_BY_GROUP.values())))
_EVIDENCE = (
    Column("conversations", "Released conversations", opens="conversations"),
    Column("heard_in_full", "Heard in full", opens="heard_in_full"),
    Column("audits", "Audits", opens="audits"),
    Column("audit_covered", "Conversations that audits were drawn from"),
    Column("known", "Conversations heard in full or drawn from"),
)


def overview(selection: Selection, found: Breakdown | None = None) -> Sheet:
    sums = (found or add_up(selection, OVERVIEW_COUNTS)).whole()
    groups = [
        Row(key, GROUP_NAMES[key], figures(row, sums, group=key)) for key, row in _BY_GROUP.items()
    ]
    return {
        "headline": Table("Headline", "", [Row(EVERY_GROUP, "All", figures(_HEADLINE, sums))]),
        "groups": Table("Errors by semantic group", "Group", groups),
    }


def evidence(selection: Selection) -> Table:
    """How much the figures rest on, and how many conversations they speak for."""
    is_full, is_covered = (
        Q(stratum=Stratum.HEARD_IN_FULL),
        covered(selection.team_id, "released_at"),
    )
    counts = selection.facts(Source.RELEASES).aggregate(
        conversations=Count("*"),
        heard_in_full=Count("stratum", filter=is_full),
        audit_covered=Count("stratum", filter=is_covered),
        known=Count("stratum", filter=is_covered | is_full),
    )
    counts["audits"] = selection.facts(Source.AUDITS).count()
    found = {column.key: Figure(column, counts[column.key]) for column in _EVIDENCE}
    return Table("Evidence", "", [Row(EVERY_GROUP, "All", found)])
