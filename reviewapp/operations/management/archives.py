"""What the commands that handle backups share."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import CommandParser
from django.template.defaultfilters import filesizeformat
from rich.console import Console

from detector.errors import BadInputError
from reviewapp.common.commands import RefusedError
from reviewapp.common.meter import Meter
from reviewapp.common.outages import StorageError
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.operations.backups.archive import Summary
from reviewapp.operations.backups.saving import Progress
from reviewapp.operations.doctor.findings import counted


def add_archive_arguments(parser: CommandParser, about_key: str) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--key-file",
        type=Path,
        metavar="KEY",
        default=os.environ.get("EARMARK_BACKUP_KEY_FILE") or None,
        help=f"{about_key} (default: EARMARK_BACKUP_KEY_FILE)",
    )


@contextmanager
def refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except BadInputError as error:
        raise RefusedError(str(error)) from error
    except OSError as error:
        raise RefusedError(f"{error.filename or path}: {error.strerror}") from error
    except StorageError as error:
        raise RefusedError("the file storage does not answer; run `earmark doctor`") from error


@contextmanager
def working_on(path: Path) -> Iterator[Progress]:
    """Show progress. A signal to stop unwinds as Ctrl-C does, so nothing half made is left."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with refusing(path), Meter(Console(stderr=True), "Files", 0) as meter:
            yield meter.show
    finally:
        signal.signal(signal.SIGTERM, before)


def describe(summary: Summary) -> str:
    conversations = counted(summary.rows[Conversation._meta.db_table], "conversation")
    size = filesizeformat(summary.file_bytes).replace("\N{NO-BREAK SPACE}", " ")
    text = f"{conversations} and {counted(summary.file_count, 'file')} ({size}), as of "
    text += f"{summary.local_time}."
    if missing := len(summary.missing_files):
        text += f" The site lacked {counted(missing, 'file')}, which `earmark doctor` lists."
    return text
