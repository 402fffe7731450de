"""Filling an empty site from a backup: all of it, or nothing."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from datetime import datetime
from pathlib import Path

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils import timezone

from detector.errors import BadInputError
from reviewapp.accounts.access_log import log_change
from reviewapp.accounts.models import Action, Team
from reviewapp.audits.models import Audit
from reviewapp.common.commands import RefusedError
from reviewapp.common.outages import Outage, outage_behind
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.text import Segment
from reviewapp.operations.backups import archive, encryption, tables
from reviewapp.operations.backups.saving import Progress
from reviewapp.operations.schema import (
    Migration,
    applied_migrations,
    apply_in_transaction,
    known_migrations,
    tables_after,
)
from reviewapp.operations.stored import is_key, named_files

Parts = Iterator[tuple[str, Iterator[bytes]]]

# Ids that are held outside the site, each with more than a site gives out in a second.
_IDS_A_SECOND: dict[type[Model], int] = {Conversation: 1, Audit: 1, Segment: 1000}
_LEAST_SECONDS = 1000  # for an ingest just after the backup


def verify(path: Path, key_file: Path | None) -> archive.Summary:
    """Read it all, and change nothing."""
    with _reading(path, key_file) as parts:
        found = [b"".join(chunks) for name, chunks in parts if name == archive.SUMMARY]
    summary = archive.Summary(**json.loads(found[0]))
    if not _migrations_of(summary) <= known_migrations():
        raise archive.made_by_newer(str(path))
    return summary


def restore(path: Path, key_file: Path | None, on_progress: Progress) -> archive.Summary:
    _require_empty()
    summary = verify(path, key_file)
    unwanted, done = {*summary.deleted_files, *summary.missing_files}, 0
    with (
        _adding_files() as added,
        _rebuilding(summary) as models,
        _reading(path, key_file) as parts,
    ):
        for name, chunks in parts:
            key = name.removeprefix(archive.FILES)
            if name.startswith(archive.ROWS):
                tables.load(models[name.split("/")[1]], b"".join(chunks))
            elif is_key(key) and key not in unwanted:
                _store(key, chunks, added)
                on_progress(done := done + 1, summary.file_count)
    return summary


@contextmanager
def _reading(path: Path, key_file: Path | None) -> Iterator[Parts]:
    with path.open("rb") as file:
        identities = None
        if file.peek().startswith(encryption.MAGIC):
            if key_file is None:
                raise BadInputError(str(path), "it is encrypted; give its key with --key-file")
            identities = encryption.read_identities(key_file)
        with encryption.decrypting(file, identities) if identities else nullcontext(file) as source:
            yield archive.Reader(source, str(path)).parts()


@contextmanager
def _rebuilding(summary: archive.Summary) -> Iterator[dict[str, type[Model]]]:
    """Give empty tables as they were at the backup, and then upgrade them, in one transaction."""
    migrations = _migrations_of(summary)
    try:
        # SQLite alters tables only with its foreign keys off, which it fixes for a transaction.
        with connection.constraint_checks_disabled(), transaction.atomic():
            _drop_tables()
            apply_in_transaction(migrations)
            models = tables_after(migrations)
            for model in models.values():
                tables.clear(model)  # of rows that a migration added
            yield models
            for table, last_id in summary.last_ids.items():
                tables.set_last_id(models[table], last_id)
            connection.check_constraints()
            apply_in_transaction(known_migrations())
            call_command("migrate", verbosity=0, interactive=False)  # for what follows every one
            _skip_lost_ids(summary)
            log_change(None, Action.RESTORE, detail=f"a backup of {summary.local_time}")
    except (DataError, IntegrityError) as error:
        cause = str(error).partition("\n")[0]  # the later lines quote the row
        raise RefusedError(
            f"the database refuses a row, so nothing is restored: {cause}"
        ) from error


def _skip_lost_ids(summary: archive.Summary) -> None:
    """The site may have gone on after the backup, and given out ids that are now lost.

    A record system or a browser's unsent edits must never find another patient under one of them.
    """
    age = timezone.now() - datetime.fromisoformat(summary.taken_at)
    seconds = _LEAST_SECONDS + max(0, int(age.total_seconds()))
    for model, rate in _IDS_A_SECOND.items():
        tables.set_last_id(model, summary.last_ids.get(model._meta.db_table, 0) + rate * seconds)


def _drop_tables() -> None:
    if applied := applied_migrations():
        models = tables_after(applied)
        if teams := models.get(Team._meta.db_table):
            tables.lock(teams)
        _require_empty()
        for model in models.values():
            tables.drop(model)
        MigrationRecorder(connection).flush()


def _require_empty() -> None:
    """Accounts and conversations belong to teams. Only an imported UMLS does not."""
    applied = applied_migrations()
    if applied - known_migrations():
        raise RefusedError("this database is not empty: it is a newer Earmark's, or another app's")
    models = tables_after(applied) if applied else {}
    teams = models.get(Team._meta.db_table)
    if (teams and teams._base_manager.exists()) or any(named_files(models.values())):
        raise RefusedError(
            "this site is not empty, so nothing is restored; "
            "give a new EARMARK_HOME, or a DATABASE_URL with no accounts or conversations"
        )


@contextmanager
def _adding_files() -> Iterator[list[str]]:
    added: list[str] = []
    try:
        yield added
    except BaseException as error:
        if outage_behind(error) != Outage.NO_DATABASE:  # or it may have committed first
            with suppress(RefusedError):
                _require_empty()  # Ctrl-C can come just after the commit
                for key in added:
                    default_storage.delete(key)
        raise


def _store(key: str, chunks: Iterator[bytes], added: list[str]) -> None:
    """A site that changes only its database has the file already, and must never lose it."""
    with closing(TemporaryUploadedFile(key, None, 0, None)) as file:
        file.size = sum(map(file.write, chunks))
        file.seek(0)
        if not default_storage.exists(key):
            added.append(key)
        elif default_storage.size(key) == file.size:
            return
        else:  # left by a restore that was killed
            default_storage.delete(key)
        default_storage.save(key, file)


def _migrations_of(summary: archive.Summary) -> set[Migration]:
    return {(app, name) for app, name in summary.migrations}
