"""Manifests: JSON Lines that name a recording and a transcript on each row."""

import io
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import isfinite
from pathlib import Path

from detector.errors import BadInputError
from detector.transcripts.text_files import read_text_file

_UNFIT_FOR_A_FILE_NAME = re.compile(r"^\.*$|[/\\\x00-\x1f\ud800-\udfff]|.{200}")


@dataclass(frozen=True)
class Entry:
    id: str
    audio: Path
    transcript: Path | None  # with none, Whisper drafts one
    reference: Path | None
    engine: str
    group: str | None  # rows that must share a split
    split: str | None
    fields: Mapping[str, str] = field(default_factory=dict, compare=False)  # every key, as given


@dataclass(frozen=True)
class Row(Entry):
    transcript: Path


def read_manifest(path: Path, *also_required: str) -> list[Row]:
    """For training and evaluation, where every row needs a transcript."""
    entries = read_entries(path, ("id", "audio", "transcript", *also_required))
    return [Row(**vars(entry)) for entry in entries]


def with_distinct_ids(manifests: Sequence[Sequence[Row]]) -> list[list[Row]]:
    """An id is unique only in its own manifest, so another row that has it gets a longer one."""
    owners: dict[str, Row] = {}
    return [
        [
            row if owners.setdefault(row.id, row) == row else replace(row, id=f"{row.id}/{number}")
            for row in rows
        ]
        for number, rows in enumerate(manifests, 1)
    ]


def read_entries(path: Path, required: Sequence[str] = ("id", "audio")) -> list[Entry]:
    entries: dict[str, Entry] = {}
    text = read_text_file(path)
    if text.lstrip().startswith("["):
        raise BadInputError(str(path), "this is a JSON array; put one object on each line instead")
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            entry = _entry(json.loads(line), path.parent, required)
        except (json.JSONDecodeError, RecursionError) as error:
            raise BadInputError(str(path), f"line {number} is not JSON") from error
        except ValueError as error:
            raise BadInputError(str(path), f"line {number} {error}") from error
        if entries.setdefault(entry.id.casefold(), entry) is not entry:
            raise BadInputError(str(path), f"line {number} repeats an earlier id")
    if not entries:
        raise BadInputError(str(path), "the manifest has no rows")
    return list(entries.values())


def _entry(fields: object, folder: Path, required: Sequence[str]) -> Entry:
    if not isinstance(fields, dict):
        raise ValueError("is not a JSON object")
    values = {key.strip().lower(): value for key, value in fields.items()}
    given = {key: text for key, value in values.items() if (text := _as_text(value))}
    for key in ("id", "audio", "transcript", "reference", "group", "split"):
        is_nested = bool(values.get(key)) and isinstance(values[key], list | dict)
        if (key in required and key not in given) or is_nested or "\0" in given.get(key, ""):
            raise ValueError(f'has no usable "{key}"')
    if _UNFIT_FOR_A_FILE_NAME.search(given["id"]):
        raise ValueError("has an id that cannot be a file's name")
    return Entry(
        given["id"],
        folder / given["audio"],
        folder / given["transcript"] if "transcript" in given else None,
        folder / given["reference"] if "reference" in given else None,
        given.get("engine", "").strip(),
        given.get("group", "").strip() or None,
        given.get("split", "").strip().lower() or None,
        given,
    )


def _as_text(value: object) -> str:
    """From a column of whole numbers with a gap in it, pandas writes 7.0 for 7."""
    if isinstance(value, float):
        return str(value).removesuffix(".0") if isfinite(value) else ""
    return str(value) if isinstance(value, str | int) else ""
