"""Processor time for an export in each format, beside the result that the workspace opens with.

The conversations are the demo's text repeated, 150 words a minute, with made-up times. It makes a
database of its own: SQLite, or one on the PostgreSQL server that DATABASE_URL names, whose time is
not counted.
"""

import time
from itertools import cycle
from typing import Any

from django.db import connection
from reporting import median_seconds, print_machine, print_table
from scratch_site import scratch_site

from detector.transcripts.writing import FORMATS
from tests.browser.visitor import DEMO_TEXT

MINUTES = (10, 120)
WORDS_A_MINUTE = 150
REQUESTS = {
    "`result/`, for comparison": "result/",
    **{format.label: f"export/?to={name}" for name, format in FORMATS.items()},
    "Text without fillers": "export/?fillers=false",
    "Text of a release": "export/?release=1",
}


def main() -> None:
    with scratch_site():
        client, ids = fill()
        print_machine("django")
        rows = [(name, *(timed(client, pk, path) for pk in ids)) for name, path in REQUESTS.items()]
        print_table([f"On {connection.display_name}", *(f"{m} minutes" for m in MINUTES)], rows)


def fill() -> tuple[Any, list[int]]:
    from reviewapp.review.claims import finish_review
    from tests.factories import api_client, make_checked, make_user

    user = make_user()
    ids = [make_checked(user, text_of(minutes * WORDS_A_MINUTE)).pk for minutes in MINUTES]
    for pk in ids:
        finish_review(pk, user)
    return api_client(user), ids


def text_of(word_count: int) -> str:
    lines, supply = [], cycle(DEMO_TEXT.splitlines())
    while word_count > 0:
        lines.append(next(supply))
        word_count -= len(lines[-1].split()) - 1
    return "\n".join(lines)


def timed(client: Any, pk: int, path: str) -> str:
    def export() -> None:
        assert client.get(f"/api/v1/conversations/{pk}/{path}").status_code == 200

    return f"{1000 * median_seconds(export, runs=7, clock=time.process_time):.0f} ms"


if __name__ == "__main__":
    main()
