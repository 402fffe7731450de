"""Runs the checks in order, and leaves out those that an earlier fault makes meaningless."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.db import OperationalError

from reviewapp.operations.doctor import files, machine, network, services
from reviewapp.operations.doctor.findings import Finding, Level, fault, warning


@dataclass(frozen=True)
class _Check:
    run: Callable[[], Iterator[Finding]]
    needs: tuple[str, ...] = ()
    advice: str = "Put the cause right, and run `earmark doctor` again."  # for when it raises


_ROWS = ("database", "migrations")
_SET_UP = (
    _Check(services.database, advice="Check DATABASE_URL, and that the database is running."),
    _Check(services.migrations, ("database",)),
    _Check(services.access_log, _ROWS),
    _Check(services.admins, _ROWS),
    _Check(services.broker, advice="Check CELERY_BROKER_URL, and that the broker is running."),
    _Check(services.storage, advice="Check its free space, its permissions and any S3 settings."),
    _Check(services.workers, _ROWS),
    _Check(services.clock, _ROWS),
    _Check(machine.disk),
    _Check(machine.permissions),
    _Check(machine.models),
    _Check(network.address),
    _Check(network.connections, ("database",)),
)


def examine(*, repairs: bool = False, reads_audio: bool = False) -> Iterator[tuple[str, Finding]]:
    """Each finding, with the name of its check."""
    checks = [
        *_SET_UP,
        *([_Check(files.repair, (*_ROWS, "storage", "clock"))] if repairs else []),
        _Check(files.files, _ROWS),
        *([_Check(files.checksums, _ROWS)] if reads_audio else []),
    ]
    faulty: set[str] = set()
    for check in checks:
        name = check.run.__name__
        for finding in _findings_of(check, faulty):
            if finding.level == Level.FAULT:
                faulty.add(name)
            yield name, finding


def _findings_of(check: _Check, faulty: set[str]) -> list[Finding]:
    if lacking := [name for name in check.needs if name in faulty]:
        return [warning("Skipped.", f"Put {lacking[0]} right first.")]
    try:
        return list(check.run())
    except Exception as error:  # each client library has errors of its own
        return [fault(f"It failed: {_cause(error)}", check.advice)]


def _cause(error: Exception) -> str:
    """Only errors of the system or of a connection are quoted: others may quote a row."""
    is_plain = isinstance(error, OSError | OperationalError) or "Connection" in type(error).__name__
    return (is_plain and str(error).partition("\n")[0]) or type(error).__name__
