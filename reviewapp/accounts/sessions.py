"""Idle sign-out, and what else is noted of a request's sender without a write each time."""

import time
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY, logout, user_logged_in
from django.contrib.sessions.backends.base import UpdateError
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponseBase
from rest_framework.permissions import SAFE_METHODS

from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action, Token
from reviewapp.accounts.tokens import note_use
from reviewapp.common.logs import View

_ACTIVE_AT = "active_at"
_NOTE_EVERY_SECONDS = 60


def watch_activity(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponseBase:
        if SESSION_KEY in request.session and seconds_left(request) <= 0:
            sign_out(request, Action.IDLE_SIGN_OUT)
        response = get_response(request)
        if isinstance(token := getattr(request, "auth", None), Token):
            note_use(token)
        elif _is_activity(request, response) and _is_note_old(request):
            note_activity(request)
        return response

    return respond


def seconds_left(request: HttpRequest) -> float:
    return settings.EARMARK_IDLE_TIME.total_seconds() - _idle_seconds(request)


def note_activity(request: HttpRequest) -> None:
    """A sign-out in another tab or a full disk must not fail a request that has done its work."""
    session, was_modified = request.session, request.session.modified
    session[_ACTIVE_AT] = time.time()
    with suppress(UpdateError):
        session.save()
    session.modified = was_modified


def sign_out(request: HttpRequest, action: Action = Action.SIGN_OUT) -> None:
    if request.user.is_authenticated:
        log_access(request, action)
    logout(request)


@receiver(user_logged_in)
def _start_the_clock(request: HttpRequest, **details: Any) -> None:
    request.session[_ACTIVE_AT] = time.time()


def _idle_seconds(request: HttpRequest) -> float:
    return time.time() - float(request.session.get(_ACTIVE_AT, 0))


def _is_note_old(request: HttpRequest) -> bool:
    return SESSION_KEY in request.session and _idle_seconds(request) >= _NOTE_EVERY_SECONDS


def _is_activity(request: HttpRequest, response: HttpResponseBase) -> bool:
    """Opening a page or writing through the API. Polling reads the API, or fetches `*/*`."""
    if response.status_code >= 400:  # a page repeats a failed save with nobody there
        return False
    if request.path.startswith("/api/"):
        return request.method not in SAFE_METHODS
    return "text/html" in request.headers.get("Accept", "")
