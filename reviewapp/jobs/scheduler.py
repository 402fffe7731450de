"""Periodic work. An app lists its own in a module named `periodic`:

    SCHEDULE = {forget_old_deliveries: timedelta(hours=1)}

However many schedulers run, one takes each turn. A turn that a crash cuts short is taken again, so
the work must be safe to repeat.
"""

import logging
from collections.abc import Callable, Mapping
from datetime import timedelta
from importlib import import_module
from pathlib import Path
from threading import Thread

from django.apps import apps
from django.db import connection
from django.utils import timezone
from django.utils.module_loading import module_has_submodule

from reviewapp.jobs.leases import LEASE
from reviewapp.jobs.models import Chore, Presence
from reviewapp.jobs.presence import BEAT_SECONDS, Pulse
from reviewapp.jobs.repeating import attempt, repeat

Work = Callable[[], object]
Schedule = Mapping[Work, timedelta]

_RETRY_DELAY = timedelta(minutes=1)

logger = logging.getLogger(__name__)


def site_schedule() -> Schedule:
    return {
        work: interval
        for app in apps.get_app_configs()
        if app.name.startswith("reviewapp.") and module_has_submodule(app.module, "periodic")
        for work, interval in import_module(f"{app.name}.periodic").SCHEDULE.items()
    }


class Scheduler:
    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._turns: dict[str, Thread] = {}

    def start(self, health_file: Path | None = None) -> Pulse:
        pulse = Pulse(Presence.SCHEDULER, health_file)
        repeat(BEAT_SECONDS, pulse.beat, self.start_due_turns)
        return pulse

    def start_due_turns(self) -> list[Thread]:
        """Each has a thread, so that an hour of deleting holds nothing else up."""
        now, started = timezone.now(), []
        due_times = dict(Chore.objects.values_list("name", "due_at"))
        for work, interval in self._schedule.items():
            name = work.__name__
            chore = Chore.objects.filter(name=name)
            if name not in due_times:
                Chore.objects.bulk_create([Chore(name, due_at=now)], ignore_conflicts=True)
            if name in self._turns and self._turns[name].is_alive():
                chore.filter(due_at__lt=now + LEASE / 2).update(due_at=now + LEASE)
            elif due_times.get(name, now) <= now and chore.filter(due_at__lte=now).update(
                due_at=now + LEASE
            ):
                self._turns[name] = Thread(target=_take_turn, args=(work, interval), daemon=True)
                self._turns[name].start()
                started.append(self._turns[name])
        return started


def _take_turn(work: Work, interval: timedelta) -> None:
    chore, began = Chore.objects.filter(name=work.__name__), timezone.now()
    try:
        work()
    except Exception:
        logger.exception("The periodic work %s failed", work.__name__)
        again = timezone.now() + min(interval, _RETRY_DELAY)
        attempt(lambda: chore.update(due_at=again, is_failing=True))
    else:
        now = timezone.now()
        attempt(lambda: chore.update(due_at=began + interval, succeeded_at=now, is_failing=False))
    finally:
        connection.close()
