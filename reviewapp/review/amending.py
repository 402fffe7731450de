"""Putting a released text right, and a lead's word that a critical fix has been passed on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from reviewapp.accounts.access import require_role
from reviewapp.accounts.models import Role, User
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.access import require_audio_kept
from reviewapp.conversations.models.conversation import Conversation, ReviewState
from reviewapp.conversations.models.text import Origin
from reviewapp.conversations.revising import PendingRevision
from reviewapp.registry.current import detection_for
from reviewapp.review.editing import Write, save_revision
from reviewapp.review.models import Release, Source
from reviewapp.review.models.release import UNACKNOWLEDGED
from reviewapp.review.releases import release


@dataclass(frozen=True, slots=True)
class Fix:
    """The words with the ids `old` should read `new`.

    With no `old`, the new words go after the word with the id `after`, or else at the very start.
    """

    old: Sequence[int]
    new: Sequence[str]
    after: int | None = None


def amend_from_audit(conversation_id: int, author: User, fixes: Sequence[Fix]) -> Release:
    """Make the fixes as one revision, and release that. It is not held."""
    lexicon = detection_for(author.team_id).lexicon
    with transaction.atomic():
        conversation = Conversation.objects.locked(conversation_id)
        require_audio_kept(conversation)
        if conversation.review_state != ReviewState.DONE:
            cause = "This conversation has been reopened. Amend it once it is released again."
            raise ConflictError("not_released", cause)
        pending = PendingRevision(conversation)
        _make(pending, fixes)
        save_revision(pending, Write(conversation_id, author, Origin.AUDIT), lexicon, {})
        return release(conversation, author, reviewed_by=None, source=Source.AUDIT)


def acknowledge(amendment: Release, user: User) -> None:
    require_role(user, Role.QA)
    waiting = Release.objects.filter(UNACKNOWLEDGED, pk=amendment.pk)
    waiting.update(acknowledged_by=user, acknowledged_at=timezone.now())


def _make(pending: PendingRevision, fixes: Sequence[Fix]) -> None:
    segments = list(pending.conversation.segments.current())
    gone = {word_id for fix in fixes for word_id in fix.old}
    added: defaultdict[int | None, list[str]] = defaultdict(list)  # after the word with this id
    for fix in fixes:
        added[fix.old[0] if fix.old else fix.after] += fix.new
    present = {None, *(word_id for segment in segments for word_id in segment.word_ids)}
    if not segments or not present.issuperset([*gone, *added]):
        raise ConflictError("stale", "These words have changed since they were audited.")
    for segment in segments:
        texts = added.pop(None, [])
        for word in segment.words:
            texts += [word.text] * (word.id not in gone) + added.get(word.id, [])
        if texts != [word.text for word in segment.words]:
            pending.retype(segment, " ".join(texts))
