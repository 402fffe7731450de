"""Times searches of an access log of ten million made-up lines, beside a plain scan for the same.

It makes a database of its own: SQLite, or one on the PostgreSQL server that DATABASE_URL names.
"""

import time
from collections.abc import Callable
from statistics import median
from typing import Any

from django.db import connection
from django.test import Client
from reporting import print_machine, print_table
from scratch_site import scratch_site

from tests.live_site import PASSWORD

LINES, PEOPLE = 10_000_000, 50
SEARCHES: dict[str, dict[str, Any]] = {
    "Newest": {},
    "Five million lines back": {"before": LINES // 2},
    "A person": {"person": 7},
    "A rare action": {"action": "export"},
    "An action that nobody did": {"action": "restore"},
    "A person and an action that they never did": {"person": 7, "action": "delete"},
    "A conversation": {"conversation": 4711},
    "A conversation, a person and an action": {"conversation": 4711, "person": 7, "action": "read"},
    "A day": {"since": "2021-03-01", "until": "2021-03-01"},
    "A person on a day": {"person": 7, "since": "2021-03-01", "until": "2021-03-01"},
}
_TIME = {
    "sqlite": "datetime('2020-01-01', (n * 10) || ' seconds')",
    "postgresql": "timestamptz '2020-01-01Z' + n * interval '10 seconds'",
}


def main() -> None:
    with scratch_site():
        client = Client(headers={"Host": "localhost"})
        client.force_login(fill())
        print_machine("django")

        def page(query: dict[str, Any]) -> Callable[[], bool]:
            return lambda: client.get("/settings/log/", query).status_code == 200

        def month() -> bool:
            query = {"since": "2021-03-01", "until": "2021-03-31"}
            return client.get("/api/v1/access-log/export/", query).getvalue().count(b"\n") > 267_000

        rows = [(name, timed(page(query), 7)) for name, query in SEARCHES.items()]
        rows += [("A month as CSV (267,840 lines)", timed(month, 1)), ("One scan", timed(scan, 1))]
        print_table([f"On {connection.display_name}", "Median"], rows)


def fill() -> Any:
    from reviewapp.accounts.models import AccessEvent
    from reviewapp.accounts.users import add_user
    from reviewapp.retention.sealing import seal, unseal

    admin = add_user("admin", PASSWORD, "admin", "Team")
    for number in range(1, PEOPLE):
        admin.team.members.create(username=f"scribe{number}")
    first, indexes = 1 + AccessEvent.objects.count(), AccessEvent._meta.indexes
    with connection.schema_editor() as editor:
        unseal()
        for index in indexes:
            editor.remove_index(AccessEvent, index)
        if connection.vendor == "postgresql":  # or it would check each line's foreign keys
            connection.cursor().execute("SET LOCAL session_replication_role = replica")
        connection.cursor().execute(f"""
            WITH RECURSIVE line(n) AS (
                SELECT {first} UNION ALL SELECT n + 1 FROM line WHERE n < {LINES}
            )
            INSERT INTO {AccessEvent._meta.db_table}
                (at, user_id, team_id, action, conversation_id, detail, via)
            SELECT {_TIME[connection.vendor]}, 1 + n / 7 % {PEOPLE}, {admin.team_id},
                CASE WHEN n % 997 = 0 THEN 'export' WHEN n % 3 = 0 THEN 'edit' ELSE 'read' END,
                1 + n / 40, '', 'browser'
            FROM line
        """)
        for index in indexes:
            editor.add_index(AccessEvent, index)
    seal()
    if connection.vendor == "postgresql":  # a live server does this by itself
        connection.cursor().execute("ANALYZE")
    return admin


def scan() -> bool:
    from reviewapp.accounts.models import AccessEvent

    return not AccessEvent.objects.filter(detail="none has this").exists()


def timed(succeeds: Callable[[], bool], times: int) -> str:
    seconds = []
    for _ in range(times):
        started = time.perf_counter()
        assert succeeds()
        seconds.append(time.perf_counter() - started)
    return f"{1000 * median(seconds):,.0f} ms"


if __name__ == "__main__":
    main()
