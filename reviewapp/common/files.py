"""Stored files. They are written before the rows that name them, and removed after."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import BinaryIO, cast
from uuid import uuid4

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.dispatch import Signal

from reviewapp.common.outages import Outage, StorageError, outage_behind

Store = Callable[[str, "File[bytes]"], str]

# An empty file here stands for each stored file whose row may not exist, so that what a crash
# leaves behind can be told from files that a wrongly chosen database knows nothing of.
ARRIVING = "arriving"

removing = Signal()  # with `keys`; sent inside the transaction, so that a crash loses none


@contextmanager
def storing_files() -> Iterator[Store]:
    """Give `store(folder, content) -> key`. If the block fails, what it stored is removed.

    Ctrl-C or a lost database can come after the commit, so the scheduler settles those files.
    """
    keys: list[str] = []

    def store(folder: str, content: "File[bytes]") -> str:
        name = uuid4().hex  # an uploaded file's own name may identify a patient
        keys.append(f"{folder}/{name[:2]}/{name}")
        default_storage.save(_marker(keys[-1]), ContentFile(b""))
        return default_storage.save(keys[-1], content)

    try:
        yield store
    except Exception as error:
        if outage_behind(error) != Outage.NO_DATABASE:
            with suppress(StorageError):
                _remove([*keys, *map(_marker, keys)])
        raise
    with suppress(StorageError):
        _remove(map(_marker, keys))


def open_stored(key: str) -> BinaryIO:
    return cast(BinaryIO, default_storage.open(key))


def remove_on_commit(keys: Iterable[str]) -> None:
    if stored := [key for key in keys if key]:
        removing.send(None, keys=stored)
        transaction.on_commit(lambda: _remove(stored), robust=True)


def arrivals_before(moment: datetime) -> list[str]:
    """The keys of files whose storing began before then, and never came to an end."""
    keys = []
    with suppress(FileNotFoundError):  # nothing has been stored yet
        keys = [name.replace(".", "/") for name in default_storage.listdir(ARRIVING)[1]]
    return [key for key in keys if _began_before(key, moment)]


def settle_arrival(key: str, is_wanted: bool) -> None:
    _remove([_marker(key)] if is_wanted else [key, _marker(key)])


def _began_before(key: str, moment: datetime) -> bool:
    try:
        return default_storage.get_modified_time(_marker(key)) < moment
    except FileNotFoundError:  # it ended just now
        return False


def _marker(key: str) -> str:
    return f"{ARRIVING}/{key.replace('/', '.')}"


def _remove(keys: Iterable[str]) -> None:
    for key in keys:
        default_storage.delete(key)
