"""Times planning, drawing and auditing for a team with 100,000 made-up releases and 5,000 audits.

It makes a database of its own on the PostgreSQL server that DATABASE_URL names.
"""

import time
from collections import defaultdict
from statistics import median

from django.db import connection
from django.test import Client
from reporting import print_machine, print_table
from scratch_site import scratch_site

API = "/api/v1/audits"
MINUTES = (10, 100)
RUNS = 3


class Timer:
    def __init__(self, user):
        self.client, self.seconds = Client(), defaultdict(list)
        self.client.force_login(user)

    def __call__(self, name, method, path, **body):
        form = {} if method == "get" else {"content_type": "application/json"}
        started = time.perf_counter()
        answer = getattr(self.client, method)(path, body, **form)
        self.seconds[name].append(time.perf_counter() - started)
        assert answer.status_code < 400, answer.text
        return answer


def main() -> None:
    with scratch_site():
        if connection.vendor != "postgresql":
            raise SystemExit("Set DATABASE_URL to a PostgreSQL server.")
        timed = Timer(lead := fill())
        time_draws(timed)
        time_audits(timed, lead)
        print_machine("django")
        rows = [[name, f"{1000 * median(each):,.0f} ms"] for name, each in timed.seconds.items()]
        print_table(["", "Median"], rows)


def fill():
    """Each copy is ten minutes long, and has segments with terms in every fourth window."""
    import made_up_year as year

    from reviewapp.conversations.models.text import Segment

    lead = year.fill_conversations()
    last_id = "(SELECT max(id) FROM conversations_conversation)"
    year.copy(
        Segment.objects.exclude(terms=[]).first(),
        year.series(0, 5 * year.RELEASED - 1),
        conversation_id=f"{last_id} - {year.WAITING} - n / 5",
        start_ms="n % 5 * 120000",
        stored_words="'[]'",
    )
    year.execute("UPDATE conversations_recording SET duration_ms = 600000")
    year.execute(
        "UPDATE audits_audit a SET appeal = 0.5, counts = '{}', first_released_at = r.created_at "
        "FROM review_release r WHERE r.conversation_id = a.conversation_id"
    )
    year.execute("UPDATE audits_draw SET exposure = 0.005; ANALYZE")
    return lead


def time_draws(timed: Timer) -> None:
    for _ in range(RUNS):
        for hours, period, among in (
            (4, "week", "a week's"),
            (4, "all", "all"),
            (40, "all", "all"),
        ):
            effort = {"hours": hours, "period": period}
            timed(f"Planning among {among}", "get", f"{API}/plan/", **effort)
            draw = timed(f"Drawing {hours} hours from {among}", "post", f"{API}/draws/", **effort)
            timed("The audits page", "get", "/audits/")
            timed("Stopping a draw", "post", f"{API}/draws/{draw.json()['id']}/stop/")


def time_audits(timed: Timer, lead) -> None:
    from reviewapp.audits.drawing import EVER
    from reviewapp.audits.models import Draw
    from tests.auditing import draw, released
    from tests.browser.visitor import DEMO_TEXT
    from tests.factories import make_checked, make_user, tone

    def audit(what: str) -> None:
        sheet = timed(f"Opening {what}", "post", f"{API}/next/").json()["sheet"]
        path, heard = f"{API}/{sheet['id']}", [[0, sheet["duration"]]]
        timed(
            f"Saving a line of {what}",
            "patch",
            f"{path}/sheet/",
            lines=[{"line": 0, "text": "No."}],
        )
        timed.client.post(f"{path}/played/", {"ranges": heard}, content_type="application/json")
        timed(f"Finishing {what}", "post", f"{path}/submit/")

    for minutes in MINUTES:
        text = DEMO_TEXT * (minutes * 2 // 3)
        conversation = released(make_checked(make_user(), text, audio=tone(60 * minutes)))
        # As a draw from all time, for then each window that is finished reweighs every audit.
        Draw.objects.filter(pk=draw(lead, RUNS, "new").pk).update(since=EVER)
        for _ in range(RUNS):
            audit(f"a window of {minutes} minutes")
        timed.client.post(
            f"{API}/", {"conversation": conversation.pk}, content_type="application/json"
        )
        audit(f"all of {minutes} minutes")


if __name__ == "__main__":
    main()
