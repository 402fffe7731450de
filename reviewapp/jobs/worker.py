"""A worker process: it answers the doorbell, keeps its leases alive and sweeps its queue."""

import logging
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from threading import Event, Thread
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning

from detector.errors import BadInputError, SetupError
from reviewapp.jobs.doorbell import ANSWER_TASK, celery_app
from reviewapp.jobs.leases import Lease, LeaseEndedError, take_next_job
from reviewapp.jobs.models import Queue
from reviewapp.jobs.presence import Pulse
from reviewapp.jobs.queueing import sweep
from reviewapp.jobs.repeating import attempt, repeat

Handler = Callable[[Lease], None]

_HEARTBEAT_SECONDS = 1
_SWEEP_SECONDS = 5

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, queue: Queue, handler: Handler, health_file: Path | None = None) -> None:
        self._pulse = Pulse(queue, health_file)
        self._queue = queue
        self._handler = handler
        self._leases: dict[int, Lease] = {}
        self._stopping = Event()
        self._has_worked = False

    def serve(
        self, concurrency: int, chores: Iterable[Callable[[], None]] = (), restarts: bool = False
    ) -> None:
        """Run until SIGINT or SIGTERM. No pool forks, because the model's runtimes cannot.

        `chores` are repeated as often as the sweep. One that `restarts` replaces its own process
        when it has emptied its queue, which alone gives back all the memory that the jobs took.
        """

        def answer() -> None:
            attempt(self.run_waiting_jobs)
            if restarts and self._has_worked and not self._stopping.is_set():
                attempt(self._pulse.end)
                os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])

        celery_app.task(name=ANSWER_TASK)(answer)
        # Celery's warning against running as root is five lines about an option that we lack.
        warnings.simplefilter("ignore", SecurityWarning)
        if os.geteuid() == 0:
            logger.warning("The %s worker runs as root; give Earmark an account", self._queue)
        signals.setup_logging.connect(_keep_django_logging)
        signals.worker_shutting_down.connect(self.stop)
        repeat(_HEARTBEAT_SECONDS, self._renew_leases)
        repeat(_SWEEP_SECONDS, self._pulse.beat, lambda: sweep(self._queue))
        for chore in chores:
            repeat(_SWEEP_SECONDS, chore)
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
        while not self._stopping.is_set() and (lease := take_next_job(self._queue)):
            self._leases[id(lease)], self._has_worked = lease, True
            try:
                self._run(lease)
            finally:
                del self._leases[id(lease)]

    def stop(self, **signal_details: Any) -> None:
        self._stopping.set()
        for lease in list(self._leases.values()):
            lease.ended.set()

    def _run(self, lease: Lease) -> None:
        started = time.monotonic()
        try:
            self._handler(lease)
        except LeaseEndedError:
            lease.hand_back()
        except (BadInputError, SetupError) as error:
            lease.fail(str(error))
            logger.warning("%s failed: %s", lease.job, type(error).__name__)
        except Exception:
            if lease.try_again_later():  # otherwise its conversation was deleted under it
                logger.exception("%s failed on attempt %d", lease.job, lease.job.attempts)
        else:
            logger.info("%s took %.1f s", lease.job, time.monotonic() - started)

    def _exit_once_stopped(self) -> None:
        """Celery would poll for four more seconds, and nothing in the broker needs saving."""
        self._stopping.wait()
        while self._leases:
            time.sleep(0.05)
        attempt(self._pulse.end)
        os._exit(0)

    def _renew_leases(self) -> None:
        for lease in list(self._leases.values()):
            lease.renew()


def _keep_django_logging(**signal_details: Any) -> None:
    """Celery leaves logging alone when anything receives its `setup_logging` signal."""
