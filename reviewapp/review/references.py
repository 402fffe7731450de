"""A review that was done elsewhere, entered as if a person had heard all and typed each fix."""

from typing import Any

from django.db import transaction
from django.dispatch import receiver

from detector.text.corrections import corrected_segments
from detector.transcripts.values import Transcript
from reviewapp.accounts.models import DEFAULT_TEAM_NAME, Team, User
from reviewapp.checks.settling import Places, current_flags, place_flags, settle
from reviewapp.checks.signals import check_stored
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.listening import record_played
from reviewapp.conversations.models.arrival import Reference
from reviewapp.conversations.models.conversation import Conversation, ReviewState
from reviewapp.conversations.models.recording import Recording
from reviewapp.conversations.models.text import Origin, Segment
from reviewapp.conversations.models.verdict import Decision, Verdict
from reviewapp.conversations.revising import PendingRevision
from reviewapp.registry.current import detection_for
from reviewapp.review.editing import Write, save_revision
from reviewapp.review.models import Source
from reviewapp.review.releases import release

_REVIEWER = "Imported review"  # with its space, no person's account can have this name


@transaction.atomic
def attach_reference(conversation_id: int, reference: Transcript) -> bool:
    """False if it has this reference already."""
    conversation = Conversation.objects.locked(conversation_id)
    words = [word.text for word in reference.words]
    if conversation.has_reference:
        if conversation.reference.words == words:
            return False
        raise ConflictError("reviewed", "It was imported before, with another reference.")
    if conversation.review_state != ReviewState.UNREVIEWED:
        raise ConflictError("reviewed", "Its review has begun here, so the reference is not used.")
    Reference.objects.create(conversation=conversation, words=words)
    conversation.change(has_reference=True)
    if conversation.checked_at:
        _enter_review(conversation)
    return True


@receiver(check_stored)
def _follow_first_check(conversation: Conversation, duration_ms: int, **details: Any) -> None:
    """In the check's own transaction, so a crash loses both or neither, and the job runs again."""
    unprepared = Recording.objects.filter(pk=conversation.recording_id, duration_ms=None)
    if unprepared.update(duration_ms=duration_ms):
        conversation.recording.refresh_from_db()
    if conversation.has_reference and conversation.review_state == ReviewState.UNREVIEWED:
        _enter_review(conversation)


def _enter_review(conversation: Conversation) -> None:
    reviewer = _reviewer_of(conversation.team)
    segments = list(conversation.segments.current())
    if segments:  # a draft of silence has none
        _retype(conversation, segments, reviewer)
    flags = current_flags(segments)
    Verdict.objects.bulk_create(
        verdict
        for segment in segments
        for verdict in _approvals(segment, place_flags(flags[segment.pk], segment), reviewer)
    )
    settle(conversation, segments)
    record_played(conversation, reviewer, [(0, conversation.recording.duration_ms or 0)])
    release(conversation, reviewer, reviewed_by=None, source=Source.REFERENCE)


def _reviewer_of(team: Team) -> User:
    """An account that nobody can sign in to, so that no person is credited with the review."""
    name = _REVIEWER if team.name == DEFAULT_TEAM_NAME else f"{_REVIEWER} {team.pk}"
    reviewer, _ = User.objects.get_or_create(
        username=name, team=team, defaults={"is_active": False, "password": "!"}
    )
    return reviewer


def _retype(conversation: Conversation, segments: list[Segment], reviewer: User) -> None:
    pending, flags = PendingRevision(conversation), current_flags(segments)
    texts = [[word.text for word in segment.words] for segment in segments]
    corrected = corrected_segments(texts, conversation.reference.words)
    for segment, old, new in zip(segments, texts, corrected, strict=True):
        if new != old:
            pending.retype(segment, " ".join(new), place_flags(flags[segment.pk], segment).values())
            segment.needs_recheck = False  # a flag after the release would have nobody to see it
    lexicon = detection_for(conversation.team_id).lexicon
    save_revision(pending, Write(conversation.pk, reviewer, Origin.REFERENCE), lexicon, {})


def _approvals(segment: Segment, standing: Places, reviewer: User) -> list[Verdict]:
    """The whole segment is confirmed, and what is still flagged in it is kept."""
    common = {"segment": segment, "author": reviewer}
    kept = [
        Verdict(
            decision=Decision.KEEP,
            word_ids=flag.word_ids,
            is_gap=flag.is_gap,
            among=flag.among,
            **common,
        )
        for flag in standing
    ]
    ids = list(segment.word_ids)
    return [*kept, Verdict(decision=Decision.CONFIRM, word_ids=ids, is_gap=False, **common)]
