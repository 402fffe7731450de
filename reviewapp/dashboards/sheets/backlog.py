"""The work that is not finished, as it is now."""

from datetime import timedelta

from django.db import models
from django.db.models import Count, F, Q
from django.utils import timezone

from reviewapp.conversations.models.conversation import (
    UNFINISHED,
    ConversationQuerySet,
    ReviewState,
)
from reviewapp.dashboards.columns import EVERY_GROUP
from reviewapp.dashboards.selection import Selection
from reviewapp.dashboards.tables import Column, Figure, Row, Table
from reviewapp.review.models import Hold

SOON_HOURS = 4


class Backlog(models.TextChoices):
    WAITING = "waiting", "Unfinished"
    OVERDUE = "overdue"
    DUE_SOON = "due_soon", f"Due within {SOON_HOURS} hours"
    HELD = "held", "Held for QA"


def backlog(selection: Selection) -> Table:
    counts = _unfinished(selection).aggregate(
        **{part.value: Count("pk", filter=_condition(part)) for part in Backlog}
    )
    found = {
        part.value: Figure(Column(part.value, str(part.label)), counts[part]) for part in Backlog
    }
    return Table("Backlog", "", [Row(EVERY_GROUP, "Now", found)])


def soonest_due(selection: Selection, part: Backlog) -> ConversationQuerySet:
    rows = _unfinished(selection).filter(_condition(part)).with_status()
    return rows.order_by(F("due_at").asc(nulls_last=True), "-risk", "id")


def _condition(part: Backlog) -> Q:
    now = timezone.now()
    return {
        Backlog.WAITING: UNFINISHED,
        Backlog.OVERDUE: Q(due_at__lt=now),
        Backlog.DUE_SOON: Q(due_at__range=(now, now + timedelta(hours=SOON_HOURS))),
        Backlog.HELD: Q(review_state=ReviewState.HELD),
    }[part]


def _unfinished(selection: Selection) -> ConversationQuerySet:
    """The other filters speak of a release, which these have yet to get."""
    rows = selection.conversations().filter(UNFINISHED)
    if scribe := selection.filters.get("scribe"):
        handed_in = Hold.objects.filter(scribe=scribe, ending="").values("conversation")
        rows = rows.filter(Q(assigned_to=scribe) | Q(claimed_by=scribe) | Q(pk__in=handed_in))
    return rows
