"""Changes to the text. Each is one revision, and returns the conversation's stamp before it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction

from detector.lexicon.groups import Severity
from detector.lexicon.landmarks import find_landmarks
from detector.lexicon.terms import Lexicon
from reviewapp.accounts.models import User
from reviewapp.checks.findings import stored_terms
from reviewapp.checks.models import Outcome
from reviewapp.checks.rechecks import request_recheck
from reviewapp.checks.settling import current_flags, place_flags, settle, standing_flags
from reviewapp.common.errors import ConflictError
from reviewapp.conversations import history
from reviewapp.conversations.anchors import locate
from reviewapp.conversations.listening import has_played
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.text import MAX_SEGMENT_CHARACTERS, Origin, Segment
from reviewapp.conversations.revising import PendingRevision
from reviewapp.conversations.rulings import rulings_of
from reviewapp.registry.current import detection_for
from reviewapp.review.claims import take_claim


@dataclass(frozen=True, slots=True)
class Write:
    conversation_id: int
    author: User
    origin: str = Origin.TYPED
    client_id: UUID | None = None


@dataclass(frozen=True, slots=True)
class Edit:
    segment: int
    version: int  # that its author saw
    text: str | None = None
    speaker: str | None = None


def edit_segments(write: Write, edits: Sequence[Edit]) -> int:
    def change(pending: PendingRevision, segments: list[Segment]) -> None:
        flags = current_flags(segments)
        for edit, segment in zip(edits, segments, strict=True):
            if edit.speaker is not None:
                pending.set_speaker(segment, edit.speaker)
            if edit.text is None:
                continue
            places = place_flags(flags[segment.pk], segment)
            unheard = [
                flag
                for flag, place in places.items()
                if write.origin == Origin.SUGGESTION
                and (flag.severity, flag.outcome) == (Severity.CRITICAL, Outcome.OPEN)
                and not has_played(pending.conversation, write.author, segment, place)
            ]
            pending.retype(segment, edit.text, places.values())
            if any(locate(flag, segment) is None for flag in unheard):
                raise ConflictError("not_played", "Play this flag before you accept a suggestion.")

    return _revise(write, {edit.segment: edit.version for edit in edits}, change)


def split_segment(write: Write, edit: Edit, at: int) -> int:
    """The words from position `at` on become a new segment, of the edit's speaker if it has one."""

    def change(pending: PendingRevision, segments: list[Segment]) -> None:
        [segment] = segments
        if at > len(segment.stored_words):
            raise ValidationError({"at": "This segment has fewer words than that."})
        undecided = [
            *(p for flag, p in standing_flags(segment).items() if flag.outcome == Outcome.OPEN),
            *rulings_of(segments)[segment.pk].unclear_places(),
        ]
        if any(place.start < at < place.stop for place in undecided):
            raise ValidationError("Correct or keep these flagged words before you part them.")
        pending.split(segment, at, segment.speaker if edit.speaker is None else edit.speaker)

    return _revise(write, {edit.segment: edit.version}, change)


def merge_segments(write: Write, first: Edit, second: Edit) -> int:
    def change(pending: PendingRevision, segments: list[Segment]) -> None:
        later = pending.conversation.segments.current().filter(position__gt=segments[0].position)
        if len(segments) < 2 or later.first() != segments[1]:
            raise ConflictError("stale", "These segments are not next to each other.")
        if sum(len(row.as_value().text) + 1 for row in segments) > MAX_SEGMENT_CHARACTERS:
            raise ValidationError("Together, these segments would be too long to edit.")
        pending.merge(segments)

    return _revise(write, {edit.segment: edit.version for edit in (first, second)}, change)


def restore_text(write: Write, revision_id: int | None, segment_id: int | None) -> int:
    def change(pending: PendingRevision, segments: list[Segment]) -> None:
        if revision_id:
            pending.conversation.revisions.get(pk=revision_id)
        segment = pending.conversation.segments.get(pk=segment_id) if segment_id else None
        history.restore(pending, revision_id, segment.successor().pk if segment else None)

    return _revise(replace(write, origin=Origin.RESTORE), {}, change)


def require_current(segment: Segment, version: int | None = None) -> None:
    if segment.replaced_by_id:
        raise ConflictError("recut", "This passage has been cut differently since you read it.")
    if version not in (None, segment.version):
        raise ConflictError("stale", "This segment has changed since you read it.")


def save_revision(
    pending: PendingRevision, write: Write, lexicon: Lexicon, versions_seen: dict[str, int]
) -> None:
    """Store it as a revision, if it changed anything, with all that follows from that."""
    if not (touched := list(pending.touched.values())):
        return
    for segment in touched:
        texts = [word.text for word in segment.words]
        segment.terms = stored_terms(find_landmarks(texts, lexicon))
    pending.save(write.author, write.origin, write.client_id, versions_seen)
    is_accepting = write.origin == Origin.SUGGESTION
    settle(pending.conversation, touched, Outcome.ACCEPTED if is_accepting else Outcome.EDITED)
    if any(segment.needs_recheck for segment in touched):
        request_recheck(pending.conversation)


def _revise(
    write: Write, versions: dict[int, int], change: Callable[[PendingRevision, list[Segment]], None]
) -> int:
    lexicon = detection_for(write.author.team_id).lexicon  # first, since loading it can be slow
    seen = {str(pk): version for pk, version in versions.items()}
    with transaction.atomic():
        conversation = Conversation.objects.locked(write.conversation_id)
        if write.client_id and (
            saved := conversation.revisions.filter(client_id=write.client_id).first()
        ):
            if saved.versions_seen != seen:
                raise ConflictError("stale", "This client id belongs to another change.")
            return saved.stamp_seen  # a retry, after the answer to the first try was lost
        take_claim(conversation, write.author)
        pending, stamp = PendingRevision(conversation), conversation.stamp
        change(pending, _segments_as_seen(conversation, versions))
        save_revision(pending, write, lexicon, seen)
        return stamp


def _segments_as_seen(conversation: Conversation, versions: dict[int, int]) -> list[Segment]:
    rows = conversation.segments.in_bulk(list(versions))
    if len(rows) < len(versions):
        raise Segment.DoesNotExist
    for pk, version in versions.items():
        require_current(rows[pk], version)
    return [rows[pk] for pk in versions]
