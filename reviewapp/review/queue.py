"""Which conversations wait for whom, and in what order."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import reduce
from operator import or_

from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.db import models, transaction
from django.db.models import Case, Count, F, OrderBy, Q, When
from django.utils import timezone

from reviewapp.accounts.access import require_role
from reviewapp.accounts.models import Role, User
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.models.conversation import (
    UNFINISHED,
    Conversation,
    ConversationQuerySet,
    ReviewState,
)
from reviewapp.review.claims import claim, let_go
from reviewapp.review.models import Ending, Hold

MAX_PHRASE = 100
PAGE_SIZE = 50

_SEARCHED = ("title", "patient", "encounter", "clinician", "client", "specialty", "external_id")
_SOONEST = F("due_at").asc(nulls_last=True)
# A warning that leaves no estimate, as for the wrong recording, is worse than any estimate.
_LEAST_ACCURATE = Case(
    When(accuracy=None, warnings__0__isnull=False, then=-1.0), default="accuracy"
).asc(nulls_last=True)
_CANDIDATES = 50  # more than ever ask at one moment
_HELD = Q(review_state=ReviewState.HELD)
_TO_REVIEW = UNFINISHED & ~_HELD


class View(models.TextChoices):
    OPEN = "open", "To review"
    MINE = "mine"
    UNASSIGNED = "unassigned"
    OVERDUE = "overdue"
    QUESTIONS = "questions"
    HELD = "held"
    DONE = "done"


class Order(models.TextChoices):
    DUE = "due", "Due time"
    RISK = "risk", "Clinical risk"
    ACCURACY = "accuracy", "Least accurate"


_KEYS: dict[str, tuple[str | OrderBy, ...]] = {
    Order.DUE: (_SOONEST, "-risk", "id"),
    Order.RISK: ("-risk", _SOONEST, "id"),
    Order.ACCURACY: (_LEAST_ACCURATE, _SOONEST, "id"),
}


def page_of(
    user: User, view: str, order: str, search: str, page: int | str | None
) -> tuple[Page[Conversation], dict[str, int]]:
    """Also returns how many conversations match the search in each view."""
    matching, conditions = _matching(user, search), _conditions(user)
    counts = matching.aggregate(
        **{str(name): Count("pk", filter=condition) for name, condition in conditions.items()}
    )
    rows = matching.filter(conditions[view]).with_status()
    rows = rows.order_by(*(("-finished_at", "-id") if view == View.DONE else _KEYS[order]))
    pages = Paginator(rows, PAGE_SIZE)
    pages.count = counts[view]  # which saves searching again
    return pages.get_page(page), counts


def returned_among(conversations: Iterable[Conversation]) -> set[int]:
    """The ids of those that a lead has sent back, and that are not yet finished again."""
    in_review = [row.pk for row in conversations if row.review_state == ReviewState.IN_REVIEW]
    holds = Hold.objects.filter(conversation__in=in_review)
    last_endings = dict(holds.values_list("conversation", "ending"))
    return {pk for pk, ending in last_endings.items() if ending == Ending.RETURNED}


def claim_next(
    user: User, order: str, leaving: int | None = None, held: bool = False
) -> int | None:
    """The user's own come first, then the unassigned. Two who ask at once get different ones.

    With `held`, a QA lead gets the next that waits for one.
    """
    if held:
        require_role(user, Role.QA)
    visible = Conversation.objects.visible_to(user)
    if leaving and visible.filter(pk=leaving).exists():
        let_go(leaving, user)
    others = visible.exclude(pk=leaving) if leaving else visible
    ready = others.exclude(checked_at=None).exclude(recording__playback_key="")
    for view in [View.HELD] if held else [View.MINE, View.UNASSIGNED]:
        free = ready.filter(_conditions(user)[view], Q(claimed_by=user) | _unclaimed())
        for pk in free.order_by(*_KEYS[order]).values_list("pk", flat=True)[:_CANDIDATES]:
            with suppress(ConflictError, Conversation.DoesNotExist):
                claim(pk, user)
                return pk
    return None


@transaction.atomic
def assign(user: User, ids: Collection[int], to: str | None) -> int:
    """Returns how many changed. Whoever is at work on one keeps it until their claim ends."""
    require_role(user, Role.QA)
    assignee = colleagues(user).filter(username=to).first()
    if to and not assignee:
        raise ValidationError({"to": "Nobody in your team has that user name."})
    chosen = Conversation.objects.visible_to(user).filter(_TO_REVIEW, pk__in=ids)
    return chosen.update(assigned_to=assignee)


def colleagues(user: User) -> models.QuerySet[User]:
    return User.objects.filter(team_id=user.team_id, is_active=True).order_by("username")


def _conditions(user: User) -> dict[str, Q]:
    begun = Q(claimed_by=user) & (Q(assigned_to=None) | ~_unclaimed())
    return {
        View.OPEN: _TO_REVIEW,
        View.MINE: _TO_REVIEW & (Q(assigned_to=user) | begun),
        View.UNASSIGNED: _TO_REVIEW & Q(assigned_to=None) & _unclaimed(),
        View.OVERDUE: UNFINISHED & Q(due_at__lt=timezone.now()),
        View.QUESTIONS: Q(open_questions__gt=0),
        View.HELD: UNFINISHED & _HELD,
        View.DONE: ~UNFINISHED,
    }


def _unclaimed() -> Q:
    return Q(claim_ends_at=None) | Q(claim_ends_at__lte=timezone.now())


def _matching(user: User, phrase: str) -> ConversationQuerySet:
    """Each word of the phrase must be in one of the details."""
    rows = Conversation.objects.visible_to(user)
    for word in phrase.split():
        rows = rows.filter(reduce(or_, (Q(**{f"{name}__icontains": word}) for name in _SEARCHED)))
    return rows
