"""Processor time and queries for every page and API route, at a usual size and at ten times that.

The requests are those of the tests' route rules, made by an admin and then rolled back. Hashing
passwords is left out, and so is the time of a PostgreSQL server. It prints the slowest routes.
"""

import argparse
import gc
import time
from typing import Any

from django.conf import settings
from django.core.signals import request_started
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from exports import WORDS_A_MINUTE, text_of
from reporting import print_machine, print_table
from scratch_site import scratch_site

SIZES = (10, 100)  # a conversation's minutes, and the number of others beside it
RUNS = 2  # the first fills caches

Cost = tuple[float, int]  # milliseconds and queries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=12)
    shown = parser.parse_args().rows
    gc.set_threshold(50_000)  # as in the web server
    with scratch_site():
        settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
        usual, large = map(costs_at, SIZES)
    print_machine("django")
    routes = sorted(large, key=large.__getitem__, reverse=True)
    rows = [
        (" ".join(route), *(f"{ms:.0f} ms, {n} queries" for ms, n in (usual[route], large[route])))
        for route in routes[:shown]
    ]
    print_table([f"Of {len(routes)} routes", *(f"{size} minutes" for size in SIZES)], rows)
    print("Medians:", *(f"{sorted(c.values())[len(c) // 2][0]:.0f} ms" for c in (usual, large)))
    print("More queries when large:", [r for r in routes if large[r][1] > usual[r][1]])


def costs_at(size: int) -> dict[tuple[str, str], Cost]:
    from tests.factories import flag, make_checked, make_user, tone
    from tests.reviewapp.test_route_rules import RULES

    with transaction.atomic():
        scribe, admin = make_user(), make_user("admin")
        for number in range(size):
            make_checked(scribe, f"Doctor: Visit {number}.\nPatient: Yes.")
        text = text_of(size * WORDS_A_MINUTE)
        flags = {line: [flag(0, 1)] for line in range(0, text.count("\n"), 5)}
        subject = make_checked(scribe, text, flags, audio=tone(size * 60)).pk
        costs = {route: min(cost_of(route, admin, subject) for _ in range(RUNS)) for route in RULES}
        transaction.set_rollback(True)
    return costs


def cost_of(route: tuple[str, str], admin: Any, subject: int) -> Cost:
    from reviewapp.conversations.models.conversation import Conversation
    from tests.reviewapp.test_route_rules import ask

    starts: list[Cost] = []

    def note_start(**_: Any) -> None:  # the last request is the route's; others set its scene
        starts.append((time.process_time(), len(queries)))

    connection.queries_log.clear()
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        request_started.connect(note_start)
        admin.refresh_from_db()
        response = ask(admin, *route, Conversation.objects.get(pk=subject))
        response.getvalue()
        cost = 1000 * (time.process_time() - starts[-1][0]), len(queries) - starts[-1][1]
        assert response.status_code != 500, route
        transaction.set_rollback(True)
    return cost


if __name__ == "__main__":
    main()
