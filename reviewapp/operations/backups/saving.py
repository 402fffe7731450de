"""Taking a backup of a site that is in use."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import mkstemp
from typing import BinaryIO

from django.core.management import CommandError
from django.db.models import Model
from django.utils import timezone

from detector.errors import BadInputError
from reviewapp.accounts.access_log import log_change
from reviewapp.accounts.models import Action, Team
from reviewapp.common.commands import RefusedError
from reviewapp.common.disk import sync
from reviewapp.common.files import open_stored
from reviewapp.operations.backups import archive, encryption, tables
from reviewapp.operations.schema import (
    Migration,
    applied_migrations,
    is_migrated,
    known_migrations,
    tables_after,
)
from reviewapp.operations.stored import named_keys

Progress = Callable[[int, int], None]  # how many are done, and of how many

# Who is signed in, and which processes run, is not true of the site that is restored.
_OF_THE_MOMENT = ("django_session", "jobs_presence")


def back_up(path: Path, key_file: Path | None, on_progress: Progress) -> archive.Summary:
    """It works before `migrate` too, so a backup can be the first step after an upgrade."""
    recipients = encryption.read_recipients(key_file) if key_file else None
    if not (applied := applied_migrations()):
        raise RefusedError("there is no site here to back up; check EARMARK_HOME and DATABASE_URL")
    if applied - known_migrations():
        raise RefusedError("a newer Earmark has upgraded this database; back it up with that one")
    _require_replaceable(path)
    with _unfinished_beside(path) as unfinished:
        with (
            unfinished.open("wb") as file,
            encryption.encrypting(file, recipients) if recipients else nullcontext(file) as target,
        ):
            if is_migrated():
                detail = "encrypted" if recipients else "not encrypted"
                log_change(None, Action.BACK_UP, detail=detail)
            summary = _write_site(target, applied, on_progress)
        # Each night's backup replaces the last, which may be the only copy of what has been lost.
        if (lack := _lack_of(summary)) and path.exists() and path.stat().st_size:
            _put_in_place(unfinished, aside := Path(f"{path.resolve()}.incomplete"))
            raise CommandError(f"{lack}. So {path} is kept, and the new backup is {aside}")
        _put_in_place(unfinished, path.resolve())
    return summary


def _lack_of(summary: archive.Summary) -> str:
    if summary.missing_files:
        return "the site has lost files, which `earmark doctor` lists"
    return "" if summary.rows[Team._meta.db_table] else "the site is empty"


def _write_site(
    target: BinaryIO, applied: set[Migration], on_progress: Progress
) -> archive.Summary:
    writer = archive.Writer(target, version("earmark"))
    models, files = tables_after(applied), _Files(writer, on_progress)
    files.add(named_keys(models.values()))  # first, so that the snapshot is short
    while True:
        with tables.snapshot():
            taken_at, named = timezone.now(), named_keys(models.values())
            if not files.add(named):  # deleted since the snapshot began, so take a later one
                continue
            if applied_migrations() != applied:
                raise RefusedError("the database was upgraded meanwhile; try again")
            summary = archive.Summary(
                taken_at=taken_at.isoformat(),
                migrations=[list(migration) for migration in sorted(applied)],
                rows={name: _add_rows(writer, model) for name, model in models.items()},
                last_ids={n: pk for n, model in models.items() if (pk := tables.last_id(model))},
                file_count=len(named - files.absent),
                file_bytes=sum(files.sizes[key] for key in named - files.absent),
                missing_files=sorted(named & files.absent),
                deleted_files=sorted(key for key in files.sizes if key not in named),
            )
        writer.finish(summary)
        return summary


class _Files:
    """A key's content never changes and its file goes only after its row, so one try will do."""

    def __init__(self, writer: archive.Writer, on_progress: Progress) -> None:
        self._writer, self._on_progress = writer, on_progress
        self.sizes: dict[str, int] = {}
        self.absent: set[str] = set()

    def add(self, keys: Iterable[str]) -> bool:
        """Add those that have not been tried. False if any of them has gone."""
        new = sorted(key for key in keys if key not in self.sizes and key not in self.absent)
        total = len(self.sizes) + len(self.absent) + len(new)
        for key in new:
            if not self._add(key):
                self.absent.add(key)
            self._on_progress(len(self.sizes) + len(self.absent), total)
        return self.absent.isdisjoint(new)

    def _add(self, key: str) -> bool:
        with suppress(FileNotFoundError), open_stored(key) as file:
            size = file.seek(0, io.SEEK_END)
            file.seek(0)
            self.sizes[key] = size
            return self._writer.add_file(archive.FILES + key, file, size)
        return False


def _add_rows(writer: archive.Writer, model: type[Model]) -> int:
    table, rows = model._meta.db_table, 0
    for number, (part, count) in enumerate([] if table in _OF_THE_MOMENT else tables.dump(model)):
        writer.add(f"{archive.ROWS}{table}/{number:06}.jsonl.gz", part)
        rows += count
    return rows


@contextmanager
def _unfinished_beside(path: Path) -> Iterator[Path]:
    """Only its owner can read it."""
    descriptor, unfinished = mkstemp(".part", f"{path.name}.", path.resolve().parent)
    os.close(descriptor)
    try:
        yield Path(unfinished)
    finally:
        Path(unfinished).unlink(missing_ok=True)


def _put_in_place(unfinished: Path, path: Path) -> None:
    """It appears whole or not at all, even through a power cut."""
    sync(unfinished)
    sync(unfinished.replace(path).parent)


def _require_replaceable(path: Path) -> None:
    if not path.parent.is_dir():
        raise BadInputError(str(path), "its folder does not exist")
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(len(encryption.MAGIC))
        if start not in (b"", encryption.MAGIC, archive.HEADER.encode()[: len(start)]):
            raise BadInputError(str(path), "it exists and is not a backup, so it is left alone")
    elif path.exists():
        raise BadInputError(str(path), "it is not a file; name the archive itself")
