"""The check jobs. Only a worker imports this, because the Checker brings the model's runtimes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from django.utils import timezone

from detector.checking.checker import Checker
from detector.checking.result import CheckedSegment
from detector.hearing.values import Hearing
from detector.transcripts.values import Word
from reviewapp.checks.choosing import keeps_its_flags, version_for_check, version_that_checked
from reviewapp.checks.findings import is_mismatched
from reviewapp.checks.hearings import audio_of, cache_hearing, cached_hearing, recent_hearings
from reviewapp.checks.models import RecheckRequest
from reviewapp.checks.rechecks import store_recheck, take_excerpt
from reviewapp.checks.storing import OutdatedError, store_result, take_snapshot
from reviewapp.common.files import open_stored
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.recording import Recording
from reviewapp.conversations.text import as_transcript
from reviewapp.jobs.leases import Lease
from reviewapp.jobs.queueing import MAX_ATTEMPTS, run_again
from reviewapp.registry.current import detection_for
from reviewapp.registry.model_files import local_folder
from reviewapp.registry.models import ModelVersion
from reviewapp.registry.versions import shipped_version

_HEARING_SHARE = 0.95  # of a check's time
_LOADED_MODELS = 4


def run_check(shipped: Checker, lease: Lease) -> None:
    conversation = Conversation.objects.get(check_job=lease.job)
    recording, heard_by = conversation.recording, ""
    while True:
        snapshot = take_snapshot(conversation.pk)
        is_edited = any(segment.needs_recheck for segment in snapshot.segments)
        if keeps_its_flags(snapshot.conversation) and not is_edited:
            with lease.committing():  # it was opened while it waited for a newer model
                return
        transcript, version = snapshot.transcript(), version_for_check(snapshot.conversation)
        checker, version = _able_to_judge(transcript.words, version, shipped)
        if checker.card.encoder != heard_by:
            hearing = hearing_of(
                recording, checker, lambda share: lease.report(_HEARING_SHARE * share)
            )
            heard_by = checker.card.encoder
            continue  # the text or the model may have changed meanwhile
        lease.report(_HEARING_SHARE)
        lexicon, sensitivity = detection_for(conversation.team_id)
        result = checker.judge(
            transcript,
            hearing,
            audio=audio_of(recording),
            keep_cuts=snapshot.keeps_cuts,
            lexicon=lexicon,
            sensitivity=sensitivity,
        )
        if snapshot.revision and not snapshot.conversation.checked_at:
            # Someone edited it while it waited. The estimate is of the engine's work, not theirs.
            original = snapshot.conversation.original.as_transcript()
            arrived = checker.able_to_judge(original.words).judge(
                original, hearing, audio=audio_of(recording), lexicon=lexicon
            )
            result = replace(result, estimated_accuracy=arrived.estimated_accuracy)
        with suppress(OutdatedError), lease.committing():
            store_result(snapshot, result, version, lexicon)
            return


def run_recheck(shipped: Checker, lease: Lease) -> None:
    """Judges even when nothing has changed, so that the first edit finds everything loaded."""
    excerpt = take_excerpt(RecheckRequest.objects.get(job=lease.job).conversation_id)
    conversation, hearing = excerpt.conversation, None
    recording, passage = conversation.recording, as_transcript(excerpt.segments)
    checker, version = _able_to_judge(passage.words, version_that_checked(conversation), shipped)
    if lease.job.attempts < MAX_ATTEMPTS:
        hearing = cached_hearing(recording, checker.card.encoder, recent_hearings.read)
    # The hearing is gone, or this job keeps failing. A check judges the edits too, and if that
    # fails, the conversation says so and can be retried.
    if hearing is None:
        with lease.committing():
            if excerpt.subjects:
                run_again(conversation.check_job)
        return
    lexicon, sensitivity = detection_for(conversation.team_id)
    judged: tuple[CheckedSegment, ...] = ()
    if passage.words and not is_mismatched(conversation):
        judged = checker.rejudge(
            passage, hearing, audio=audio_of(recording), lexicon=lexicon, sensitivity=sensitivity
        )
    with lease.committing():
        store_recheck(excerpt, judged, version, lexicon)


def hearing_of(recording: Recording, checker: Checker, report: Callable[[float], None]) -> Hearing:
    """From the cache, or else from the audio. Then `report` is told the share that is heard."""

    def on_progress(heard_ms: int) -> None:
        if recording.duration_ms is None:  # another worker is preparing the audio meanwhile
            recording.refresh_from_db(fields=["duration_ms"])
        report(min(heard_ms / recording.duration_ms, 1) if recording.duration_ms else 0)

    encoder = checker.card.encoder
    hearing = cached_hearing(recording, encoder)
    recording.hearings.filter(encoder=encoder).update(last_used_at=timezone.now())
    if hearing is None:
        with open_stored(recording.upload_key) as source:
            hearing = checker.hear(source, recording.file_name, on_progress)
        cache_hearing(recording, encoder, hearing)
    return hearing


def _able_to_judge(
    words: Sequence[Word], version: ModelVersion, shipped: Checker
) -> tuple[Checker, ModelVersion]:
    if not version.files:
        return shipped, version
    checker = _with_model(shipped, local_folder(version))
    able = checker.able_to_judge(words)
    return able, version if able is checker else shipped_version()


@lru_cache(maxsize=_LOADED_MODELS)
def _with_model(shipped: Checker, folder: Path) -> Checker:
    return shipped.with_model(folder)
