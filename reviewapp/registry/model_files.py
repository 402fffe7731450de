"""A team's models as files: in storage for every machine, and in a folder for the one at hand."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files import File
from django.db import transaction
from filelock import FileLock

from detector.entailment.card import ADAPTED, SHIPPED_MODEL, Card
from detector.errors import SetupError
from detector.hearing.hub import is_adapted
from reviewapp.common.errors import ConflictError
from reviewapp.common.files import open_stored, remove_on_commit, storing_files
from reviewapp.registry.models import ModelVersion
from reviewapp.registry.versions import lock_models

_INERT_FORMATS = (".json", ".npz", ".safetensors", ".txt.gz")  # we read these without pickle
_NAME_LENGTH = 32


@contextmanager
def storing_model(folder: Path) -> Iterator[dict[str, str]]:
    """Give the files' keys by name. If the block fails, they are removed."""
    with storing_files() as store:
        keys = {}
        for path in sorted(folder.iterdir()):
            if path.is_file() and path.name.endswith(_INERT_FORMATS):
                with path.open("rb") as file:
                    keys[path.name] = store("models", File(file))
        yield keys


def add_version(
    team_id: int,
    card: Card,
    files: dict[str, str],
    *,
    base: ModelVersion | None = None,
    is_imported: bool = False,
) -> ModelVersion:
    """Call this in a transaction. A team's versions are numbered from 1."""
    lock_models(team_id)
    number = ModelVersion.objects.filter(team_id=team_id).count() + 1
    return ModelVersion.objects.create(
        team_id=team_id,
        name=f"{ADAPTED if is_adapted(card.encoder) else card.kind}-v{number}",
        kind=card.kind,
        encoder=card.encoder,
        card=card.as_json(),
        files=files,
        base=base,
        is_imported=is_imported,
    )


def discard(version: ModelVersion) -> None:
    remove_on_commit(version.files.values())
    ModelVersion.objects.filter(pk=version.pk).update(files={})
    transaction.on_commit(_remove_unused_copies, robust=True)


def require_files(version: ModelVersion) -> None:
    if ModelVersion.objects.only("team", "files").get(pk=version.pk).is_discarded:
        raise ConflictError("discarded", f"The weights of {version} were deleted. Retrain instead.")


def local_folder(version: ModelVersion | None) -> Path:
    if version is None or version.team_id is None:
        return SHIPPED_MODEL
    folder = _copy_of(version.files)
    folder.parent.mkdir(exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            _remove_unused_copies()
            _fetch(version, folder)
    return folder


def _copy_of(files: dict[str, str]) -> Path:
    name = hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()[:_NAME_LENGTH]
    return Path(settings.EARMARK_HOME, "models", name)


def _remove_unused_copies() -> None:
    """This machine's. They are listed first, so that a new version's is not among them."""
    copies = set(settings.EARMARK_HOME.glob(f"models/{'[0-9a-f]' * _NAME_LENGTH}"))
    for copy in copies - set(map(_copy_of, ModelVersion.objects.values_list("files", flat=True))):
        shutil.rmtree(copy, ignore_errors=True)


def _fetch(version: ModelVersion, folder: Path) -> None:
    with TemporaryDirectory(dir=folder.parent) as part:
        for name, key in version.files.items():
            try:
                with open_stored(key) as source, Path(part, name).open("wb") as copy:
                    shutil.copyfileobj(source, copy)
            except FileNotFoundError as error:
                cause = f"A file of the model {version} is missing. Restore it, or roll back."
                raise SetupError(cause) from error
        Path(part).rename(folder)
