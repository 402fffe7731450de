"""Who is working on a conversation, and how their review ends."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.checks.rechecks import request_recheck
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.access import lack_of_audio
from reviewapp.conversations.listening import Span, record_played
from reviewapp.conversations.models.conversation import Conversation, ReviewState
from reviewapp.conversations.models.verdict import Verdict
from reviewapp.jobs.models import JobState
from reviewapp.jobs.queueing import retry_if_failed
from reviewapp.review import signals
from reviewapp.review.holds import open_hold, reasons_to_hold
from reviewapp.review.models import Ending, Handover
from reviewapp.review.releases import release, withdraw_last_release

CLAIM_IDLE_TIME = timedelta(minutes=15)

_REJECTED = "This conversation was rejected. Reopen it to go on."


def take_claim(conversation: Conversation, user: User) -> None:
    """Take or renew the claim on a locked conversation, reopening it if it was released.

    A rejection may mean the wrong patient, so nothing sent late from an old page undoes it.
    """
    if conversation.rejection:
        raise ConflictError("finished", _REJECTED)
    _take(conversation, user)


def obstacle_to_claiming(conversation: Conversation, user: User) -> ConflictError | None:
    if lack := lack_of_audio(conversation):
        return lack
    if conversation.rejection:
        return ConflictError("finished", _REJECTED)
    if conversation.finished_at:
        cause = f"This is release {conversation.release_number}. Reopen it to make an amendment."
        return ConflictError("finished", cause)
    return _obstacle(conversation, user)


def _obstacle(conversation: Conversation, user: User) -> ConflictError | None:
    if conversation.review_state == ReviewState.HELD and not user.is_lead:
        return ConflictError("held", "This is held for a QA lead, who will release or return it.")
    if conversation.has_reference and not conversation.checked_at:
        cause = "This conversation was imported with its review, which is applied after the check."
        return ConflictError("not_ready", cause)
    if conversation.claimed_by_id != user.pk and conversation.holder:
        return ConflictError("claimed", f"{conversation.holder} is reviewing this conversation.")
    return None


def _take(conversation: Conversation, user: User) -> None:
    if obstacle := lack_of_audio(conversation) or _obstacle(conversation, user):
        raise obstacle
    is_held = conversation.review_state == ReviewState.HELD
    conversation.change(
        claimed_by=user,
        claim_ends_at=timezone.now() + CLAIM_IDLE_TIME,
        review_state=ReviewState.HELD if is_held else ReviewState.IN_REVIEW,
    )
    if conversation.finished_at:
        conversation.change(finished_at=None, rejection="")
        Handover.record(conversation, user)
        signals.reopened.send(Conversation, conversation=conversation, user=user)


@transaction.atomic
def claim(conversation_id: int, user: User) -> None:
    conversation = Conversation.objects.locked(conversation_id)
    if obstacle := obstacle_to_claiming(conversation, user):
        raise obstacle
    is_new = conversation.holder is None
    take_claim(conversation, user)
    if is_new:
        request_recheck(conversation)


@transaction.atomic
def let_go(conversation_id: int, user: User) -> None:
    """A conversation that was only looked at goes back to the queue as it was."""
    conversation = Conversation.objects.locked(conversation_id)
    if not conversation.is_claimed_by(user):
        return
    conversation.change(claim_ends_at=None)
    if not has_work(conversation):
        conversation.change(claimed_by=None, review_state=ReviewState.UNREVIEWED)


def has_work(conversation: Conversation) -> bool:
    """Whether anyone has done more than look at it and listen."""
    verdicts = Verdict.objects.filter(segment__conversation=conversation)
    work = (conversation.revisions, verdicts, conversation.questions, conversation.handovers)
    return any(rows.exists() for rows in work)


@transaction.atomic
def note_played(conversation_id: int, user: User, spans_ms: Iterable[Span]) -> Conversation:
    conversation = Conversation.objects.locked(conversation_id)
    record_played(conversation, user, spans_ms)
    if conversation.is_claimed_by(user):  # listening is not idling
        take_claim(conversation, user)
    return conversation


@transaction.atomic
def finish_review(conversation_id: int, user: User) -> None:
    """Release the text, or hold it for a QA lead. Finishing again changes nothing."""
    conversation = Conversation.objects.locked(conversation_id)
    if conversation.check_state != JobState.DONE:
        raise ConflictError("not_ready", "This conversation has not been checked yet.")
    if conversation.review_state in (ReviewState.HELD, ReviewState.DONE):
        return
    take_claim(conversation, user)
    if reasons := reasons_to_hold(conversation, user):
        open_hold(conversation, user, reasons)
    else:
        release(conversation, user, reviewed_by=user)


@transaction.atomic
def reject(conversation_id: int, user: User, reason: str, note: str) -> None:
    conversation = Conversation.objects.locked(conversation_id)
    if conversation.rejection != reason:
        _take(conversation, user)
        now = timezone.now()
        conversation.holds.filter(ending="").update(ending=Ending.REJECTED, lead=user, ended_at=now)
        conversation.change(
            review_state=ReviewState.REJECTED, rejection=reason, finished_at=now, claim_ends_at=None
        )
        withdraw_last_release(conversation)
        Handover.record(conversation, user, note)
        signals.rejected.send(Conversation, conversation=conversation, user=user)


@transaction.atomic
def reopen(conversation_id: int, user: User) -> None:
    conversation = Conversation.objects.locked(conversation_id)
    _take(conversation, user)
    request_recheck(conversation)


@transaction.atomic
def retry_check(conversation: Conversation) -> None:
    retried = [job for job in conversation.jobs if retry_if_failed(job)]
    if not retried:
        raise ConflictError("not_failed", "This conversation's check has not failed.")
