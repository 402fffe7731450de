"""The jobs that wait, run or have failed: a team's, or the whole site's."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import BigIntegerField, Count, Exists, Min, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.utils import timezone

from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.checks.models import RecheckRequest
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.dashboards.models import CountRequest
from reviewapp.jobs.models import QUEUE_OF_KIND, Job, JobKind, JobState, Queue
from reviewapp.jobs.presence import present
from reviewapp.jobs.queueing import retry_if_failed
from reviewapp.learning.models import Run
from reviewapp.learning.runs import start_run
from reviewapp.webhooks.models import Delivery

OPEN_STATES = (JobState.FAILED, JobState.RUNNING, JobState.QUEUED)

# What points at a job, and the paths from there to the job, its team and its conversation.
_OWNERS = (
    (Conversation, "check_job", "team", "pk"),
    (Conversation, "recording__prepare_job", "team", "pk"),
    (RecheckRequest, "job", "conversation__team", "conversation"),
    (CountRequest, "job", "conversation__team", "conversation"),
    (Delivery, "job", "webhook__team", "conversation"),
    (Run, "job", "team", None),
)


@dataclass
class QueueState:
    name: Queue
    workers: int
    waiting: int = 0  # due now
    postponed: int = 0  # until their next try
    running: int = 0
    failed: int = 0
    waiting_since: datetime | None = None

    @property
    def oldest_wait_seconds(self) -> float:
        return (timezone.now() - self.waiting_since).total_seconds() if self.waiting_since else 0


def open_jobs(team_id: int | None) -> QuerySet[Job]:
    """A run that was cancelled, or that a later one has followed, is no failure to act on."""
    later = Run.objects.filter(team=OuterRef("team"), pk__gt=OuterRef("pk"))
    settled = Run.objects.filter(Exists(later) | Q(cancelled_at__isnull=False), job=OuterRef("pk"))
    return _jobs_of(team_id).filter(~Exists(settled), state__in=OPEN_STATES)


def listed_jobs(team_id: int, state: str | None = None) -> QuerySet[Job]:
    """Oldest first, each with its `conversation_id`."""
    jobs = open_jobs(team_id).filter(state__in=[state] if state else OPEN_STATES)
    return _with_conversations(jobs).order_by("pk")


def queue_states(team_id: int | None) -> list[QueueState]:
    alive = list(present().values_list("queue", flat=True))
    states = {queue: QueueState(queue, alive.count(queue)) for queue in Queue}
    is_queued, is_due = Q(state=JobState.QUEUED), Q(not_before__lte=timezone.now())
    by_kind = open_jobs(team_id).values("kind")
    for counts in by_kind.annotate(
        waiting=Count("pk", filter=is_queued & is_due),
        postponed=Count("pk", filter=is_queued & ~is_due),
        running=Count("pk", filter=Q(state=JobState.RUNNING)),
        failed=Count("pk", filter=Q(state=JobState.FAILED)),
        since=Min("not_before", filter=is_queued & is_due),
    ):
        state = states[QUEUE_OF_KIND[counts["kind"]]]
        state.waiting += counts["waiting"]
        state.postponed += counts["postponed"]
        state.running += counts["running"]
        state.failed += counts["failed"]
        times = filter(None, [state.waiting_since, counts["since"]])
        state.waiting_since = min(times, default=None)
    return list(states.values())


def retry(request: HttpRequest, pk: int) -> Job:
    """Returns the job that now waits. For training it is a new run's, since a run is a record."""
    admin = signed_in_admin(request)
    jobs = _with_conversations(_jobs_of(admin.team_id))
    job = jobs.get(pk=pk)
    if not open_jobs(None).filter(pk=pk, state=JobState.FAILED).exists():
        raise ConflictError("not_failed", "This job has not failed, or has been retried.")
    if job.kind == JobKind.TRAIN:
        run = Run.objects.get(job=job)
        pk = start_run(run.team_id, run.kind, admin, run.seed).job_id
    else:
        retry_if_failed(job)
    log_access(request, Action.RETRY_JOB, getattr(job, "conversation_id", None), detail=str(job))
    return jobs.get(pk=pk)


def retry_all(request: HttpRequest) -> int:
    """Training is left out: it takes hours, and is started on purpose."""
    failed = open_jobs(signed_in_admin(request).team_id).filter(state=JobState.FAILED)
    if count := sum(map(retry_if_failed, list(failed.exclude(kind=JobKind.TRAIN)))):
        log_access(request, Action.RETRY_JOB, detail=f"all failed jobs: {count}")
    return count


def _jobs_of(team_id: int | None) -> QuerySet[Job]:
    if team_id is None:
        return Job.objects.all()
    is_owned = Q()
    for model, job, team, _ in _OWNERS:
        owners = model._base_manager.filter(**{job: OuterRef("pk"), team: team_id})
        is_owned |= Q(Exists(owners))
    return Job.objects.filter(is_owned)


def _with_conversations(jobs: QuerySet[Job]) -> QuerySet[Job]:
    ids = (
        Subquery(model._base_manager.filter(**{job: OuterRef("pk")}).values(conversation)[:1])
        for model, job, _, conversation in _OWNERS
        if conversation
    )
    return jobs.annotate(conversation_id=Coalesce(*ids, output_field=BigIntegerField()))
