"""Lock-out after failed sign-ins. django-axes counts them in the database.

An address alone is never locked, since a whole hospital may share one.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from axes.attempts import get_cool_off_threshold
from axes.handlers.database import AxesDatabaseHandler
from axes.handlers.proxy import AxesProxyHandler
from axes.helpers import get_client_username
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth import authenticate, user_login_failed
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac

from reviewapp.accounts.access_log import log_change
from reviewapp.accounts.models import Action, User

Credentials = dict[str, Any]

# A name is locked everywhere once it has failed as often as would lock it at so many addresses.
_ADDRESSES = 10


class Handler(AxesDatabaseHandler):
    def get_failures(self, request: HttpRequest, credentials: Credentials | None = None) -> int:
        by_address = _failures([get_client_username(request, credentials)])
        here = super().get_failures(request, credentials)
        return max(here, by_address.total() // _ADDRESSES)

    def user_login_failed(
        self, sender: Any, credentials: Credentials, request: Any = None, **details: Any
    ) -> None:
        was_locked = request.axes_locked_out
        super().user_login_failed(sender, credentials, request, **details)
        person = User.objects.filter(username=credentials["username"]).first()
        log_change(request, Action.FAILED_SIGN_IN, subject=person)
        if request.axes_locked_out and not was_locked:
            log_change(request, Action.LOCK_OUT, subject=person)


def hidden_name(request: HttpRequest | None, credentials: Credentials) -> str:
    """People type passwords into the name's box, so what was typed is not stored."""
    return salted_hmac("lock-out", credentials["username"] or "", algorithm="sha256").hexdigest()


def refuse(request: HttpRequest, response: HttpResponse, credentials: Credentials) -> HttpResponse:
    minutes = int(settings.AXES_COOLOFF_TIME.total_seconds() // 60)
    cause = f"Wait {minutes} minutes, or ask an admin to unlock your account."
    if request.path.startswith("/api/"):
        problem = {"detail": f"Too many failed attempts. {cause}", "code": "locked_out"}
        return JsonResponse(problem, status=429)
    return turn_away(request, "Too many failed attempts", cause, status=429)


def turn_away(request: HttpRequest, heading: str, cause: str, status: int) -> HttpResponse:
    context = {"heading": heading, "cause": cause}
    return render(request, "accounts/turned_away.html", context, status=status)


def confirm_password(request: HttpRequest, user: User, password: str) -> None:
    """Counts as an attempt to sign in, so call it outside any transaction."""
    plain_request = getattr(request, "_request", request)  # the one that axes' middleware sees
    if not authenticate(plain_request, username=user.username, password=password):
        raise ValidationError({"password": "That is not your password."})


def may_try(request: HttpRequest, user: User) -> bool:
    if AxesProxyHandler.is_allowed(request, {"username": user.username}):
        return True
    request.axes_locked_out = True  # type: ignore[attr-defined]
    return False


def count_failure(request: HttpRequest, user: User) -> None:
    user_login_failed.send(__name__, credentials={"username": user.username}, request=request)


def locked_among(people: Iterable[User]) -> set[int]:
    """The ids of those who are locked out at some address."""
    ids = {_name_of(person): person.pk for person in people}
    limit, totals, locked = settings.AXES_FAILURE_LIMIT, Counter[str](), set()
    for (name, _), count in _failures(ids).items():
        totals[name] += count
        if count >= limit or totals[name] >= limit * _ADDRESSES:
            locked.add(ids[name])
    return locked


def forget_failures(person: User) -> None:
    AxesProxyHandler.reset_attempts(username=_name_of(person))


def _name_of(person: User) -> str:
    return hidden_name(None, {"username": person.username})


def _failures(names: Iterable[str]) -> Counter[tuple[str, str | None]]:
    """For each name and address."""
    recent = AccessAttempt.objects.filter(
        username__in=names, attempt_time__gte=get_cool_off_threshold(None)
    )
    counts = Counter[tuple[str, str | None]]()
    for name, address, count in recent.values_list(
        "username", "ip_address", "failures_since_start"
    ):
        counts[str(name), address] += count
    return counts
