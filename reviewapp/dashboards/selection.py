"""Which facts a figure speaks of: one team's, narrowed by the filters in the address."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from enum import Enum, auto
from typing import Any

from django.db import models
from django.db.models import Q, QuerySet
from django.utils import timezone

from reviewapp.conversations.models.conversation import Conversation, ConversationQuerySet
from reviewapp.dashboards.models import AUDITS, REVIEWS, Detail, Fact, Label, Mishearing, Stratum

BY_ID = (*Detail.values, "scribe", "model")
FILTERED_FIELDS = ("team", "released_at", *BY_ID)
FILTERS = ("since", "until", *BY_ID, "reviewed", "evidence")


class Reviewed(models.TextChoices):
    HERE = "here"
    ELSEWHERE = "elsewhere", "Elsewhere, and imported"


class Evidence(models.TextChoices):
    FULL = "full", "Reviews heard in full"
    AUDITS = "audits", "Audits"


class Source(Enum):
    """What a figure may be counted in, since flags decide what a scribe hears."""

    RELEASES = auto()  # all of them: good for workload and corrections, not for error rates
    KNOWN = auto()  # audio whose true words are known: heard in full, or else audited
    FULL_REVIEWS = auto()
    AUDITS = auto()  # the only independent check of a released text


@dataclass(frozen=True, slots=True)
class Selection:
    team_id: int
    filters: Mapping[str, Any] = field(default_factory=dict)

    def narrowed(self, **filters: Any) -> "Selection":
        """A filter that is given as None is dropped."""
        merged = {**self.filters, **filters}
        return Selection(self.team_id, {k: v for k, v in merged.items() if v is not None})

    def strata(self, source: Source) -> tuple[Stratum, ...]:
        match source, self.filters.get("evidence"):
            case Source.RELEASES, _:
                return REVIEWS
            case (Source.FULL_REVIEWS, _) | (Source.KNOWN, Evidence.FULL):
                return (Stratum.HEARD_IN_FULL,)
            case (Source.AUDITS, _) | (Source.KNOWN, Evidence.AUDITS):
                return AUDITS
        return Stratum.HEARD_IN_FULL, Stratum.AUDIT

    def condition(self, prefix: str = "") -> Q:
        """The filters, for facts or, with a prefix, for rows that point at one."""
        lookups = {name: self.filters[name] for name in BY_ID if name in self.filters}
        if reviewed := self.filters.get("reviewed"):
            lookups["scribe__isnull"] = reviewed == Reviewed.ELSEWHERE
        if since := self.filters.get("since"):
            lookups["released_at__gte"] = start_of(since)
        if until := self.filters.get("until"):
            lookups["released_at__lt"] = start_of(until + timedelta(days=1))
        return Q(**{prefix + name: value for name, value in lookups.items()})

    def facts(self, source: Source | None = None) -> QuerySet[Fact]:
        facts = Fact.objects.filter(self.condition(), team_id=self.team_id)
        if source is None:
            return facts
        facts = facts.filter(stratum__in=self.strata(source))
        if source == Source.AUDITS:
            facts = facts.filter(audit__isnull=False)  # so the index skips the releases
        has_audits = source in (Source.KNOWN, Source.AUDITS)
        return facts.filter(weighs_something()) if has_audits else facts

    def conversations(self) -> ConversationQuerySet:
        """Released or not, so only the filters on their details apply."""
        rows = Conversation.objects.filter(team_id=self.team_id)
        for detail in Detail.values:
            if pk := self.filters.get(detail):
                label = Label.objects.filter(team_id=self.team_id, detail=detail, pk=pk).first()
                names = rows.order_by().values_list(detail, flat=True).distinct() if label else []
                spellings = [name for name in names if label and Label.key_of(name) == label.key]
                rows = rows.filter(**{f"{detail}__in": spellings})
        return rows

    def expired(self) -> ConversationQuerySet:
        return Conversation.objects.filter(team_id=self.team_id, text_expired_at__isnull=False)

    def mishearings(self) -> QuerySet[Mishearing]:
        return Mishearing.objects.filter(self.condition(), team=self.team_id)


def weighs_something(prefix: str = "") -> Q:
    """An audit's weight is 0 once a whole audit of its conversation stands for it."""
    return Q(**{f"{prefix}audit": None}) | Q(**{f"{prefix}audit__weight__gt": 0})


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())
