import os
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from reviewapp.common.commands import RefusedError, SiteCommand
from reviewapp.jobs.leases import Lease
from reviewapp.jobs.models import Queue
from reviewapp.jobs.worker import Worker
from reviewapp.learning.labels.keeping import update_quiet_labels
from reviewapp.learning.withdrawing import remove_stale_work
from reviewapp.serving.management.commands.scheduler import add_health_file_option
from reviewapp.serving.short_jobs import do_short_job
from reviewapp.webhooks.deliveries import deliver, forget_old_deliveries

SERVED_QUEUES = (
    Queue.PLAYBACK.value,
    Queue.RECHECKS.value,
    Queue.CHECKS.value,
    Queue.TRAINING.value,
    Queue.WEBHOOKS.value,
)

_NICENESS = 10
_RECHECK_NICENESS = 5  # between saves and checks, as are the shares in docker-compose.yml
_DELIVERIES_AT_ONCE = 4


class Command(SiteCommand):
    help = "Run one worker: it does the jobs of one queue, and sweeps up after dead workers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", choices=SERVED_QUEUES, default=Queue.CHECKS.value)
        parser.add_argument(
            "--threads",
            type=int,
            help="how many cores it may use (default: all, or 1 for rechecks)",
        )
        add_health_file_option(parser)

    def handle(self, *args: Any, queue: str, threads: int | None, **options: Any) -> None:
        if threads is not None and threads < 1:
            raise RefusedError("--threads must be at least 1")
        health_file = options["health_file"]
        if queue == Queue.PLAYBACK:
            Worker(Queue.PLAYBACK, do_short_job, health_file).serve()
        elif queue == Queue.WEBHOOKS:
            worker = Worker(Queue.WEBHOOKS, deliver, health_file)
            worker.serve(_DELIVERIES_AT_ONCE, [forget_old_deliveries])
        elif queue == Queue.TRAINING:
            _serve_training(threads, health_file)
        elif queue == Queue.RECHECKS:
            _serve_rechecks(threads or 1, health_file)
        else:
            _serve_checks(threads, health_file)


def _serve_rechecks(threads: int, health_file: Path | None) -> None:
    """It never loads the encoder, and a long check yields to it."""
    os.nice(_RECHECK_NICENESS)

    from detector.checking.checker import Checker
    from reviewapp.checks.hearings import recent_hearings
    from reviewapp.checks.running import run_recheck

    worker = Worker(Queue.RECHECKS, partial(run_recheck, Checker(threads=threads)), health_file)
    worker.serve(chores=[recent_hearings.forget_deleted])


def _serve_training(threads: int | None, health_file: Path | None) -> None:
    """It loads no model until it has a run, and starts afresh after one."""
    os.nice(max(0, _NICENESS - os.nice(0)))  # it keeps its priority when it starts afresh

    def train(lease: Lease) -> None:
        from reviewapp.learning.training import run_training

        run_training(lease, threads)

    chores = [remove_stale_work, update_quiet_labels]
    Worker(Queue.TRAINING, train, health_file).serve(chores=chores, restarts=True)


def _serve_checks(threads: int | None, health_file: Path | None) -> None:
    os.nice(_NICENESS)  # before any thread starts, since each inherits it

    # Imported here so that no other process loads the model's runtimes.
    from detector.checking.checker import Checker
    from detector.drafting.drafter import Drafter
    from detector.hearing.hardware import has_cuda
    from reviewapp.review.drafting import draft_and_check

    checker = Checker(threads=threads)
    check = partial(draft_and_check, Drafter(threads=threads), checker)
    worker = Worker(Queue.CHECKS, check, health_file)
    worker.serve(concurrency=checker.recordings_at_once if has_cuda() else 1)
