from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from reviewapp.common.files import arrivals_before, settle_arrival
from reviewapp.operations.stored import named_keys


def remove_abandoned_files(age: timedelta = timedelta(hours=6)) -> None:
    """Those of a process that died between storing a file and committing its row."""
    if keys := arrivals_before(timezone.now() - age):
        wanted = named_keys()
        for key in keys:
            settle_arrival(key, is_wanted=key in wanted)


SCHEDULE = {
    SessionStore.clear_expired: timedelta(hours=1),
    remove_abandoned_files: timedelta(hours=1),
}
