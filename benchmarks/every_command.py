"""Processor time and peak memory of the commands that no other script times, at two sizes.

Each figure is one run of the real command, start included. The site's conversations are ten
minutes of the demo's text over a tone, each reviewed in full and released. A manifest's rows are
all the demo, heard beforehand. Retention, which is the scheduler's work, then deletes the site.
"""

import json
import sys
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from backups import MINUTES, fill, measured
from django.utils import timezone
from exports import WORDS_A_MINUTE, text_of
from reporting import print_machine, print_table
from scratch_site import run, scratch_site

from tests.browser.visitor import DEMO_FILES
from tests.live_site import EARMARK, Site

SIZES = (10, 100)  # conversations and people on the site, and rows in the manifest
COMMANDS = (
    "migrate",
    "user list",
    "user token {admin}",
    "model list",
    "model recheck",
    "doctor",
    "doctor --checksums --repair",
    "recount --all",
    "labels export {folder}/labels",
    "check --manifest {folder}/rows.jsonl --out {folder}/results --cache {cache}",
    "select {folder}/rows.jsonl --cache {cache}",
    "evaluate {folder}/rows.jsonl --cache {cache}",
)
DEMO = {
    "audio": str(DEMO_FILES / "consultation.ogg"),
    "transcript": str(DEMO_FILES / "consultation.txt"),
    "reference": str(DEMO_FILES / "reference.txt"),
}
RETENTION = "from reviewapp.retention.expiring import apply_retention; apply_retention()"


def main() -> None:
    with scratch_site() as site:
        from tests.factories import make_user

        admin, cache = make_user("admin"), site.home.with_name("cache")
        run(site, "check", DEMO["audio"], DEMO["transcript"], "--cache", cache)
        usual, large = (costs_at(size, site, admin, cache) for size in SIZES)
    print_machine("django", "onnxruntime")
    print_table(["Command", *map(str, SIZES)], [(name, usual[name], large[name]) for name in usual])


def costs_at(size: int, site: Site, admin: Any, cache: Path) -> dict[str, str]:
    from reviewapp.conversations.models.conversation import Conversation

    def cost(*command: str) -> str:
        return ", ".join(measured(site, list(command))[1:])

    fill_with_reviews(admin, size)
    costs = {}
    with TemporaryDirectory() as folder:
        write_manifest(Path(folder, "rows.jsonl"), size)
        for command in COMMANDS:
            words = [w.format(admin=admin, folder=folder, cache=cache) for w in command.split()]
            costs[f"`{command.partition(' {')[0]}`"] = cost(EARMARK, *words)
    make_all_due(admin)
    costs["Retention, with all of them due"] = cost(
        sys.executable, "manage.py", "shell", "--no-imports", "--command", RETENTION
    )
    assert not Conversation.objects.filter(text_expired_at=None).exists()
    return costs


def fill_with_reviews(admin: Any, size: int) -> None:
    from detector.transcripts.reading import read_transcript
    from reviewapp.accounts.models import User
    from reviewapp.conversations.models.conversation import Conversation
    from reviewapp.jobs.models import Job, JobState
    from reviewapp.review.references import attach_reference

    fill(admin, size)
    Job.objects.update(state=JobState.DONE)  # the checks were stored without a worker
    text = text_of(MINUTES * WORDS_A_MINUTE).replace(" the ", " a ")
    reference = read_transcript(text.encode(), "reference")
    for conversation in Conversation.objects.filter(has_reference=False):
        attach_reference(conversation.pk, reference)
    User.objects.bulk_create(
        User(username=f"person{number}", team=admin.team)
        for number in range(User.objects.count(), size)
    )


def make_all_due(admin: Any) -> None:
    from reviewapp.conversations.models.conversation import Conversation
    from reviewapp.retention.models import Policy

    Policy.objects.update_or_create(team=admin.team, defaults={"text_days": 1})
    Conversation.objects.update(finished_at=timezone.now() - timedelta(days=2))


def write_manifest(path: Path, size: int) -> None:
    path.write_text("".join(json.dumps(DEMO | {"id": f"row{n}"}) + "\n" for n in range(size)))


if __name__ == "__main__":
    main()
