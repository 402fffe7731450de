"""A worker process: it answers the doorbell, keeps its leases alive and sweeps its queue."""

import logging
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from threading import Event, Lock, Semaphore, Thread
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning
from django.db import close_old_connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.utils import timezone

from detector.errors import BadInputError, SetupError
from reviewapp.common.logs import fields, log_context, milliseconds_since
from reviewapp.common.outages import outage_behind
from reviewapp.jobs.doorbell import ANSWER_TASK, celery_app, listen_for
from reviewapp.jobs.leases import LEASE, Lease, Outcome, take_next_job
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.presence import BEAT_SECONDS, Pulse
from reviewapp.jobs.queueing import ring_again, take_back_jobs
from reviewapp.jobs.repeating import attempt, repeat

Handler = Callable[[Lease], None]

_HEARTBEAT_SECONDS = 1

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, queue: Queue, handler: Handler, health_file: Path | None = None) -> None:
        self._pulse = Pulse(queue, health_file)
        self._queue = queue
        self._handler = handler
        self._leases: dict[int, Lease] = {}
        self._taking = Lock()
        self._stopping = Event()
        self._has_worked = False
        self._swept_at: datetime | None = None

    def serve(
        self,
        concurrency: int = 1,
        chores: Iterable[Callable[[], None]] = (),
        restarts: bool = False,
    ) -> None:
        """Run until SIGINT or SIGTERM. No pool forks, because the model's runtimes cannot.

        `chores` are repeated as often as the sweep. One that `restarts` replaces its own process
        when it has emptied its queue, which alone gives back all the memory that the jobs took.
        """

        places = Semaphore(concurrency)

        def answer() -> None:
            with places:
                attempt(self.run_waiting_jobs)
                if restarts and self._has_worked and not self._stopping.is_set():
                    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])

        celery_app.task(name=ANSWER_TASK)(answer)
        listen_for(self._queue)
        # Celery's warning against running as root is five lines about an option that we lack.
        warnings.simplefilter("ignore", SecurityWarning)
        if os.geteuid() == 0:
            logger.warning("The %s worker runs as root; give Earmark an account", self._queue)
        with Path(os.devnull).open("w") as nowhere:  # Celery says goodbye past any logging
            os.dup2(nowhere.fileno(), 1)
        signals.setup_logging.connect(_keep_django_logging)
        signals.worker_shutting_down.connect(self.stop)
        connection_created.connect(_let_locks_lapse)
        repeat(_HEARTBEAT_SECONDS, self._renew_leases)
        repeat(BEAT_SECONDS, self.sweep)
        repeat(BEAT_SECONDS, answer)  # so that work goes on while the doorbell is broken
        for chore in chores:
            repeat(BEAT_SECONDS, chore)
        Thread(target=self._exit_once_stopped, daemon=True).start()
        celery_app.Worker(
            queues=[self._queue.value],
            pool="solo" if concurrency == 1 else "threads",
            concurrency=concurrency,
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()

    def run_waiting_jobs(self) -> None:
        while True:
            with ExitStack() as stack:
                stack.enter_context(self._taking)  # the worker may be stopped during this wait
                if self._stopping.is_set() or not (lease := take_next_job(self._queue)):
                    return
                self._leases[id(lease)], self._has_worked = lease, True
                if lease.job.attempts == 1:
                    stack.close()
                else:  # it may be what killed a worker, so it runs alone
                    self._wait_for_leases(leaving=1)
                try:
                    self._run(lease)
                finally:
                    del self._leases[id(lease)]

    def sweep(self) -> None:
        """After an outage, the other workers have until the next sweep to renew their leases."""
        self._pulse.beat()
        before, self._swept_at = self._swept_at, timezone.now()
        if before:
            take_back_jobs(ended_before=before)
        ring_again(self._queue)

    def stop(self, **signal_details: Any) -> None:
        self._stopping.set()
        for lease in list(self._leases.values()):
            lease.ended.set()

    def _run(self, lease: Lease) -> None:
        job, started = lease.job, time.monotonic()
        with log_context(job_id=job.pk, kind=job.kind, queue=self._queue, attempt=job.attempts):
            try:
                self._handler(lease)
            except Exception as error:
                _log_end(job, self._end_through_outage(lease, error), started, error)
            else:
                _log_end(job, Outcome.DONE, started)

    def _end_through_outage(self, lease: Lease, error: Exception) -> Outcome:
        """A lease that was left to run out would count against the job."""
        while True:
            try:
                return lease.end_with(error)
            except Exception as hindrance:
                if not outage_behind(hindrance) or self._stopping.wait(_HEARTBEAT_SECONDS):
                    raise
                close_old_connections()

    def _exit_once_stopped(self) -> None:
        """Celery would poll for four more seconds, and nothing in the broker needs saving."""
        self._stopping.wait()
        self._wait_for_leases(leaving=0)
        attempt(self._pulse.end)
        os._exit(0)

    def _wait_for_leases(self, leaving: int) -> None:
        while len(self._leases) > leaving:
            time.sleep(0.05)

    def _renew_leases(self) -> None:
        for lease in list(self._leases.values()):
            lease.renew()


def _log_end(job: Job, outcome: Outcome, started: float, error: Exception | None = None) -> None:
    level, took_ms = logging.INFO, milliseconds_since(started)
    if outcome not in (Outcome.DONE, Outcome.HANDED_BACK):
        level = logging.WARNING if isinstance(error, BadInputError | SetupError) else logging.ERROR
    logger.log(
        level,
        "%s took %.1f s: %s",
        job,
        took_ms / 1000,
        outcome,
        exc_info=error if level == logging.ERROR else None,
        extra=fields(outcome=outcome, duration_ms=took_ms),
    )


def _let_locks_lapse(connection: BaseDatabaseWrapper, **signal_details: Any) -> None:
    """A worker that hangs or is cut off in a transaction must not keep a conversation locked."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SET idle_in_transaction_session_timeout = '{2 * LEASE.seconds}s'")


def _keep_django_logging(**signal_details: Any) -> None:
    """Celery leaves logging alone when anything receives its `setup_logging` signal."""
