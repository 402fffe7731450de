"""Times the dashboard, the queue and the QA list of a team with 100,000 released conversations.

It makes a database of its own on the PostgreSQL server that DATABASE_URL names.
"""

import time
from datetime import date, timedelta
from statistics import median

from django.db import connection, reset_queries
from django.test import Client
from django.test.utils import CaptureQueriesContext
from reporting import print_machine, print_table
from scratch_site import scratch_site

FULL_SHARES = (0.05, 1)
VIEWS = ("overview", "trends", "terms", "engines", "model", "team")
RUNS = 5


def requests(ids: dict[str, int]) -> dict[str, list[str]]:
    """Where a line has several addresses, the slowest counts."""
    since = date.today() - timedelta(weeks=12)
    filters = [f"{name}={pk}" for name, pk in ids.items() if name != "term"] + [f"since={since}"]
    cases = ("errors&group=drugs", "left", "conversations", "critical_amendments")
    of_a_term = (f"{show}&term={ids['term']}" for show in ("mishearings", "mentions"))
    found = {}
    for view in VIEWS:
        found[view.capitalize()] = [f"/dashboard/?view={view}"]
        found[f"{view.capitalize()}, filtered"] = [f"/dashboard/?view={view}&{f}" for f in filters]
    return found | {
        "Terms, 50 of each list": ["/dashboard/?view=terms&limit=50"],
        "The cases behind a figure": [f"/dashboard/cases/?show={s}" for s in (*cases, *of_a_term)],
        "Groups, by API": ["/api/v1/dashboard/groups/"],
        "The queue": ["/", "/?view=done", "/?view=overdue"],
        "The QA list": ["/qa/"],
        "The report (all six views)": ["/dashboard/?view=report"],
    }


def timed(client: Client, url: str) -> tuple[float, int]:
    seconds = []
    for _ in range(RUNS):
        reset_queries()  # once Django's log of them is full, it counts no more
        with CaptureQueriesContext(connection) as queries:
            started = time.perf_counter()
            assert client.get(url).status_code == 200, url
            seconds.append(time.perf_counter() - started)
    return median(seconds), len(queries)


def main() -> None:
    with scratch_site():
        if connection.vendor != "postgresql":
            raise SystemExit("Set DATABASE_URL to a PostgreSQL server.")
        import made_up_year

        client = Client()
        client.force_login(made_up_year.fill_conversations())
        columns = []
        for share in FULL_SHARES:
            made_up_year.fill_facts(share)
            wanted = requests(made_up_year.ids())
            columns.append([max(timed(client, url) for url in urls) for urls in wanted.values()])
        print_machine("django")
        header = [f"Median of {RUNS}", *(f"{share:.0%} heard in full" for share in FULL_SHARES)]
        rows = [
            [name, *(f"{1000 * seconds:.0f} ms, {queries} queries" for seconds, queries in cells)]
            for name, *cells in zip(wanted, *columns, strict=True)
        ]
        print_table(header, rows)


if __name__ == "__main__":
    main()
