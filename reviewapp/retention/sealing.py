"""Triggers that make the access log append-only, whatever code or query asks otherwise.

They are put in place after every `migrate`, not by one migration, because SQLite alters a table by
making it anew, and the triggers go with the old one.
"""

from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction

from reviewapp.accounts.models import AccessEvent

_TABLE = AccessEvent._meta.db_table
_REFUSAL = "The access log is append-only"
_ABORT = f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
_FUNCTION = f"""
    CREATE OR REPLACE FUNCTION refuse_log_change() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{_REFUSAL}'; END $$
"""
_REFUSE = "EXECUTE FUNCTION refuse_log_change()"
_TRIGGERS = {
    "sqlite": {
        "log_keeps_lines": f"BEFORE DELETE ON {_TABLE} {_ABORT}",
        "log_keeps_values": f"BEFORE UPDATE ON {_TABLE} {_ABORT}",
        # INSERT OR REPLACE removes the old line without firing a trigger on deletion.
        "log_keeps_ids": f"BEFORE INSERT ON {_TABLE} "
        f"WHEN EXISTS (SELECT 1 FROM {_TABLE} WHERE id = NEW.id) {_ABORT}",
    },
    "postgresql": {
        "log_keeps_lines": f"BEFORE UPDATE OR DELETE ON {_TABLE} FOR EACH ROW {_REFUSE}",
        "log_keeps_table": f"BEFORE TRUNCATE ON {_TABLE} {_REFUSE}",
    },
}
_IN_PLACE = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = %s",
    "postgresql": "SELECT tgname FROM pg_trigger "
    "WHERE tgrelid = to_regclass(%s) AND tgenabled <> 'D'",
}


def is_sealed() -> bool:
    return not _missing(DEFAULT_DB_ALIAS)


def seal(using: str = DEFAULT_DB_ALIAS, **_: Any) -> None:
    """A sealed log is left alone, so that starting a site locks nobody out of it."""
    connection = connections[using]
    if not _missing(using) or _TABLE not in connection.introspection.table_names():
        return
    with transaction.atomic(using), connection.cursor() as cursor:
        unseal(using)
        if connection.vendor == "postgresql":
            cursor.execute(_FUNCTION)
        for name, definition in _TRIGGERS[connection.vendor].items():
            cursor.execute(f"CREATE TRIGGER {name} {definition}")


def unseal(using: str = DEFAULT_DB_ALIAS) -> None:
    connection = connections[using]
    place = f"ON {_TABLE}" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for name in _TRIGGERS[connection.vendor]:
            cursor.execute(f"DROP TRIGGER IF EXISTS {name} {place}")


def _missing(using: str) -> set[str]:
    connection = connections[using]
    with connection.cursor() as cursor:
        cursor.execute(_IN_PLACE[connection.vendor], [_TABLE])
        return set(_TRIGGERS[connection.vendor]) - {name for (name,) in cursor.fetchall()}
