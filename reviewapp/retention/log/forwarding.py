"""Sends every line of the access log to a syslog receiver: at least once, and in order of id."""

from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db import OperationalError, connection, transaction
from django.db.models import Max
from django.utils import timezone

from reviewapp.accounts.models import AccessEvent
from reviewapp.retention.log import syslog
from reviewapp.retention.log.searching import lines_of
from reviewapp.retention.models import Forwarding

_BATCH = 2000
_ONLY = 1


@dataclass(frozen=True, slots=True)
class ForwardingState:
    to: str
    waiting: int  # at most: a line that was rolled back counts too
    sent_at: datetime | None
    error: str


def forwarding_state() -> ForwardingState | None:
    if not settings.EARMARK_LOG_FORWARD:
        return None
    row = Forwarding.objects.first() or Forwarding()
    waiting = max(_newest_id() - row.last_id, 0)
    return ForwardingState(settings.EARMARK_LOG_FORWARD, waiting, row.sent_at, row.error)


def forward_access_log() -> None:
    """The cursor moves only once a batch has been read, so a crash repeats lines and skips none."""
    if not settings.EARMARK_LOG_FORWARD:
        return
    cursor, _ = Forwarding.objects.get_or_create(pk=_ONLY)
    settled = AccessEvent.objects.filter(pk__lte=_settled_id()).order_by("pk")
    while lines := lines_of(settled.filter(pk__gt=cursor.last_id)[:_BATCH]):
        try:
            syslog.send(lines)
        except OSError as error:
            cursor.error = (error.strerror or str(error))[:200]
            cursor.save(update_fields=["error"])
            raise
        cursor.last_id, cursor.sent_at, cursor.error = lines[-1].id, timezone.now(), ""
        cursor.save()


def _settled_id() -> int:
    """No line with this id or a lower one is still to be committed. It is 0 if none can be named.

    PostgreSQL hands out ids before the commit, so a line can appear behind a later one. This lock
    is granted once no transaction is writing lines. SQLite has one writer, and needs none.
    """
    if connection.vendor == "sqlite":
        return _newest_id()
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL lock_timeout = '50ms'")  # new writers queue behind it
            cursor.execute(f"LOCK TABLE {AccessEvent._meta.db_table} IN SHARE MODE")
            return _newest_id()
    except OperationalError:
        return 0


def _newest_id() -> int:
    return int(AccessEvent.objects.aggregate(newest=Max("pk", default=0))["newest"])
