"""What a QA lead does with a held conversation, besides editing it and giving verdicts."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from reviewapp.accounts.access import require_role
from reviewapp.accounts.models import Role, User
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.models.conversation import Conversation, ReviewState
from reviewapp.conversations.models.text import Segment
from reviewapp.conversations.rulings import rulings_of
from reviewapp.review import signals
from reviewapp.review.claims import take_claim
from reviewapp.review.misses import record_misses
from reviewapp.review.models import Ending, Handover, Hold
from reviewapp.review.releases import release


@transaction.atomic
def release_hold(hold: Hold, lead: User, comments: str = "") -> None:
    """Nothing that holds a conversation may be left without a lead's word on it."""
    if not _take_up(hold, lead, Ending.RELEASED):
        return
    if unsettled := _unsettled(hold.conversation):
        raise ConflictError("unsettled", f"First settle {' and '.join(unsettled)}.")
    _end(hold, lead, Ending.RELEASED, comments)
    release(hold.conversation, lead, reviewed_by=hold.scribe)


@transaction.atomic
def return_hold(hold: Hold, lead: User, comments: str) -> None:
    """It goes back to its scribe's queue, and is held again when it is next finished."""
    if not _take_up(hold, lead, Ending.RETURNED):
        return
    if not comments and not hold.remarks.exists():
        raise ValidationError("Say what the scribe should do, here or in a comment on a passage.")
    _end(hold, lead, Ending.RETURNED, comments)
    is_still_here = hold.scribe.is_active and hold.scribe.team_id == lead.team_id
    hold.conversation.change(
        review_state=ReviewState.IN_REVIEW,
        claim_ends_at=None,
        assigned_to=hold.scribe if is_still_here else None,
    )
    Handover.record(hold.conversation, lead)
    signals.returned.send(Hold, hold=hold)


@transaction.atomic
def remark(hold: Hold, lead: User, segment_id: int, text: str) -> None:
    """Comment on a segment, in place of any earlier comment. An empty text takes that back."""
    _take_up(hold, lead)
    segment = Segment.objects.get(pk=segment_id, conversation=hold.conversation).successor()
    earlier = [one.pk for one in hold.remarks.all() if one.segment.successor() == segment]
    hold.remarks.filter(pk__in=earlier).delete()
    if text:
        hold.remarks.create(segment=segment, text=text)


def _take_up(hold: Hold, lead: User, ending: Ending | None = None) -> bool:
    """Lock and claim it. False for a retry, after the answer to the first try was lost."""
    require_role(lead, Role.QA)
    conversation = Conversation.objects.locked(hold.conversation_id)
    hold.refresh_from_db()
    hold.conversation = conversation
    if (hold.ending, hold.lead) == (ending, lead):
        return False
    if hold.ending:
        raise ConflictError("not_held", f"{hold.lead} has already {hold.ending} this conversation.")
    take_claim(conversation, lead)
    return True


def _end(hold: Hold, lead: User, ending: Ending, comments: str) -> None:
    hold.ending, hold.lead, hold.ended_at, hold.comments = ending, lead, timezone.now(), comments
    hold.save()
    record_misses(hold)
    hold.conversation.change(claimed_by=hold.scribe)  # it stays their work


def _unsettled(conversation: Conversation) -> list[str]:
    unclear = rulings_of(list(conversation.segments.current().filter(cant_tell__gt=0))).values()
    counts = {
        "open critical flag": conversation.open_critical,
        "unclear place": sum(
            ruled.by_lead_on(place) is None for ruled in unclear for place in ruled.unclear_places()
        ),
        "open question": conversation.open_questions,
    }
    return [f"{count} {name}{pluralize(count)}" for name, count in counts.items() if count]
