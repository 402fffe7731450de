"""Which workers and schedulers are alive."""

import os
import socket
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from uuid import NAMESPACE_DNS, uuid5

from django.db.models import QuerySet
from django.utils import timezone

from reviewapp.jobs.models import Presence

BEAT_SECONDS = 5
SILENCE = timedelta(seconds=30)  # after this long without a beat, a process counts as gone


def present() -> QuerySet[Presence]:
    recent = Presence.objects.filter(seen_at__gt=timezone.now() - SILENCE)
    return recent.order_by("queue", "host", "started_at")


def forget_the_gone() -> None:
    Presence.objects.filter(seen_at__lt=timezone.now() - SILENCE).delete()


def forget_on_this_host(queues: Iterable[str]) -> None:
    """Any that is alive after all is back with its next beat."""
    Presence.objects.filter(host=socket.gethostname(), queue__in=queues).delete()


class Pulse:
    """One process's presence. Each beat that the database takes also touches `health_file`."""

    def __init__(self, queue: str, health_file: Path | None = None) -> None:
        host = socket.gethostname()
        name = uuid5(NAMESPACE_DNS, f"{queue}.{os.getpid()}.{host}")  # it outlasts an `exec`
        self._row = Presence(name, queue, host, started_at=timezone.now())
        self._health_file = health_file

    def beat(self) -> None:
        self._row.seen_at = timezone.now()
        self._row.save()
        if self._health_file:
            self._health_file.touch()

    def end(self) -> None:
        Presence.objects.filter(pk=self._row.pk).delete()
