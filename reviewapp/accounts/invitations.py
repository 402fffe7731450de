"""One-use links, on which someone new or someone whose password was reset chooses a password."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from reviewapp.accounts.access import signed_in_admin, signed_in_user
from reviewapp.accounts.access_log import log_change
from reviewapp.accounts.keys import digest
from reviewapp.accounts.lockout import forget_failures
from reviewapp.accounts.models import Action, Invitation, Team, User, new_secret
from reviewapp.accounts.users import add_user, set_password

_INVITATION_LIFE = timedelta(days=7)
_RESET_LIFE = timedelta(days=1)


@dataclass(frozen=True)
class Link:
    """The only moment at which an invitation's address is known."""

    invitation: Invitation
    url: str


def newcomers(team_id: int) -> QuerySet[Invitation]:
    return Invitation.objects.filter(team_id=team_id, user=None)


@transaction.atomic
def invite(request: HttpRequest | None, team: Team, username: str, role: str) -> Link:
    """Inviting the same name again ends the earlier link."""
    invitation = Invitation(team=team, username=User.normalize_username(username), role=role)
    invitation.clean_fields(exclude=["user", "sha256", "created_by", "expires_at"])
    if User.objects.filter(username__iexact=invitation.username).exists():
        raise ValidationError({"username": "This name is taken."})
    withdraw(request, newcomers(team.pk).filter(username__iexact=invitation.username))
    log_change(request, Action.INVITE, team_id=team.pk, detail=f"{invitation.username} as {role}")
    return _issue(request, invitation, _INVITATION_LIFE)


def invite_back(request: HttpRequest | None, person: User) -> Link:
    invitation = Invitation(
        team=person.team, username=person.username, role=person.role, user=person
    )
    return _issue(request, invitation, _RESET_LIFE)


@transaction.atomic
def withdraw(request: HttpRequest | None, invitations: QuerySet[Invitation]) -> None:
    for invitation in invitations.select_for_update():
        team_id, name = invitation.team_id, invitation.username
        log_change(request, Action.WITHDRAW_INVITATION, team_id=team_id, detail=name)
        invitation.delete()


def withdraw_one(request: HttpRequest, pk: int) -> None:
    chosen = newcomers(signed_in_admin(request).team_id).filter(pk=pk)
    get_object_or_404(chosen)
    withdraw(request, chosen)


def opened_by(token: str) -> QuerySet[Invitation]:
    return Invitation.objects.filter(sha256=digest(token), expires_at__gt=timezone.now())


@transaction.atomic
def accept(request: HttpRequest, token: str, password: str) -> User | None:
    """None if the link no longer works. A refused password does not use it up."""
    invitation = opened_by(token).select_for_update().first()
    if invitation is None:
        return None
    if user := invitation.user:
        set_password(user, password)
        log_change(request, Action.CHANGE_PASSWORD, subject=user, detail="by link")
    else:
        user = add_user(invitation.username, password, invitation.role, invitation.team.name)
        log_change(request, Action.ADD_USER, subject=user, detail=f"{user.role}, by invitation")
    invitation.delete()
    forget_failures(user)
    return user


def _issue(request: HttpRequest | None, invitation: Invitation, life: timedelta) -> Link:
    token = new_secret()
    invitation.sha256, invitation.expires_at = digest(token), timezone.now() + life
    invitation.created_by = signed_in_user(request) if request else None
    invitation.save()
    # The token is in the query, which no log of ours records.
    return Link(invitation, settings.EARMARK_URL + reverse("join", query={"token": token}))
