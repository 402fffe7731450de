"""Failures that are the site's, and no fault of the request or the job that met them."""

import errno
import sqlite3
from enum import Enum

from django.db import DatabaseError, InterfaceError, OperationalError

# Classes of SQLSTATE: a lost connection, a lack of resources, and a server that is stopping.
_POSTGRES_AWAY = ("08", "53", "57P")
_POSTGRES_FULL = "53100"
_SQLITE_AWAY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR)


class StorageError(Exception):
    """The server that holds the files does not answer, or refuses."""


class Outage(Enum):
    DISK_FULL = 507, "The server's disk is full."
    NO_DATABASE = 503, "The database is not answering."
    NO_STORAGE = 503, "The file storage is not answering."

    def __init__(self, status: int, cause: str) -> None:
        self.status, self.cause, self.code = status, cause, self.name.lower()
        advice = "Ask an admin to make room" if status == 507 else "Wait a moment"
        self.detail = f"{cause} {advice}, then try again."


def outage_behind(error: BaseException | None) -> Outage | None:
    while error:
        if outage := _outage(error):
            return outage
        error = error.__cause__
    return None


def _outage(error: BaseException) -> Outage | None:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Outage.DISK_FULL
    if isinstance(error, StorageError):
        return Outage.NO_STORAGE
    if not isinstance(error, DatabaseError | InterfaceError):
        return None
    if isinstance(cause := error.__cause__, sqlite3.Error):
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL:
            return Outage.DISK_FULL
        return Outage.NO_DATABASE if code in _SQLITE_AWAY else None
    if state := getattr(cause, "sqlstate", None):
        if state == _POSTGRES_FULL:
            return Outage.DISK_FULL
        return Outage.NO_DATABASE if state.startswith(_POSTGRES_AWAY) else None
    return Outage.NO_DATABASE if isinstance(error, OperationalError | InterfaceError) else None
