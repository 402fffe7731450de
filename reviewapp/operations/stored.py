"""The files that rows name, and the files that storage holds.

A row names a file in a CharField called `key` or `*_key`, or in a JSONField called `files`.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from django.apps import apps
from django.core.files.storage import default_storage
from django.db.models import CharField, JSONField, Model

_KEY = re.compile(r"[\w-]+/[0-9a-f]{2}/[0-9a-f]{32}", re.ASCII)


class NamedFile(NamedTuple):
    key: str
    model: type[Model]
    pk: object
    column: str


def is_key(name: object) -> bool:
    return isinstance(name, str) and bool(_KEY.fullmatch(name))


def named_files(models: Iterable[type[Model]] | None = None) -> Iterator[NamedFile]:
    for model in apps.get_models() if models is None else models:
        for column in _file_columns(model):
            for pk, value in model._base_manager.order_by().values_list("pk", column).iterator():
                keys = value.values() if isinstance(value, dict) else [value]
                yield from (NamedFile(key, model, pk, column) for key in keys if is_key(key))


def named_keys(models: Iterable[type[Model]] | None = None) -> set[str]:
    return {file.key for file in named_files(models)}


def stored_names(folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):  # nothing has been stored yet
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in files)
        for name in folders:
            yield from stored_names(f"{folder}{name}/")


def _file_columns(model: type[Model]) -> list[str]:
    return [
        field.name
        for field in model._meta.fields
        if (isinstance(field, CharField) and field.name.rpartition("_")[2] == "key")
        or (isinstance(field, JSONField) and field.name == "files")
    ]
