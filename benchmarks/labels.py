"""Time labels at 100 hours, beside reading the same transcripts with no labels.

    EARMARK_HOME=FOLDER python benchmarks/labels.py

It repeats the labelled conversations of the site in FOLDER, such as one that was filled by
`earmark ingest --as-reviewed`, in a transaction that is rolled back. Times are processor time.
"""

import json
import os
import time
from contextlib import contextmanager
from copy import copy
from itertools import cycle

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "reviewapp.settings"
django.setup()

from django.db import transaction  # noqa: E402

from reviewapp.checks.hearings import cached_hearing  # noqa: E402
from reviewapp.conversations.models.conversation import Conversation  # noqa: E402
from reviewapp.conversations.models.text import Original  # noqa: E402
from reviewapp.jobs.models import Job  # noqa: E402
from reviewapp.learning.labels.counting import describe_labels  # noqa: E402
from reviewapp.learning.labels.keeping import current_sets, outdated, update_labels  # noqa: E402
from reviewapp.learning.lessons import lessons_of  # noqa: E402
from reviewapp.registry.current import detection_for  # noqa: E402

HOURS = 100
HOUR_MS = 3_600_000


@contextmanager
def timed(what):
    started = time.process_time()
    yield
    print(f"{what}: {time.process_time() - started:.2f} s")


def repeated(sets):
    total_ms = 0
    for label_set in cycle(sets):
        total_ms += label_set.conversation.recording.duration_ms
        yield label_set
        if total_ms >= HOURS * HOUR_MS:
            return


def saved_copy(row, **changes):
    row = copy(row)
    row.pk = None
    for name, value in changes.items():
        setattr(row, name, value)
    row.save()
    return row


def main():
    team_id = Conversation.objects.first().team_id
    list(update_labels(outdated(team_id)))
    real, lexicon = list(current_sets(team_id)), detection_for(team_id).lexicon
    sets = list(repeated(real))
    with timed(f"Working out the labels of {len(sets)} conversations"):
        for label_set in sets:
            list(update_labels(Conversation.objects.filter(pk=label_set.conversation_id)))
    print(f"Stored: {sum(len(json.dumps(one.sheet)) for one in sets) / 1e6:.1f} MB")

    for label_set in sets[len(real) :]:
        source, job = label_set.conversation, Job.objects.create(state="done")
        twin = saved_copy(source, check_job=job, external_id="")
        saved_copy(Original.objects.get(conversation=source), conversation=twin)
        saved_copy(label_set, conversation=twin, as_of=twin.changed_at)
    with timed("Counting them for the Models page"):
        describe_labels(team_id)
    with timed("Reading the transcripts alone"):
        count = sum(len(one.as_transcript().words) for one in Original.objects.iterator(100))
    with timed(f"Building every Lesson, {count:,} words"):
        lessons_of(
            current_sets(team_id),
            lexicon,
            lambda recording, checker: cached_hearing(recording, checker.card.encoder),
        )


if __name__ == "__main__":
    with transaction.atomic():
        main()
        transaction.set_rollback(True)
