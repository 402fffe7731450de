"""Writing the access log. `retention.log` reads it."""

from collections.abc import Iterable
from datetime import timedelta

from django.http import HttpRequest
from django.utils import timezone

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.models import AccessEvent, Action, User, Via

_ONE_SITTING = timedelta(minutes=10)
_MAX_DETAIL = 200


def log_access(
    request: HttpRequest, action: Action, conversation_id: int | None = None, *, detail: str = ""
) -> None:
    _event(request, action, conversation_id=conversation_id, detail=detail).save()


def log_access_once(
    request: HttpRequest, action: Action, conversation_id: int | None = None
) -> None:
    """Log one line for a sitting, where each seek or saved word is a request of its own."""
    recent = AccessEvent.objects.filter(
        conversation_id=conversation_id,
        user=signed_in_user(request),
        action=action,
        at__gt=timezone.now() - _ONE_SITTING,
    )
    if not recent.exists():
        log_access(request, action, conversation_id)


def log_each(
    request: HttpRequest | None,
    action: Action,
    conversation_ids: Iterable[int],
    *,
    team_id: int | None = None,
    detail: str = "",
) -> None:
    """A line for each conversation that a page, an export or a command (no request) draws on."""
    AccessEvent.objects.bulk_create(
        (
            _event(request, action, conversation_id=pk, team_id=team_id, detail=detail)
            for pk in conversation_ids
        ),
        batch_size=1000,
    )


def log_change(
    request: HttpRequest | None,
    action: Action,
    *,
    subject: User | None = None,
    team_id: int | None = None,
    detail: str = "",
) -> None:
    """Something done to a person, a team or the site. With no request, a command did it.

    The line belongs to the team given, or else the subject's, or else the actor's. With none of
    them it belongs to the site, and every admin sees it. `detail` never holds patient data.
    """
    _event(request, action, subject=subject, team_id=team_id, detail=detail).save()


def _event(
    request: HttpRequest | None,
    action: Action,
    *,
    conversation_id: int | None = None,
    subject: User | None = None,
    team_id: int | None = None,
    detail: str = "",
) -> AccessEvent:
    asker = getattr(request, "user", None)
    user = asker if isinstance(asker, User) else None
    if team_id is None and (member := subject or user):
        team_id = member.team_id
    return AccessEvent(
        user=user,
        team_id=team_id,
        action=action,
        conversation_id=conversation_id,
        subject=subject,
        detail=detail[:_MAX_DETAIL],
        via=_via(request),
        address=(request.META.get("REMOTE_ADDR") or None) if request is not None else None,
    )


def _via(request: HttpRequest | None) -> Via:
    if request is None:
        return Via.COMMAND
    return Via.TOKEN if getattr(request, "auth", None) else Via.BROWSER
