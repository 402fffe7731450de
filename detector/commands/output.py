"""What the commands write besides their results, and where they may write those."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

from rich.console import Console
from rich.progress import Progress

from detector.errors import BadInputError
from detector.transcripts.manifests import Entry


def progress_bars() -> Progress:
    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError.unreadable(str(folder), error) from error


def require_writable(
    targets: Iterable[Path], rows: Iterable[Entry], *other_inputs: Path | None
) -> None:
    """Refuse now, not after hours of listening, and never put a result in an input's place."""
    named = [path for row in rows for path in (row.audio, row.transcript, row.reference)]
    inputs = {path.resolve() for path in (*named, *other_inputs) if path}
    for target in targets:
        if target.resolve() in inputs:
            raise BadInputError(str(target), "the result would overwrite its own input")
        try:
            with target.open("a") if target.exists() else TemporaryFile(dir=target.parent):
                pass
        except OSError as error:
            raise BadInputError.unreadable(str(target), error) from error
