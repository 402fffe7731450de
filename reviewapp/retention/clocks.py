"""What is past its time, and what keeps some of that all the same."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta

from django.db import models, transaction
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.utils import timezone

from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.audits.models import Audit, Finding
from reviewapp.conversations.models.conversation import FLAGGED_AFTER_RELEASE, Conversation
from reviewapp.jobs.models import JobState
from reviewapp.learning.models import LabelSet
from reviewapp.retention.models import LegalHold, Part, Policy
from reviewapp.review.models.release import UNACKNOWLEDGED, Release

_ACTIVE = (JobState.QUEUED, JobState.RUNNING)
_EXAMPLES = 10
_NO_DELAY = ""


class Delay(models.TextChoices):
    LEGAL_HOLD = "legal_hold", "under a legal hold"
    UNFINISHED = "unfinished", "not finished"
    WAITING = "waiting", "waiting for an audit, an answer or a QA lead"
    IN_USE = "in_use", "in use by a check or a training run"
    SHARED = "shared", "sharing a recording with one that is kept"


@dataclass(frozen=True, slots=True)
class Kept:
    delay: Delay
    count: int
    conversations: list[int]  # the oldest few


@dataclass(frozen=True, slots=True)
class Outlook:
    part: Part
    days: int | None
    due: int
    conversations: list[int]  # the oldest few
    kept: list[Kept]


@transaction.atomic
def set_clocks(request: HttpRequest, **days: int | None) -> Policy:
    policy = Policy(Policy.locked(signed_in_admin(request).team_id).pk, **days)
    policy.save()
    log_access(request, Action.CONFIGURE, detail=f"retention in days: {policy}")
    return policy


def due(policy: Policy, part: Part) -> QuerySet[Conversation]:
    return _past_their_time(policy, part).filter(Q(delay=_NO_DELAY))


def outlook(policy: Policy) -> list[Outlook]:
    """What this policy, saved or not, would delete now."""
    return [_outlook(policy, part) for part in Part]


def _outlook(policy: Policy, part: Part) -> Outlook:
    ids = defaultdict[str, list[int]](list)
    for pk, delay in _past_their_time(policy, part).values_list("pk", models.F("delay")):
        ids[delay].append(pk)
    kept = [Kept(delay, len(ids[delay]), ids[delay][:_EXAMPLES]) for delay in Delay if ids[delay]]
    return Outlook(part, policy.days(part), len(ids[_NO_DELAY]), ids[_NO_DELAY][:_EXAMPLES], kept)


def _past_their_time(policy: Policy, part: Part) -> QuerySet[Conversation]:
    """Each has its `delay`. An unfinished one is as old as its upload, so that it is reported."""
    days = policy.days(part)
    cutoff = timezone.now() - timedelta(days=days or 0)
    having = Conversation.objects.filter(team_id=policy.team_id, **{part.expiry_field: None})
    delays = _delays(policy.team_id)
    if part == Part.AUDIO:
        others = having.filter(recording=OuterRef("recording")).exclude(pk=OuterRef("pk"))
        is_kept = ~Q(delay=_NO_DELAY) | Q(finished_at__gt=cutoff)
        delays = delays | {
            Delay.SHARED: Q(Exists(others.alias(delay=_first_of(delays)).filter(is_kept)))
        }
    old = having.alias(since=Coalesce("finished_at", "created_at")).filter(since__lte=cutoff)
    found = old.annotate(delay=_first_of(delays)).order_by("pk")
    return found if days else found.none()


def _delays(team_id: int) -> dict[Delay, Q]:
    own = {"conversation": OuterRef("pk")}
    holds = LegalHold.objects.filter(team_id=team_id)
    left_open = (
        Q(open_questions__gt=0)
        | FLAGGED_AFTER_RELEASE
        | Q(Exists(Audit.objects.unfinished().filter(**own)))
        | Q(Exists(Finding.objects.filter(audit__conversation=OuterRef("pk"), ruling="")))
    )
    return {
        Delay.LEGAL_HOLD: Q(Exists(holds.filter(conversation=None)) | Exists(holds.filter(**own))),
        Delay.UNFINISHED: Q(finished_at=None),
        Delay.WAITING: (Q(rejection="") & left_open)
        | Q(Exists(Release.objects.filter(UNACKNOWLEDGED, **own))),
        Delay.IN_USE: Q(check_job__state__in=_ACTIVE)
        | Q(count_request__job__state__in=_ACTIVE)
        | Q(Exists(LabelSet.objects.filter(runs__job__state__in=_ACTIVE, **own))),
    }


def _first_of(delays: dict[Delay, Q]) -> Case:
    whens = (When(condition, then=Value(delay.value)) for delay, condition in delays.items())
    return Case(*whens, default=Value(_NO_DELAY))
