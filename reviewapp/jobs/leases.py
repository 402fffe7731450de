"""A worker's hold on a job. Every write to the job must match the lease's token."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum
from threading import Event
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from detector.errors import BadInputError, SetupError
from reviewapp.common.outages import outage_behind
from reviewapp.jobs.models import Job, JobState, Queue
from reviewapp.jobs.queueing import MAX_ATTEMPTS, fail_job, waiting_jobs

LEASE = timedelta(seconds=30)

_RETRY_DELAY = timedelta(seconds=5)
_MISSING = "A file that this job needs is missing. `earmark doctor` lists it."
_UNEXPECTED = "An unexpected error stopped this job. The worker's log says where."


class Outcome(StrEnum):
    DONE = "done"
    FAILED = "failed"
    WILL_RETRY = "will_retry"
    WAITS = "waits_for_outage"
    HANDED_BACK = "handed_back"


class LeaseEndedError(Exception):
    """The job is no longer this worker's, or the worker is shutting down."""


@dataclass
class Lease:
    job: Job
    progress: float = 0
    ended: Event = field(default_factory=Event)

    def report(self, progress: float) -> None:
        """Note progress for the next heartbeat. This is where long work gets interrupted."""
        if self.ended.is_set():
            raise LeaseEndedError
        self.progress = min(progress, 1)

    def renew(self) -> None:
        if not self._held().update(lease_ends_at=timezone.now() + LEASE, progress=self.progress):
            self.ended.set()

    @contextmanager
    def committing(self, again_after: timedelta | None = None) -> Iterator[None]:
        """Store a job's result and finish it, or put it off, in one transaction, or do neither."""
        with transaction.atomic():
            yield
            # Last, because everyone locks a conversation or recording before its job.
            now = timezone.now()
            if again_after is None:
                was_held = self._end(state=JobState.DONE, progress=1, finished_at=now)
            else:
                was_held = self._end(
                    state=JobState.QUEUED, attempts=0, not_before=now + again_after
                )
            if not was_held:
                raise LeaseEndedError

    def fail(self, error: str) -> bool:
        return fail_job(self.job, self._held(), error)

    def hand_back(self, **changes: Any) -> bool:
        """Give the job up without its counting as an attempt."""
        return self._end(state=JobState.QUEUED, progress=0, attempts=F("attempts") - 1, **changes)

    def end_with(self, error: Exception) -> Outcome:
        """Only what may be the job's own fault uses up its attempts."""
        now, outcome = timezone.now(), Outcome.FAILED
        if isinstance(error, LeaseEndedError):
            was_held, outcome = self.hand_back(), Outcome.HANDED_BACK
        elif outage := outage_behind(error):
            was_held = self.hand_back(not_before=now + _RETRY_DELAY, error=outage.cause)
            outcome = Outcome.WAITS
        elif isinstance(error, BadInputError | SetupError):
            was_held = self.fail(str(error))
        elif self.job.attempts >= MAX_ATTEMPTS:
            was_held = self.fail(_MISSING if isinstance(error, FileNotFoundError) else _UNEXPECTED)
        else:
            not_before = now + _RETRY_DELAY * self.job.attempts
            was_held = self._end(state=JobState.QUEUED, progress=0, not_before=not_before)
            outcome = Outcome.WILL_RETRY
        # Otherwise it is another's by now, or its conversation was deleted under it.
        return outcome if was_held else Outcome.HANDED_BACK

    def _end(self, **changes: Any) -> bool:
        return bool(self._held().update(token=None, **changes))

    def _held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, token=self.job.token)


def take_next_job(queue: Queue) -> Lease | None:
    while job := waiting_jobs(queue).first():
        now, job.token = timezone.now(), uuid4()
        unchanged = Job.objects.filter(pk=job.pk, state=JobState.QUEUED, attempts=job.attempts)
        job.attempts += 1
        if unchanged.update(
            state=JobState.RUNNING,
            token=job.token,
            attempts=job.attempts,
            error="",
            started_at=now,
            lease_ends_at=now + LEASE,
        ):
            return Lease(job)
    return None
