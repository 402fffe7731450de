"""Which finished reviews wait for a QA lead, and why."""

from collections.abc import Iterable, Mapping

from django.db import transaction
from django.db.models import Max, Q
from django.utils.crypto import salted_hmac

from reviewapp.accounts.access import require_role
from reviewapp.accounts.models import Role, User
from reviewapp.checks.findings import is_mismatched
from reviewapp.conversations.models.conversation import Conversation, ReviewState
from reviewapp.conversations.models.verdict import Verdict
from reviewapp.conversations.wording import current_wording, is_draft
from reviewapp.review import signals
from reviewapp.review.models import (
    Ending,
    Handover,
    Hold,
    HoldReason,
    HoldShare,
    Snapshot,
)


def reasons_to_hold(conversation: Conversation, user: User) -> list[HoldReason]:
    """Why it would be held if `user` finished it now."""
    is_drawn = _lot(conversation) < _share_held(conversation, user) < 100
    return foreseeable_reasons(conversation, user) + [HoldReason.SAMPLE] * is_drawn


def foreseeable_reasons(conversation: Conversation, user: User) -> list[HoldReason]:
    """All but the draw: a sample shows usual work only if the scribe does not know of it."""
    applies = {
        # Such a pair has no flags at all, and neither has any edit to it.
        HoldReason.MISMATCH: is_mismatched(conversation) and is_draft(conversation),
        HoldReason.REJECTED: _overrules_a_rejection(conversation, user),
        HoldReason.CRITICAL: conversation.open_critical,
        HoldReason.CANT_TELL: conversation.cant_tell and _has_new_unclear_places(conversation),
        HoldReason.QUESTION: conversation.open_questions,
        HoldReason.RETURNED: was_returned(conversation),
        HoldReason.TRAINEE: _share_held(conversation, user) == 100,
    }
    return [reason for reason, does in applies.items() if does]


def was_returned(conversation: Conversation) -> bool:
    """A lead has had it and not released it, so only a lead can."""
    last = conversation.holds.last()
    return last is not None and last.ending != Ending.RELEASED


def share_of(user_ids: Iterable[int]) -> int:
    """The highest among these people. A share ends when its scribe is made a lead."""
    shares = HoldShare.objects.filter(user__in=user_ids, user__role=Role.SCRIBE)
    return int(shares.aggregate(highest=Max("percent", default=0))["highest"])


def open_hold(conversation: Conversation, user: User, reasons: list[HoldReason]) -> Hold:
    """The conversation must be locked. It stays unfinished, so it can still fall overdue."""
    conversation.change(review_state=ReviewState.HELD, claim_ends_at=None)
    Handover.record(conversation, user)
    hold = conversation.holds.create(
        scribe=user,
        reasons=reasons,
        snapshot=Snapshot.objects.create(
            conversation=conversation, segments=current_wording(conversation)
        ),
    )
    signals.held.send(Hold, hold=hold)
    return hold


@transaction.atomic
def set_shares(lead: User, percents: Mapping[User, int]) -> None:
    require_role(lead, Role.QA)
    for scribe, percent in percents.items():
        HoldShare.objects.update_or_create(user=scribe, defaults={"percent": percent})


def _share_held(conversation: Conversation, user: User) -> int:
    """The highest of all who worked on it, so it is no way out to have a colleague finish."""
    if not is_draft(conversation):  # reopened, but left as it was released
        return 0
    revisions = conversation.revisions.exclude(author=None)
    verdicts = Verdict.objects.filter(segment__conversation=conversation)
    lately = _since_last_release(conversation)
    authors = (
        rows.filter(lately).values_list("author", flat=True) for rows in (revisions, verdicts)
    )
    return share_of({user.pk}.union(*authors))


def _overrules_a_rejection(conversation: Conversation, user: User) -> bool:
    """Anyone may take back their own. Another's may mean that this is the wrong patient."""
    rejections = conversation.handovers.filter(state=ReviewState.REJECTED).exclude(author=user)
    return rejections.filter(_since_last_release(conversation)).exists()


def _since_last_release(conversation: Conversation) -> Q:
    done = conversation.handovers.filter(state=ReviewState.DONE).last()
    return Q(created_at__gt=done.created_at) if done else Q()


def _has_new_unclear_places(conversation: Conversation) -> bool:
    """A place that a lead has already released as unclear is not held a second time."""
    last = conversation.releases.last()
    now = Snapshot(segments=current_wording(conversation))
    return last is None or not now.unclear_marks <= last.snapshot.unclear_marks


def _lot(conversation: Conversation) -> int:
    """From 0 to 99. It is the same at every finish, and only the site's secret key foretells it."""
    return int(salted_hmac("hold", str(conversation.pk), algorithm="sha256").hexdigest(), 16) % 100
