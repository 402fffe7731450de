"""Times labels at 100 hours, beside reading the same transcripts with no labels.

The manifest's rows are imported as reviewed, and then copied. Times are processor time.
"""

import argparse
import json
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from time import process_time
from typing import Any

from django.db import transaction
from reporting import median_seconds, print_machine, print_table
from retraining import HOUR_MS, copied
from scratch_site import ingest, scratch_site

from detector.transcripts.manifests import read_manifest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="as for `earmark check`")
    parser.add_argument("--hours", type=float, default=100)
    given = parser.parse_args()
    with scratch_site() as site:
        rows = read_manifest(given.manifest, "reference")
        ingest(site, rows, "train", given.cache, "--as-reviewed")
        with transaction.atomic():
            figures = list(measured(given.hours))
    print_machine("django")
    print_table(["Measure", "Result"], figures)


def measured(hours: float) -> Iterator[tuple[str, str]]:
    from reviewapp.checks.hearings import cached_hearing
    from reviewapp.conversations.models.conversation import Conversation
    from reviewapp.conversations.models.text import Original
    from reviewapp.learning.labels.counting import describe_labels
    from reviewapp.learning.labels.keeping import current_sets, outdated, update_labels
    from reviewapp.learning.lessons import lessons_of
    from reviewapp.registry.current import detection_for

    team_id = Conversation.objects.first().team_id
    list(update_labels(outdated(team_id)))
    real, lexicon = list(current_sets(team_id)), detection_for(team_id).lexicon
    sets = list(repeated(real, hours))

    def work_out() -> None:
        for label_set in sets:
            list(update_labels(Conversation.objects.filter(pk=label_set.conversation_id)))

    def count_words() -> int:
        return sum(len(one.as_transcript().words) for one in Original.objects.iterator(100))

    def hearing_of(recording: Any, checker: Any) -> Any:
        return cached_hearing(recording, checker.card.encoder)

    yield f"Working out the labels of {len(sets)} conversations", timed(work_out)
    yield "Stored", f"{sum(len(json.dumps(one.sheet)) for one in sets) / 1e6:.1f} MB"
    for label_set in sets[len(real) :]:
        source = label_set.conversation
        twin = copied(source, check_job_id=copied(source.check_job).pk, external_id="")
        copied(source.original, conversation_id=twin.pk)
        copied(label_set, conversation_id=twin.pk, as_of=twin.changed_at)
    yield "Counting them for the Models page", timed(lambda: describe_labels(team_id))
    yield f"Reading the transcripts alone, {count_words():,} words", timed(count_words)
    yield (
        "Reading the labels for a run",
        timed(lambda: lessons_of(current_sets(team_id), lexicon, hearing_of)),
    )


def repeated(sets: list[Any], hours: float) -> Iterator[Any]:
    total_ms = 0
    for label_set in cycle(sets):
        total_ms += label_set.conversation.recording.duration_ms
        yield label_set
        if total_ms >= hours * HOUR_MS:
            return


def timed(job: Any) -> str:
    return f"{median_seconds(job, runs=1, clock=process_time):.2f} s"


if __name__ == "__main__":
    main()
