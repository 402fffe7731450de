"""Putting jobs in their queues: new ones, failed ones, and those whose worker has gone."""

import logging
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from reviewapp.common.logs import fields
from reviewapp.jobs.doorbell import ring, silence
from reviewapp.jobs.models import QUEUE_OF_KIND, Job, JobKind, JobState, Queue
from reviewapp.jobs.signals import failing

MAX_ATTEMPTS = 3
MAX_DEATHS = 5  # more, since a worker can be killed for a cause that is not its job

_MAX_RINGS = 16  # a worker that answers goes on until its queue is empty
_DIED = f"The worker died {MAX_DEATHS} times on this job. It may be short of memory."

logger = logging.getLogger(__name__)


def enqueue(kind: JobKind, due_at: datetime | None = None) -> Job:
    job = Job.objects.create(kind=kind, due_at=due_at)
    _ring_on_commit(job)
    return job


def retry_if_failed(job: Job) -> bool:
    return run_again(job, [JobState.FAILED])


def run_again(
    job: Job, states: Sequence[JobState] = (JobState.DONE, JobState.FAILED), **changes: Any
) -> bool:
    ended = Job.objects.filter(pk=job.pk, state__in=states)
    afresh = {"attempts": 0, "progress": 0, "error": "", "finished_at": None}
    if not ended.update(state=JobState.QUEUED, not_before=timezone.now(), **afresh, **changes):
        return False
    _ring_on_commit(job)
    return True


def interrupt(job: Job) -> None:
    """Take it from any worker that has it, and queue it afresh."""
    if _unfinished(job).update(state=JobState.QUEUED, token=None, attempts=0, progress=0):
        _ring_on_commit(job)


@transaction.atomic
def fail_job(job: Job, still_held: QuerySet[Job], error: str) -> bool:
    failing.send(Job, job=job)  # first, because everyone locks a conversation before its job
    failed = {"state": JobState.FAILED, "token": None, "finished_at": timezone.now()}
    was_held = bool(still_held.update(error=error, **failed))
    transaction.set_rollback(not was_held)
    return was_held


def call_off(job: Job) -> bool:
    ended = {"state": JobState.FAILED, "token": None, "finished_at": timezone.now()}
    return bool(_unfinished(job).update(**ended))


def waiting_jobs(queue: Queue) -> QuerySet[Job]:
    """Those due soonest come first, then those with no due time, oldest first."""
    kinds = [kind for kind, its_queue in QUEUE_OF_KIND.items() if its_queue == queue]
    waiting = Job.objects.filter(
        state=JobState.QUEUED, kind__in=kinds, not_before__lte=timezone.now()
    )
    return waiting.order_by(F("due_at").asc(nulls_last=True), "pk")


def take_back_jobs(ended_before: datetime) -> None:
    """From workers that died or hang."""
    abandoned = Job.objects.filter(state=JobState.RUNNING, lease_ends_at__lt=ended_before)
    for job in abandoned.all():
        still_held = abandoned.filter(pk=job.pk, token=job.token)
        if job.attempts >= MAX_DEATHS:
            state, was_held = JobState.FAILED, fail_job(job, still_held, _DIED)
        else:
            state = JobState.QUEUED
            was_held = bool(still_held.update(state=state, token=None, progress=0))
        if was_held:
            about = fields(job_id=job.pk, kind=job.kind, attempt=job.attempts)
            logger.warning("%s lost its worker, and is %s", job, state, extra=about)


def ring_again(queue: Queue) -> None:
    silence(queue)  # first, so that every job whose ring this drops is counted below
    for _ in range(waiting_jobs(queue)[:_MAX_RINGS].count()):
        ring(queue)


def _unfinished(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state__in=[JobState.QUEUED, JobState.RUNNING])


def _ring_on_commit(job: Job) -> None:
    transaction.on_commit(lambda: _announce(job), robust=True)  # what is stored has not failed


def _announce(job: Job) -> None:
    queue = QUEUE_OF_KIND[job.kind]
    # These take the place of the fields of any job that queues this one.
    about = fields(job_id=job.pk, kind=job.kind, queue=queue, attempt=None)
    logger.info("%s is queued", job, extra=about)
    # The jobs ahead have rung, and a ring costs the embedded broker as much as an upload.
    if waiting_jobs(queue).order_by()[: _MAX_RINGS + 1].count() <= _MAX_RINGS:
        ring(queue)
