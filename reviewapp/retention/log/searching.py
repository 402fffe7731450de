"""Finding lines of the access log, newest first. No search counts, or reads past its page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Coalesce

from reviewapp.accounts.models import AccessEvent, Action
from reviewapp.dashboards.selection import start_of

_CHUNK = 5000
_COLUMNS = (
    *("id", "at", "action", "user", "user__username", "conversation_id"),
    *("subject", "subject__username", "detail", "via", "address", "team"),
)


class Line(NamedTuple):
    id: int
    at: datetime
    action: str
    user_id: int | None
    user: str | None
    conversation: int | None
    subject_id: int | None
    subject: str | None
    detail: str
    via: str
    address: str | None
    team_id: int | None

    @property
    def action_label(self) -> str:
        return dict(Action.choices).get(self.action, self.action)


def lines_of(events: QuerySet[AccessEvent]) -> list[Line]:
    return [Line(*row) for row in events.values_list(*_COLUMNS)]


@dataclass(frozen=True, slots=True)
class Search:
    """Among a team's lines, and those of the site, which belong to no team."""

    team_id: int
    person: int | None = None  # who did it, or to whom it was done
    action: str | None = None
    conversation: int | None = None
    since: date | None = None
    until: date | None = None
    before: int | None = None  # the last line of the page before

    def page(self, size: int) -> tuple[list[Line], int | None]:
        """Also gives the next page's `before`, if there is one."""
        within = AccessEvent.objects.filter(self._period()).order_by("-at", "-id")
        found = {line for rows in self._scans(within) for line in lines_of(rows[: size + 1])}
        lines = sorted(found, key=lambda line: (line.at, line.id), reverse=True)
        return lines[:size], lines[size - 1].id if len(lines) > size else None

    def chunks(self) -> Iterator[list[Line]]:
        before = self.before
        while True:
            lines, before = replace(self, before=before).page(_CHUNK)
            yield lines
            if before is None:
                return

    def _period(self) -> Q:
        period = Q()
        if self.since:
            period &= Q(at__gte=start_of(self.since))
        end = start_of(self.until + timedelta(days=1)) if self.until else None
        last = AccessEvent.objects.filter(pk=self.before or 0).first()
        # One upper bound, since SQLite seeks by one and may choose the looser.
        if last and (end is None or last.at < end):
            return period & Q(at__lte=last.at) & ~Q(at=last.at, pk__gte=last.pk)
        return period & Q(at__lt=end) if end else period

    def _scans(self, events: QuerySet[AccessEvent]) -> list[QuerySet[AccessEvent]]:
        """Each walks one index backwards. An OR of them would have to be sorted."""
        action: dict[str, Any] = {"action": self.action} if self.action else {}
        if not (self.conversation or self.person):
            # PostgreSQL does not see that IS NULL leaves the rest of an index in order.
            events = events.order_by("-team_id", *(f"-{name}" for name in action), "-at", "-id")
            return [events.filter(team=team, **action) for team in (self.team_id, None)]
        # Inside an expression, a column cannot lure the planner to a less selective index.
        events = events.alias(owner=Coalesce("team_id", Value(self.team_id)))
        events = events.filter(owner=self.team_id)
        if not self.conversation:
            return [events.filter(**{role: self.person}, **action) for role in ("user", "subject")]
        events = events.filter(conversation_id=self.conversation).alias(
            actor=Coalesce("user_id", Value(0)), deed=Coalesce("action", Value(""))
        )
        asked = {"actor": self.person, "deed": self.action}
        return [events.filter(**{name: value for name, value in asked.items() if value})]
