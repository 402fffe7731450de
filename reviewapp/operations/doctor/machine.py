"""This machine's disk, permissions and pretrained models."""

import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage, storages

from detector.audio.decoding import MAX_AUDIO_BYTES
from detector.entailment.bert import BERT
from detector.hearing.hub import PARAKEET, HubModel, models_folder
from reviewapp.operations.doctor.findings import Finding, fault, ok, warning

_NEEDED_BYTES = 256 * 1024**2  # an hour's upload and its playback copy
_COMFORTABLE_BYTES = 3 * MAX_AUDIO_BYTES  # the largest upload, on its way in and stored


def disk() -> Iterator[Finding]:
    for folder in {folder.stat().st_dev: folder for folder in reversed(_folders())}.values():
        free = shutil.disk_usage(folder).free
        message = f"{free / 1024**3:.1f} GB is free in {folder}."
        if free < _NEEDED_BYTES:
            yield fault(message, "Free some space now: uploads and edits are about to fail.")
        elif free < _COMFORTABLE_BYTES:
            yield warning(message, "Free some space, or keep audio for less time.")
        else:
            yield ok(message)


def permissions() -> Iterator[Finding]:
    findings = []
    for folder in _folders():
        if not any(outer in folder.parents for outer in _folders()) and _is_open(folder):
            findings += [fault(f"Every account may enter {folder}.", f"Run `chmod o= {folder}`.")]
        inside = [folder, *folder.iterdir()]
        if closed := tuple(str(p) for p in inside if p.name != "lost+found" and _is_closed(p)):
            advice = f"Run Earmark as the account that owns it, or `chown -R` {folder}."
            findings += [fault(f"This account cannot write all of {folder}.", advice, closed)]
    yield from findings or [ok("The data is this account's to write, and closed to others.")]


def models() -> Iterator[Finding]:
    if absent := [model.repository for model in (PARAKEET, BERT) if not _is_here(model)]:
        advice = (
            "If it runs checks, run `earmark prepare`. With no internet, point EARMARK_MODELS at "
            "a folder from `earmark prepare --download-to`."
        )
        yield warning(f"This machine lacks {' and '.join(absent)}.", advice)
    else:
        yield ok("Checks need no download.")


def _folders() -> list[Path]:
    storage = storages["default"]
    files = [Path(storage.location)] if isinstance(storage, FileSystemStorage) else []
    return [folder for folder in (settings.EARMARK_HOME, *files) if folder.exists()]


def _is_open(folder: Path) -> bool:
    """What Earmark writes is private, so this matters only if something in it is not."""
    reachable = all(path.stat().st_mode & stat.S_IXOTH for path in (folder, *folder.parents))
    inside = (path for path in folder.iterdir() if path.exists() and path.suffix != ".lock")
    return reachable and any(path.stat().st_mode & stat.S_IROTH for path in inside)


def _is_closed(path: Path) -> bool:
    return not os.access(path, os.R_OK | os.W_OK) and path.exists()


def _is_here(model: HubModel) -> bool:
    is_converted = any(models_folder().glob(f"{model.name}-int8-*/model.onnx"))
    return all(map(model.has, ["tokenizer.json"] if is_converted else model.files))
