"""What an admin, or an operator's command (no request), does to someone's account."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from reviewapp.accounts import invitations, lockout, second_step, signals, tokens
from reviewapp.accounts.access import signed_in_admin, signed_in_user
from reviewapp.accounts.access_log import log_change
from reviewapp.accounts.models import Action, Invitation, Role, Team, User
from reviewapp.common.errors import ConflictError


def everyone() -> QuerySet[User]:
    """A name with a space is the product's own, such as the author of imported reviews."""
    people: QuerySet[User] = User.objects.annotate(has_second_step=second_step.HAS_SECOND_STEP)
    return people.exclude(username__contains=" ").order_by("-is_active", "username")


def managed_by(request: HttpRequest) -> QuerySet[User]:
    return everyone().filter(team_id=signed_in_admin(request).team_id)


def find_person(request: HttpRequest, pk: int) -> User:
    return get_object_or_404(managed_by(request), pk=pk)


@transaction.atomic
def change_role(request: HttpRequest | None, person: User, role: str) -> None:
    _lock(person)
    if role != person.role:
        if person.uses_sso:
            raise ConflictError("sso", f"The role of {person} follows their single sign-on groups.")
        _keep_an_admin(person)
        set_role(request, person, role)


def set_role(request: HttpRequest | None, person: User, role: str) -> None:
    log_change(request, Action.CHANGE_ROLE, subject=person, detail=f"{person.role} to {role}")
    person.change(role=role, is_site_admin=False)
    invitations.withdraw(request, Invitation.objects.filter(created_by=person))


@transaction.atomic
def set_site_admin(person: User, is_site_admin: bool) -> None:
    _lock(person)
    if is_site_admin and not person.is_admin:
        raise ConflictError("not_admin", f"{person} is not an admin.")
    if is_site_admin != person.is_site_admin:
        person.change(is_site_admin=is_site_admin)
        detail = "admin to site admin" if is_site_admin else "site admin to admin"
        log_change(None, Action.CHANGE_ROLE, subject=person, detail=detail)
        sent = Invitation.objects.filter(created_by=person)
        invitations.withdraw(None, sent.exclude(team=person.team))


@transaction.atomic
def move(person: User, team: Team) -> None:
    """For operators only: an admin who could move an account could follow it into another team."""
    _lock(person)
    if team != person.team:
        if person.uses_sso:
            raise ConflictError("sso", f"The team of {person} follows their single sign-on groups.")
        _keep_an_admin(person)
        set_team(None, person, team)


def set_team(request: HttpRequest | None, person: User, team: Team) -> None:
    cut_off(request, person)
    log_change(request, Action.CHANGE_TEAM, subject=person, detail="left")
    person.change(team=team)
    log_change(request, Action.CHANGE_TEAM, subject=person, detail=f"joined as {person.role}")


@transaction.atomic
def set_active(request: HttpRequest | None, person: User, is_active: bool) -> None:
    _lock(person)
    if is_active == person.is_active:
        return
    if not is_active:
        _keep_an_admin(person)
        cut_off(request, person)
    person.change(is_active=is_active)
    log_change(request, Action.REACTIVATE if is_active else Action.DEACTIVATE, subject=person)


def cut_off(request: HttpRequest | None, person: User) -> None:
    """Ends every way in that they hold, and hands their unfinished work back to the team."""
    _end_access(request, person)
    signals.left_team.send(User, user=person)


@transaction.atomic
def reset_password(request: HttpRequest | None, person: User) -> invitations.Link:
    """The old password may be in the wrong hands, so all that was got with it ends too."""
    _lock(person)
    _check_reset(request, person)
    if not person.is_active:
        raise ConflictError("deactivated", f"{person} is deactivated.")
    person.set_unusable_password()
    person.save(update_fields=["password"])
    _end_access(request, person)
    log_change(request, Action.RESET_PASSWORD, subject=person)
    return invitations.invite_back(request, person)


@transaction.atomic
def reset_second_step(request: HttpRequest | None, person: User) -> None:
    _check_reset(request, person)
    second_step.remove(request, person)
    _end_sessions(person)


@transaction.atomic
def unlock(request: HttpRequest | None, person: User) -> None:
    lockout.forget_failures(person)
    second_step.forget_wrong_codes(person)
    log_change(request, Action.UNLOCK, subject=person)


def may_reset(admin: User, person: User) -> bool:
    """Whoever resets an account can take it, so it must hold no more than they have."""
    return admin != person and (admin.is_site_admin or not person.is_site_admin)


def _check_reset(request: HttpRequest | None, person: User) -> None:
    if person.uses_sso:
        raise ConflictError("sso", f"{person} signs in through single sign-on.")
    if request and not may_reset(signed_in_user(request), person):
        raise PermissionDenied("You cannot reset your own account, or a site admin's.")


def _end_access(request: HttpRequest | None, person: User) -> None:
    _end_sessions(person)
    tokens.revoke(request, person.tokens.all())
    links = Invitation.objects.filter(user=person) | Invitation.objects.filter(created_by=person)
    invitations.withdraw(request, links)


def _end_sessions(person: User) -> None:
    person.change(session_generation=F("session_generation") + 1)
    person.refresh_from_db(fields=["session_generation"])


def _lock(person: User) -> None:
    """One change to a team's people at a time, so two admins cannot remove each other."""
    Team.objects.select_for_update(no_key=True).get(pk=person.team_id)
    person.refresh_from_db()


def _keep_an_admin(person: User) -> None:
    admins = person.team.members.filter(role=Role.ADMIN, is_active=True)
    if list(admins[:2]) == [person]:
        cause = f"{person} is the team's last admin. Make someone else an admin first."
        raise ConflictError("last_admin", cause)
