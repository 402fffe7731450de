"""Legal holds. They have nothing to do with a review that is held for a QA lead."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.retention.models import LegalHold, Policy
from reviewapp.review.signals import deleting


def legal_holds_of(team_id: int) -> QuerySet[LegalHold]:
    return LegalHold.objects.filter(team_id=team_id).select_related("placed_by")


def legal_holds_on(team_id: int, conversation_id: int) -> QuerySet[LegalHold]:
    return legal_holds_of(team_id).filter(Q(conversation=None) | Q(conversation=conversation_id))


@transaction.atomic
def place_legal_hold(request: HttpRequest, conversation: int | None, reason: str) -> LegalHold:
    """With no conversation it covers the whole team, and all that the team takes in later."""
    admin = signed_in_admin(request)
    Policy.locked(admin.team_id)
    if conversation and not Conversation.objects.kept_for(admin).filter(pk=conversation).exists():
        raise ValidationError({"conversation": "Your team has no conversation with that number."})
    hold = LegalHold.objects.create(
        team=admin.team, conversation_id=conversation, reason=reason, placed_by=admin
    )
    _log(request, Action.PLACE_LEGAL_HOLD, hold)
    return hold


@transaction.atomic
def lift_legal_hold(request: HttpRequest, pk: int) -> None:
    hold = get_object_or_404(legal_holds_of(signed_in_admin(request).team_id), pk=pk)
    _log(request, Action.LIFT_LEGAL_HOLD, hold)
    hold.delete()


def _log(request: HttpRequest, action: Action, hold: LegalHold) -> None:
    """Without the reason, which may name a patient."""
    scope = "" if hold.conversation_id else ", on the whole team"
    log_access(request, action, hold.conversation_id, detail=f"number {hold.pk}{scope}")


@receiver(deleting)
def _refuse_deletion(team_id: int, conversation_id: int, **details: Any) -> None:
    Policy.locked(team_id)
    if legal_holds_on(team_id, conversation_id).exists():
        raise ConflictError("legal_hold", "A legal hold keeps this conversation and its audits.")
