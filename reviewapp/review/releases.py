"""Making a text the record. The conversation must be locked."""

from django.utils import timezone

from detector.lexicon.groups import Severity
from reviewapp.accounts.models import User
from reviewapp.conversations.coverage import is_heard_in_full
from reviewapp.conversations.models.conversation import Conversation, ReviewState
from reviewapp.conversations.wording import current_wording, digest
from reviewapp.registry.current import detection_for
from reviewapp.review import signals
from reviewapp.review.changes import find_changes
from reviewapp.review.models import Handover, Release, Snapshot, Source


def release(
    conversation: Conversation,
    user: User,
    *,
    reviewed_by: User | None,
    source: Source = Source.REVIEW,
) -> Release:
    """Unchanged text makes no new release. An amended one stays the first reviewer's work."""
    wording, last = current_wording(conversation), conversation.releases.last()
    is_new = digest(wording) != conversation.released_digest
    if last is None or is_new:
        snapshot = Snapshot.objects.create(conversation=conversation, segments=wording)
        made = Release(
            conversation=conversation,
            number=conversation.release_number + 1,
            revision=conversation.revisions.last(),
            snapshot=snapshot,
            source=source,
            reviewed_by=last.reviewed_by if last else reviewed_by,
            released_by=user,
        )
        if last:
            _describe_amendment(made, last.snapshot)
    else:
        made = last
    conversation.change(
        review_state=ReviewState.DONE,
        finished_at=timezone.now(),
        claim_ends_at=None,
        release_number=made.number,
        released_digest=digest(wording),
    )
    Handover.record(conversation, user)
    made.heard_ms = conversation.heard_ms
    made.heard_in_full = (
        source == Source.REFERENCE
        or (last is not None and last.heard_in_full)
        or (source == Source.REVIEW and is_heard_in_full(conversation, _reviewers(conversation)))
    )
    made.save()
    signals.released.send(Release, release=made, is_new=is_new)
    return made


def withdraw_last_release(conversation: Conversation) -> None:
    """It may be in the wrong patient's record, so a lead must hear of it, as of a critical fix."""
    last = conversation.releases.filter(number=conversation.release_number)
    last.update(withdrawn_at=timezone.now(), acknowledged_by=None, acknowledged_at=None)
    if conversation.released_digest:
        signals.withdrawn.send(Release, release=last.get())
    conversation.change(released_digest="")  # if reopened, it is a draft until released anew


def _reviewers(conversation: Conversation) -> set[int]:
    editors = conversation.revisions.exclude(author=None).values_list("author", flat=True)
    return {*editors, *conversation.handovers.values_list("author", flat=True)}


def _describe_amendment(amendment: Release, before: Snapshot) -> None:
    """It is as severe as its worst change. A new speaker or a newly unclear word is major."""
    after, lexicon = amendment.snapshot, detection_for(amendment.conversation.team_id).lexicon
    changes = list(find_changes(before.passages, after.passages, lexicon))
    amendment.changes = [change.as_record() for change in changes]
    found = {Severity.MINOR, *(change.assessment.severity for change in changes)}
    speakers = {word.id: passage.speaker for passage in before.passages for word in passage.words}
    if after.unclear_marks - before.unclear_marks or any(
        speakers.get(word.id, passage.speaker) != passage.speaker
        for passage in after.passages
        for word in passage.words
    ):
        found.add(Severity.MAJOR)
    amendment.severity = next(severity for severity in Severity if severity in found)
