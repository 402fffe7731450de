"""Rulings on words that leave the text as it is."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from detector.lexicon.groups import Severity
from reviewapp.accounts.models import User
from reviewapp.checks.settling import overlap, settle, standing_flags
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.anchors import anchor, find_run, locate
from reviewapp.conversations.listening import has_played
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.text import Segment
from reviewapp.conversations.models.verdict import Decision, Verdict
from reviewapp.conversations.rulings import Rulings
from reviewapp.review.claims import take_claim
from reviewapp.review.editing import require_current
from reviewapp.review.holds import was_returned


@transaction.atomic
def rule(
    segment: Segment,
    user: User,
    word_ids: Sequence[int | None],
    is_gap: bool,
    decision: Decision | None,
) -> None:
    """Without a decision, withdraw the verdict on these words."""
    conversation = _hold_segment(segment, user)
    place = _find_gap(word_ids, segment) if is_gap else find_run(word_ids, segment.word_ids)
    if place is None:
        raise ConflictError("stale", "These words have changed since you read them.")
    flag = next((f for f, its in standing_flags(segment).items() if _is_same(its, place)), None)
    if decision == Decision.KEEP and (flag is None or flag.severity == Severity.CRITICAL):
        _require_played(conversation, user, segment, place)
    verdicts = list(segment.verdicts.filter(withdrawn_at=None).exclude(decision=Decision.CONFIRM))
    if decision == Decision.KEEP and not user.is_lead:
        _require_no_leads_doubt(conversation, segment, verdicts, place)
    # A lead's ruling lies over a scribe's verdict, and neither can take the other's away.
    peers = [verdict for verdict in verdicts if verdict.by_lead == user.is_lead]
    same = [verdict for verdict in peers if _is_same(locate(verdict, segment), place)]
    if decision is None:
        _withdraw(same or [verdict for verdict in peers if _touches(verdict, segment, place)])
    elif not (same and same[-1] == verdicts[-1] and same[-1].decision == decision):
        _withdraw(same)
        fields = anchor(segment.word_ids, place)
        if flag:  # a gap's verdict has to move as its flag does
            fields = {name: getattr(flag, name) for name in fields}
        segment.verdicts.create(decision=decision, author=user, by_lead=user.is_lead, **fields)
    settle(conversation, [segment])


@transaction.atomic
def confirm(segment: Segment, user: User, version: int, confirmed: bool) -> None:
    """Say that a whole segment was heard and is right, or take that back."""
    conversation = _hold_segment(segment, user, version)
    confirmations = segment.verdicts.filter(decision=Decision.CONFIRM, withdrawn_at=None)
    if confirmed:
        _require_played(conversation, user, segment, range(len(segment.stored_words)))
        confirmations.get_or_create(
            segment=segment,
            decision=Decision.CONFIRM,
            author=user,
            word_ids=list(segment.word_ids),
            is_gap=False,
            defaults={"by_lead": user.is_lead},
        )
    else:
        _withdraw([one for one in confirmations if user.is_lead or not one.by_lead])
    settle(conversation, [segment])


def _hold_segment(segment: Segment, user: User, version: int | None = None) -> Conversation:
    conversation = Conversation.objects.locked(segment.conversation_id)
    take_claim(conversation, user)
    segment.refresh_from_db()
    require_current(segment, version)
    return conversation


def _require_played(conversation: Conversation, user: User, segment: Segment, place: range) -> None:
    if not has_played(conversation, user, segment, place):
        raise ConflictError("not_played", "Play these words before you say that they are right.")


def _require_no_leads_doubt(
    conversation: Conversation, segment: Segment, verdicts: list[Verdict], place: range
) -> None:
    """Keeping would lift the mark unseen, unless the work was returned and so goes back to QA."""
    leads = Rulings(segment, (verdict for verdict in verdicts if verdict.by_lead))
    is_doubted = any(overlap(place, unclear) for unclear in leads.unclear_places())
    if is_doubted and not was_returned(conversation):
        cause = "A QA lead could not tell these words, so only a lead can keep them."
        raise ConflictError("lead_ruled", cause)


def _find_gap(neighbours: Sequence[int | None], segment: Segment) -> range | None:
    ids = [None, *segment.word_ids, None]
    at = next((at for at in range(len(ids) - 1) if ids[at : at + 2] == list(neighbours)), None)
    return None if at is None else range(at, at)


def _is_same(one: range | None, other: range) -> bool:
    """All empty ranges are equal, so `==` would not tell two gaps apart."""
    return one is not None and (one.start, one.stop) == (other.start, other.stop)


def _touches(verdict: Verdict, segment: Segment, place: range) -> bool:
    ids = segment.word_ids[place.start : place.stop]
    return not verdict.is_gap and not set(ids).isdisjoint(verdict.word_ids)


def _withdraw(verdicts: list[Verdict]) -> None:
    Verdict.objects.filter(pk__in=[one.pk for one in verdicts]).update(withdrawn_at=timezone.now())
