"""Rows as JSON lines that either database can write and read. No model's code or signal runs."""

import gzip
import json
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import AutoField, Field, JSONField, Model, TextField
from django.db.models.functions import Cast

_PART_BYTES = 4 * 1024**2
_ROWS_A_FETCH = 50  # one can hold the whole text of a long recording
_SEQUENCE = "pg_get_serial_sequence(%s, %s)"


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query sees the same moment, and no writer waits."""
    if connection.vendor == "postgresql":
        with transaction.atomic():
            _execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    _execute("BEGIN DEFERRED")  # `atomic` would take the write lock
    try:
        yield
    finally:
        connection.connection.rollback()


def dump(model: type[Model]) -> Iterator[tuple[bytes, int]]:
    """Parts, each with its count of rows. A part's first line names the columns."""
    fields = _stored_fields(model)
    # As text, JSON's null stays apart from SQL's.
    columns = (
        Cast(field.attname, TextField()) if isinstance(field, JSONField) else field.attname
        for field in fields
    )
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    heading, size = encode([field.column for field in fields]), 0
    lines: list[str] = []

    def part() -> tuple[bytes, int]:
        return gzip.compress("\n".join([heading, *lines, ""]).encode(), 1), len(lines)

    for row in model._base_manager.order_by("pk").values_list(*columns).iterator(_ROWS_A_FETCH):
        lines.append(encode(row))
        size += len(lines[-1])
        if size > _PART_BYTES:
            yield part()
            lines, size = [], 0
    if lines:
        yield part()


def load(model: type[Model], part: bytes) -> None:
    heading, *lines = gzip.decompress(part).splitlines()
    by_column = {field.column: field for field in _stored_fields(model)}
    columns = json.loads(heading)
    fields = [by_column[column] for column in columns]
    database = connections[DEFAULT_DB_ALIAS]  # the proxy costs a look-up for each value
    rows = (
        [
            value
            if value is None or isinstance(field, JSONField)
            else field.get_db_prep_save(field.to_python(value), database)
            for field, value in zip(fields, json.loads(line), strict=True)
        ]
        for line in lines
    )
    place = f"{_quoted(model)} ({', '.join(map(database.ops.quote_name, columns))})"
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.executemany(
                f"INSERT INTO {place} VALUES ({','.join(['%s'] * len(fields))})", list(rows)
            )
        else:
            with database.wrap_database_errors, cursor.copy(f"COPY {place} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)


def last_id(model: type[Model]) -> int | None:
    """The highest row's will not do: a deleted conversation's id is still in the access log."""
    if not isinstance(model._meta.pk, AutoField):
        return None
    if connection.vendor == "sqlite":
        found = _execute("SELECT seq FROM sqlite_sequence WHERE name = %s", model._meta.db_table)
    else:
        found = _execute(f"SELECT pg_sequence_last_value({_SEQUENCE})", *_serial(model))
    return found[0] if found else None


def set_last_id(model: type[Model], value: int) -> None:
    if connection.vendor == "sqlite":
        _execute("DELETE FROM sqlite_sequence WHERE name = %s", model._meta.db_table)
        _execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", model._meta.db_table, value)
    else:
        _execute(f"SELECT setval({_SEQUENCE}, %s)", *_serial(model), value)


def clear(model: type[Model]) -> None:
    _execute(f"DELETE FROM {_quoted(model)}")


def drop(model: type[Model]) -> None:
    cascade = "CASCADE" if connection.vendor == "postgresql" else ""
    _execute(f"DROP TABLE {_quoted(model)} {cascade}")


def lock(model: type[Model]) -> None:
    """Until the transaction ends. On SQLite, the transaction has the only lock."""
    if connection.vendor == "postgresql":
        _execute(f"LOCK TABLE {_quoted(model)}")


def _stored_fields(model: type[Model]) -> "list[Field[Any, Any]]":
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def _as_text(value: object) -> str:
    """What each field's `to_python` reads back. Django's encoder would drop microseconds."""
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _serial(model: type[Model]) -> tuple[str, str | None]:
    return _quoted(model), model._meta.pk.column


def _quoted(model: type[Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _execute(sql: str, *values: Any) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchone() if cursor.description else None
