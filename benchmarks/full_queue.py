"""Times the queue and the QA page of a team that has 100,000 made-up conversations.

A tenth are open, and a tenth of those are held. The rest are released, some of them twice.

It makes a database of its own: SQLite, or one on the PostgreSQL server that DATABASE_URL names.
"""

import random
from datetime import timedelta
from typing import Any

from django.db import connection
from django.test import Client
from django.utils import timezone
from reporting import median_seconds, print_machine, print_table
from scratch_site import scratch_site

from detector.quality.accuracy import Accuracy
from tests.live_site import PASSWORD

CONVERSATIONS = 100_000
REQUESTS = {
    "To review, by due time": ("/", ""),
    "To review, by risk": ("/?order=risk", ""),
    "To review, by accuracy": ("/?order=accuracy", ""),
    "Mine": ("/?view=mine", ""),
    "Overdue": ("/?view=overdue", ""),
    "Questions": ("/?view=questions", ""),
    "Held": ("/?view=held", ""),
    "Done": ("/?view=done", ""),
    "Search": ("/?view=done", "patient 4711"),
    "Next conversation": ("/queue/next/", ""),
    "Next held conversation": ("/queue/next/?view=held", ""),
    "Engines, as predicted": ("/dashboard/?view=engines", None),
    "QA page": ("/qa/", None),
    "API list by status": ("/api/v1/conversations/?status=done", None),
    "API list of changes": ("/api/v1/conversations/?changed_since=2100-01-01", None),
}


def main() -> None:
    with scratch_site():
        client = Client()
        client.force_login(fill())
        print_machine("django")
        rows = [(name, timed(client, *request)) for name, request in REQUESTS.items()]
        print_table([f"On {connection.display_name}", "Median of 7"], rows)


def fill() -> Any:
    from reviewapp.accounts.users import add_user
    from reviewapp.conversations.models.conversation import Conversation, accuracy_fields
    from reviewapp.conversations.models.recording import Recording
    from reviewapp.jobs.models import Job

    chance, now = random.Random(0), timezone.now()
    user = add_user("lead", PASSWORD, "qa", "Team")
    first, *jobs = Job.objects.bulk_create(Job(state="done") for _ in range(CONVERSATIONS + 1))
    audio = Recording.objects.create(team=user.team, prepare_job=first, playback_key="made up")
    rows = (
        Conversation(
            team=user.team,
            recording=audio,
            check_job=job,
            checked_at=now,
            title=f"Visit {number}",
            patient=f"Patient {number}",
            due_at=now + timedelta(minutes=chance.randint(-500, 5000)),
            risk=chance.randrange(10**7),
            engine=f"Engine {number % 5}",
            **accuracy_fields(Accuracy(chance.uniform(0.8, 0.95), 0.8, 0.95, 1500)),
            assigned_to=None if number % 500 else user,
            review_state="done" if number % 10 else "unreviewed" if number % 100 else "held",
            finished_at=now - timedelta(minutes=number) if number % 10 else None,
        )
        for number, job in enumerate(jobs)
    )
    hand_in(Conversation.objects.bulk_create(rows, batch_size=1000), user)
    if connection.vendor == "postgresql":  # a live server does this by itself
        connection.cursor().execute("ANALYZE")
    return user


def hand_in(conversations: list[Any], user: Any) -> None:
    """A fifth of the released were held first, and one in 1,000 has a critical amendment."""
    from reviewapp.review.models import Hold, Release, Snapshot

    text = Snapshot.objects.create(conversation=conversations[0], segments=[])
    released = [row for row in conversations if row.finished_at]
    held = [(row, "") for row in conversations if row.review_state == "held"]
    holds = (
        Hold(conversation=row, scribe=user, reasons=["sample"], snapshot=text, ending=ending)
        for row, ending in held + [(row, "released") for row in released[::5]]
    )
    Hold.objects.bulk_create(holds, batch_size=1000)
    releases = (
        Release(conversation=row, number=number, snapshot=text, released_by=user, severity=severity)
        for number, rows, severity in ((1, released, ""), (2, released[::1000], "critical"))
        for row in rows
    )
    Release.objects.bulk_create(releases, batch_size=1000)


def timed(client: Client, url: str, phrase: str | None) -> str:
    def ask() -> None:
        answer = client.get(url) if phrase is None else client.post(url, {"search": phrase})
        assert answer.status_code < 400

    return f"{1000 * median_seconds(ask, runs=7):.0f} ms"


if __name__ == "__main__":
    main()
