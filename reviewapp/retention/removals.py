"""Finishes the deletions that a crash or a failing store left between the rows and the files."""

from typing import Any

from django.core.files.storage import default_storage
from django.dispatch import receiver

from reviewapp.common.files import removing
from reviewapp.common.outages import StorageError
from reviewapp.retention.models import Removal
from reviewapp.review.deleting import empty_write_ahead_log


@receiver(removing)
def _note_removals(keys: list[str], **details: Any) -> None:
    Removal.objects.bulk_create(Removal(path=key) for key in keys)


def finish_removals() -> None:
    """Most of the files have gone already. One that cannot be removed holds up no other."""
    failure: Exception | None = None
    for removal in list(Removal.objects.all()):
        try:
            default_storage.delete(removal.path)
        except (OSError, StorageError) as error:
            failure = error
        else:
            removal.delete()
    empty_write_ahead_log()
    if failure:
        raise failure
