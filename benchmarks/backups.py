"""Time and memory of a backup during use and of its restore, at a size and at ten times that.

The site is on SQLite, and restores into SQLite and into the PostgreSQL server that DATABASE_URL
names, if any. Each conversation is ten minutes of the demo's text over a tone. During the backup,
another team saves an edit five times a second and deletes a conversation. It fails if a restored
site has other exports, labels, models, files or log. The baseline is `tar` on the data folder.
"""

import os
import subprocess
import time
from itertools import count
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from typing import Any

from django.db import transaction
from exports import WORDS_A_MINUTE, text_of
from reporting import print_machine, print_table
from scratch_site import run, scratch_site

from tests.live_site import EARMARK, Site, new_site
from tests.site_contents import contents, contents_of

SIZES = (10, 100)  # conversations
MINUTES = 10
LOG_LINES_EACH = 2000

_pitches = count(200)


def main() -> None:
    server = os.environ.pop("DATABASE_URL", "")
    with scratch_site() as site:
        from tests.factories import make_user

        admin, key, rows = make_user("admin"), site.home.with_name("key"), []
        run(site, "keygen", key)
        for size in SIZES:
            fill(admin, size)
            path = site.home.with_name("backup")
            tar = f"tar -cf {path} -C {site.home} . && sync {path} && rm {path}"
            rows.append((size, "`tar`, the baseline", *measured(site, ["sh", "-c", tar]), ""))
            figures, saves = back_up_during_use(site, [EARMARK, "backup", path, "--key-file", key])
            rows.append((size, f"Backup of {path.stat().st_size / 1e9:.2f} GB", *figures, saves))
            expected = contents()
            for name, url in {"SQLite": "", **({"PostgreSQL": server} if server else {})}.items():
                rows.append((size, f"Restore into {name}", *restore(path, key, url, expected), ""))
            path.unlink()
        print_machine("django", "pyrage")
        print_table(["Conversations", "What", "Time", "Processor", "Peak memory", "Saves"], rows)


def fill(admin: Any, size: int) -> None:
    from detector.entailment.card import SHIPPED_MODEL, read_card
    from detector.transcripts.reading import read_transcript
    from reviewapp.accounts.models import AccessEvent, Action
    from reviewapp.conversations.models.conversation import Conversation
    from reviewapp.learning.promoting import promote
    from reviewapp.registry.model_files import add_version, storing_model
    from reviewapp.review.references import attach_reference
    from tests.factories import make_checked, tone

    text = text_of(MINUTES * WORDS_A_MINUTE)
    for _ in range(size - Conversation.objects.visible_to(admin).count()):
        pk = make_checked(admin, text, audio=tone(60 * MINUTES, next(_pitches))).pk
        line = {"user": admin, "team": admin.team, "action": Action.READ, "conversation_id": pk}
        AccessEvent.objects.bulk_create(AccessEvent(**line) for _ in range(LOG_LINES_EACH))
    attach_reference(pk, read_transcript(text.replace(" the ", " a ").encode(), "reference"))
    with storing_model(SHIPPED_MODEL) as files, transaction.atomic():
        version = add_version(admin.team_id, read_card(SHIPPED_MODEL), files, is_imported=True)
    promote(admin.team_id, version, admin, "So that the site has a model of its own.")


def back_up_during_use(site: Site, command: list[Any]) -> tuple[tuple[str, ...], str]:
    from reviewapp.review.deleting import delete_conversation
    from tests.factories import api_client, make_checked, make_user, patch, segments_of, tone

    user, folder = make_user("admin", "At work"), site.home.parent
    api, doomed = api_client(user), [make_checked(user, audio=tone(10, next(_pitches)))]
    segment, seconds = segments_of(api, make_checked(user))[0], []

    def work() -> None:
        nonlocal segment
        started = time.perf_counter()
        segment = patch(api, segment, f"Edit {len(seconds)}.").json()
        seconds.append(time.perf_counter() - started)
        if doomed and any(part.stat().st_size for part in folder.glob("*.part")):
            delete_conversation(doomed.pop().pk, user)

    figures = measured(site, command, work)
    return figures, f"{len(seconds)}, 95% within {1000 * quantiles(seconds, n=20)[-1]:.0f} ms"


def restore(path: Path, key: Path, server: str, expected: Any) -> tuple[str, ...]:
    os.environ["DATABASE_URL"] = server
    with TemporaryDirectory() as folder, new_site(Path(folder)) as site:
        figures = measured(site, [EARMARK, "restore", path, "--key-file", key])
        found = contents_of(site)
    for part in ("answers", "files"):
        assert found[part] == expected[part], f"the restored {part} differ"
    *log, _ = found["rows"]["accounts.AccessEvent"]  # the last line is the restore's
    assert log == expected["rows"]["accounts.AccessEvent"][: len(log)]
    assert "back_up" in [line["action"] for line in log[-5:]]
    return figures


def measured(site: Site, command: list[Any], meanwhile: Any = lambda: None) -> tuple[str, ...]:
    """GNU time reads the peak, which here would count this process's memory at the fork."""
    timing = ["/usr/bin/time", "--format", "%e %U %S %M"]
    process = subprocess.Popen(
        timing + command, env=site.environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    while process.poll() is None:
        meanwhile()
        time.sleep(0.2)
    report = process.communicate()[1].decode()
    assert process.returncode == 0, report
    wall, user, system, peak = map(float, report.splitlines()[-1].split())
    return f"{wall:.1f} s", f"{user + system:.1f} s", f"{peak * 1024 / 1e6:.0f} MB"


if __name__ == "__main__":
    main()
