"""Waits for checks or a training run, and runs workers for them where the site has none."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from reviewapp.conversations.models.conversation import Conversation, ConversationQuerySet
from reviewapp.jobs.models import Job, JobKind, JobState, Queue
from reviewapp.jobs.presence import forget_on_this_host
from reviewapp.serving.supervisor import Supervisor

_POLL_SECONDS = 0.5
_IDLE_SECONDS = 3  # a worker that is there takes a job in a fraction of this
_IDS_A_QUERY = 500
_UNDER_WAY = (JobState.QUEUED, JobState.RUNNING)
_QUEUES = {JobKind.CHECK: (Queue.PLAYBACK, Queue.CHECKS), JobKind.TRAIN: (Queue.TRAINING,)}


def follow(
    ids: Iterable[int], on_pending: Callable[[int], None], say: Callable[[str], None]
) -> None:
    """Returns once each is checked or has failed. `on_pending` is told how many are left."""
    pending = list(ids)

    def count_left() -> int:
        pending[:] = _pending(pending)
        on_pending(len(pending))
        return len(pending)

    see_through(JobKind.CHECK, count_left, say)


def see_through(kind: JobKind, count_left: Callable[[], int], say: Callable[[str], None]) -> None:
    """Returns once none is left. Where no worker takes them, it runs its own for that long."""
    has_own_workers, before, last_sign = False, 0, time.monotonic()
    with ExitStack() as afterwards, _supervising() as supervisor:
        while left := count_left():
            if left != before or _is_any_running(kind):
                before, last_sign = left, time.monotonic()
            if not has_own_workers and time.monotonic() - last_sign > _IDLE_SECONDS:
                say("No worker is running, so this command does the work.")
                # A worker that is stopped while it starts afresh cannot say that it has gone.
                afterwards.callback(forget_on_this_host, _QUEUES[kind])
                _start_workers(supervisor, kind)
                has_own_workers = True
            time.sleep(_POLL_SECONDS)
            supervisor.tend()


def failures(ids: Iterable[int]) -> list[Conversation]:
    return [
        conversation
        for conversations in _in_batches(ids, [JobState.FAILED])
        for conversation in conversations.with_status()
        if conversation.check_state == JobState.FAILED
    ]


def what_happens_next() -> str:
    if _is_any_running(JobKind.CHECK):
        return f"The site's workers are checking them: see {settings.EARMARK_URL}/"
    return "They are checked while `earmark serve` runs. Without a server, add --wait."


@contextmanager
def _supervising() -> Iterator[Supervisor]:
    """For a server a signal to stop is a clean end, but here it leaves work undone."""
    try:
        with Supervisor() as supervisor:
            yield supervisor
    except SystemExit as stop:
        raise (stop if stop.code else KeyboardInterrupt) from None


def _start_workers(supervisor: Supervisor, kind: JobKind) -> None:
    if status := supervisor.run("prepare", "--no-whisper"):
        sys.exit(status)
    for queue in _QUEUES[kind]:
        supervisor.start("worker", "--queue", queue.value)


def _pending(ids: Iterable[int]) -> list[int]:
    batches = _in_batches(ids, _UNDER_WAY)
    return [pk for conversations in batches for pk in conversations.values_list("pk", flat=True)]


def _in_batches(ids: Iterable[int], states: Iterable[str]) -> list[ConversationQuerySet]:
    has_job = Q(check_job__state__in=states) | Q(recording__prepare_job__state__in=states)
    ids = list(ids)
    batches = (ids[first : first + _IDS_A_QUERY] for first in range(0, len(ids), _IDS_A_QUERY))
    return [Conversation.objects.filter(has_job, pk__in=batch) for batch in batches]


def _is_any_running(kind: JobKind) -> bool:
    held = Job.objects.filter(state=JobState.RUNNING, lease_ends_at__gt=timezone.now())
    return held.filter(kind=kind).exists()
