"""A site admin starts a team by inviting its first admin, and has no say in it after that."""

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest

from reviewapp.accounts import invitations
from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_change
from reviewapp.accounts.models import DEFAULT_TEAM_NAME, AccessEvent, Action, Role, Team

_STARTING = (Action.ADD_TEAM, Action.INVITE, Action.WITHDRAW_INVITATION)


def teams_seen_by(request: HttpRequest) -> QuerySet[Team]:
    _require_site_admin(request)
    people = Count("members", filter=Q(members__is_active=True))
    teams: QuerySet[Team] = Team.objects.annotate(people=people)
    return teams.order_by("name")


@transaction.atomic
def start_team(request: HttpRequest, name: str, admin: str) -> invitations.Link:
    """Until someone has joined it, the same name gives a new link in place of the last."""
    _require_site_admin(request)
    team = Team.objects.select_for_update(no_key=True).filter(name__iexact=name).first()
    if name.casefold() in _reserved_names() or (team and _has_been_used(team)):
        raise ValidationError({"name": "This name is taken."})
    team = team or team_named(request, name)
    invitations.withdraw(request, team.invitations.all())
    try:
        return invitations.invite(request, team, admin, Role.ADMIN)
    except ValidationError as error:
        raise ValidationError({"admin": error.messages}) from error


def team_named(request: HttpRequest | None, name: str) -> Team:
    """Made if it is new."""
    Team(name=name).clean_fields()
    team, is_new = Team.objects.get_or_create(name=name)
    if is_new:
        log_change(request, Action.ADD_TEAM, team_id=team.pk, detail=name)
    return team


def _require_site_admin(request: HttpRequest) -> None:
    if not signed_in_admin(request).is_site_admin:
        raise PermissionDenied("This needs a site admin.")


def _has_been_used(team: Team) -> bool:
    """One that everybody has left, or that an operator has filled, still holds patient data."""
    lines = AccessEvent.objects.filter(team=team).exclude(action__in=_STARTING)
    return team.members.exists() or lines.exists()


def _reserved_names() -> set[str]:
    """People land in these teams unasked, so nobody may be waiting there as their admin."""
    grants = settings.EARMARK_OIDC.grants if settings.EARMARK_OIDC else ()
    return {name.casefold() for name in (DEFAULT_TEAM_NAME, *(grant.team for grant in grants))}
