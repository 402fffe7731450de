"""Whether the site can do all of its work now."""

import logging
import time
from collections.abc import Callable
from threading import Lock

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from reviewapp.common.files import open_stored, storing_files
from reviewapp.common.logs import fields
from reviewapp.jobs.doorbell import celery_app
from reviewapp.jobs.models import Presence, Queue
from reviewapp.jobs.presence import present
from reviewapp.operations.schema import is_migrated

PROCESSES = (*Queue.values, Presence.SCHEDULER)

_FRESH_SECONDS = 2
_PROBE = b"ready"

logger = logging.getLogger(__name__)


def database_answers() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return True


def broker_answers() -> bool:
    with celery_app.connection_for_write() as broker:
        # Only a request reaches the embedded broker's file, or finds a pooled socket dead.
        celery_app.amqp.queues[Queue.CHECKS.value](broker.channel()).queue_declare()
    return True


def storage_keeps_files() -> bool:
    with storing_files() as store:
        key = store("probes", ContentFile(_PROBE))
        with open_stored(key) as file:
            is_whole = file.read() == _PROBE
        default_storage.delete(key)
    return is_whole


def absent_processes() -> list[str]:
    alive = set(present().values_list("queue", flat=True))
    return [name for name in PROCESSES if name not in alive]


_PARTS: dict[str, Callable[[], bool]] = {
    "database": database_answers,
    "migrations": is_migrated,
    "broker": broker_answers,
    "storage": storage_keeps_files,
    "workers": lambda: not absent_processes(),
}


def probe() -> dict[str, bool]:
    return {part: _passes(part) for part in _PARTS}


def _passes(part: str) -> bool:
    try:
        return _PARTS[part]()
    except Exception as error:  # each client library has errors of its own
        logger.warning("not ready", extra=fields(part=part, error=type(error).__name__))
        return False


class LatestProbe:
    """Anyone may ask, so they share one probe. One that hangs holds a single thread."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._parts = dict.fromkeys(_PARTS, False)
        self._ended_at = -float("inf")

    def get(self) -> dict[str, bool]:
        if not self._lock.acquire(timeout=_FRESH_SECONDS):
            return dict.fromkeys(_PARTS, False)
        try:
            if time.monotonic() - self._ended_at > _FRESH_SECONDS:
                self._parts = probe()
                self._ended_at = time.monotonic()
            return self._parts
        finally:
            self._lock.release()


latest_probe = LatestProbe()
