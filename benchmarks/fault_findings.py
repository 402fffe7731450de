"""What a site holds after a fault run, against what it acknowledged. Django must be set up."""

import hashlib
import json
import subprocess
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Count, Q
from django.utils import timezone
from fault_traffic import Traffic
from set_ups import SetUp

from reviewapp.checks.models import SegmentScores
from reviewapp.common.files import arrivals_before, open_stored
from reviewapp.conversations.history import Replay
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.text import Revision, Segment
from reviewapp.jobs.models import Job, JobState
from reviewapp.operations.stored import named_keys, stored_names
from reviewapp.serving.periodic import remove_abandoned_files
from tests.live_site import EARMARK


def is_at_rest() -> bool:
    return not Job.objects.filter(state__in=[JobState.QUEUED, JobState.RUNNING]).exists()


def sweep_files() -> int:
    """What the scheduler does six hours later. Returns how many files a crash had left in doubt."""
    left = len(arrivals_before(timezone.now()))
    remove_abandoned_files(age=timedelta())
    return left


def problems(site: SetUp, traffic: Traffic) -> Iterator[str]:
    yield from traffic.wrong
    yield from _of_uploads(traffic)
    yield from _of_edits(traffic)
    yield from _of_jobs(site)
    if orphans := set(stored_names()) - named_keys():  # the doctor overlooks those that are new
        yield f"{len(orphans)} files have no row"
    command = [EARMARK, "doctor", "--checksums", "--json"]
    doctor = subprocess.run(command, env=site.environment, capture_output=True)
    for finding in json.loads(doctor.stdout)["findings"]:
        if finding["level"] == "fault" or (
            finding["level"] != "ok" and finding["check"] == "files"
        ):
            yield f"doctor: {finding['message']}"


def _of_uploads(traffic: Traffic) -> Iterator[str]:
    stored = {}
    for pk, key in Conversation.objects.values_list("pk", "recording__upload_key"):
        with open_stored(key) as file:
            stored[pk] = hashlib.sha256(file.read()).hexdigest()
    for pk, _ in stored.items() ^ traffic.uploads.items():
        yield f"conversation {pk} is lost, changed or doubled"


def _of_edits(traffic: Traffic) -> Iterator[str]:
    stored = Counter(map(str, Revision.objects.values_list("client_id", flat=True)))
    if stored != Counter(traffic.edits):
        yield f"{len(traffic.edits)} edits were acknowledged, and {stored.total()} others stored"
    for conversation in Conversation.objects.filter(revisions__isnull=False).distinct():
        replay = Replay(conversation)
        for revision in conversation.revisions.all():
            replay.apply(revision)
        texts = {row.pk: row.as_value().text for row in conversation.segments.current()}
        if texts != {passage.id: passage.text for passage in replay.passages}:
            yield f"the revisions of {conversation} do not give its text"
    for pk, text in traffic.texts.items():
        if Segment.objects.get(pk=pk).as_value().text != text:
            yield f"segment {pk} lacks its last edit"
    handed_in = Conversation.objects.filter(review_state__in=["held", "done"], release_number__lt=2)
    if set(handed_in.values_list("pk", flat=True)) != set(traffic.finished):
        yield "a finish is lost or doubled"


def _of_jobs(site: SetUp) -> Iterator[str]:
    # A recheck that has lost its worker twice has the whole check run again, as a new job would.
    lines = (json.loads(line) for line in site.logs().splitlines() if '"queue": "rechecks"' in line)
    run_again = Counter(line["job_id"] for line in lines if line["kind"] == "check")
    for job in Job.objects.exclude(state=JobState.DONE):
        yield f"{job} is {job.state}: {job.error}"
    for conversation in Conversation.objects.annotate(
        whole=Count("checks", filter=Q(checks__is_recheck=False), distinct=True),
        heard=Count("recording__hearings", distinct=True),
    ):
        is_once = 1 <= conversation.whole <= 1 + run_again[conversation.check_job_id]
        if not (is_once and conversation.heard == 1 and conversation.audio_ready):
            yield f"{conversation} has {conversation.whole} checks, {conversation.heard} hearings"
    rechecked = SegmentScores.objects.filter(scored_by__is_recheck=True)
    for (segment, _), times in Counter(
        rechecked.values_list("segment", "scored_by__revision")
    ).items():
        if times > 1:
            yield f"one edit of segment {segment} has {times} rechecks"
    for segment in Segment.objects.current().filter(needs_recheck=True):
        yield f"segment {segment.pk} was never rechecked"
