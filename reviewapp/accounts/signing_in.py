"""The way from a right password to a session."""

import time
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, resolve_url
from django.utils.http import url_has_allowed_host_and_scheme

from reviewapp.accounts import second_step
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action, User

_HALFWAY = "halfway"
_HALFWAY_SECONDS = 600


@dataclass(frozen=True)
class Destination:
    """Where to go after signing in. A page that was signed out names who was at it."""

    address: str = ""
    user_id: str = ""

    @classmethod
    def of(cls, request: HttpRequest) -> "Destination":
        address = request.POST.get("next") or request.GET.get("next", "")
        is_ours = url_has_allowed_host_and_scheme(address, request.get_host(), request.is_secure())
        return cls(address if is_ours else "", request.GET.get("was", ""))

    def address_for(self, user: User) -> str:
        is_theirs = self.address and self.user_id in ("", str(user.pk))
        return self.address if is_theirs else resolve_url(settings.LOGIN_REDIRECT_URL)


@dataclass(frozen=True)
class Halfway:
    """Someone who has given their password, and is a stranger until they have given a code."""

    user: User
    address: str


def admit(request: HttpRequest, user: User, destination: Destination) -> HttpResponse:
    """For someone who has just given or chosen their password."""
    address = destination.address_for(user)
    if not second_step.has_second_step(user):
        if not settings.EARMARK_REQUIRE_SECOND_STEP:
            sign_in(request, user, "password")
            return HttpResponseRedirect(address)
        second_step.begin(user)
    request.session.cycle_key()
    request.session[_HALFWAY] = [user.pk, user.get_session_auth_hash(), time.time(), address]
    return redirect("second-step")


def halfway(request: HttpRequest) -> Halfway | None:
    if _HALFWAY not in request.session:
        return None
    user_id, auth_hash, since, address = request.session[_HALFWAY]
    user = User.objects.filter(pk=user_id, is_active=True).first()
    is_fresh = time.time() - since < _HALFWAY_SECONDS
    if user and is_fresh and user.get_session_auth_hash() == auth_hash:
        return Halfway(user, address)
    return None


def sign_in(request: HttpRequest, user: User, means: str) -> None:
    request.session.pop(_HALFWAY, None)
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    # A fixed end, which noting activity does not move.
    request.session.set_expiry(timedelta(seconds=settings.SESSION_COOKIE_AGE))
    log_access(request, Action.SIGN_IN, detail=means)
