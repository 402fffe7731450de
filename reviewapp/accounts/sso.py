"""Single sign-on through OpenID Connect. Authlib speaks the protocol; this says who gets in."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import chain, count
from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from reviewapp.accounts import people
from reviewapp.accounts.access_log import log_change
from reviewapp.accounts.configuration import Grant, Provider
from reviewapp.accounts.models import Action, Role, User
from reviewapp.accounts.teams import team_named

logger = logging.getLogger(__name__)

Claims = Mapping[str, Any]

_SIGNED_OUT = "signed_out"
_TIMEOUT_SECONDS = 10
_MAX_NAME = 140  # leaves room for a number


class NotAdmittedError(Exception):
    def __init__(self, cause: str, status: int = 403) -> None:
        super().__init__(cause)
        self.status = status


def note_sign_out(request: HttpRequest) -> None:
    """The provider's session goes on, and must not let the next person at this browser in."""
    request.session[_SIGNED_OUT] = True


def send_to(provider: Provider, request: HttpRequest) -> HttpResponse:
    # Without max_age, the provider's own session would undo an idle sign-out in one click.
    max_age = int(settings.EARMARK_IDLE_TIME.total_seconds())
    afresh = {"prompt": "login"} if _SIGNED_OUT in request.session else {}
    callback = settings.EARMARK_URL + reverse("sso-callback")
    with _talking_to(provider) as client:
        response: HttpResponse = client.authorize_redirect(
            request, callback, max_age=max_age, **afresh
        )
    return response


def receive_from(provider: Provider, request: HttpRequest) -> User:
    claims = _verified_claims(provider, request)
    grant = _best_grant(provider, claims)
    with transaction.atomic():
        # Only the provider's own id finds an account: a name or an address is anyone's to claim.
        identity = {"sso_issuer": provider.issuer, "sso_subject": claims["sub"]}
        user = User.objects.select_for_update(no_key=True).filter(**identity).first()
        if grant and user is None:
            return _add(request, User(username=_free_name(claims), **identity), grant)
        if grant and user and user.is_active:
            return _follow(request, user, grant)
        if user:
            people.cut_off(request, user)
        if user and not grant and user.role != Role.SCRIBE:  # or they would count as an admin
            people.set_role(request, user, Role.SCRIBE)
        detail = "deactivated" if grant else "in no mapped group"
        log_change(request, Action.FAILED_SIGN_IN, subject=user, detail=detail)
    if grant:
        raise NotAdmittedError("Your Earmark account is deactivated. An admin can reactivate it.")
    raise NotAdmittedError("You are in no group that may use Earmark. Ask your IT department.")


def _verified_claims(provider: Provider, request: HttpRequest) -> Claims:
    with _talking_to(provider) as client:
        token = client.authorize_access_token(request)
        claims: Claims = token["userinfo"]  # the ID token's, once it has been verified
        if provider.groups_claim not in claims and "userinfo_endpoint" in client.server_metadata:
            return {**client.userinfo(token=token), **claims}
    return claims


def _best_grant(provider: Provider, claims: Claims) -> Grant | None:
    """The first team in the site's list, and the highest role that they have in that team."""
    groups = claims.get(provider.groups_claim)
    groups = groups if isinstance(groups, list) else [groups]
    grants = [grant for grant in provider.grants if grant.group in groups]
    in_team = [grant for grant in grants if grant.team == grants[0].team]
    return max(in_team, key=lambda grant: Role.values.index(grant.role), default=None)


def _add(request: HttpRequest, user: User, grant: Grant) -> User:
    user.role, user.team = grant.role, team_named(request, grant.team)
    user.set_unusable_password()
    user.save()
    log_change(request, Action.ADD_USER, subject=user, detail=f"{user.role}, by single sign-on")
    return user


def _follow(request: HttpRequest, user: User, grant: Grant) -> User:
    if user.team.name != grant.team:
        people.set_team(request, user, team_named(request, grant.team))
    if user.role != grant.role:
        people.set_role(request, user, grant.role)
    return user


def _free_name(claims: Claims) -> str:
    given = claims.get("preferred_username") or claims.get("email") or claims["sub"]
    name = re.sub(r"[^\w.@+-]+", ".", User.normalize_username(str(given)))[:_MAX_NAME]
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())


@contextmanager
def _talking_to(provider: Provider) -> Iterator[Any]:
    # Imported here, as every process would otherwise pay for them at its start.
    from authlib.common.errors import AuthlibBaseError
    from joserfc.errors import JoseError
    from requests import RequestException

    try:
        yield _client(provider)
    except RequestException as error:
        logger.warning("the single sign-on provider is out of reach: %s", type(error).__name__)
        cause = "Earmark could not reach your organisation's sign-in service. Try again shortly."
        raise NotAdmittedError(cause, status=502) from error
    except (AuthlibBaseError, JoseError, KeyError) as error:
        code = str(getattr(error, "error", "incomplete_answer"))
        # A visitor can put any words in the callback's address.
        code = code if re.fullmatch(r"[a-z_]{1,40}", code) else "unknown"
        logger.warning("single sign-on failed: %s", code)
        cause = f"The sign-in was cancelled, took too long or was refused ({code}). Try again."
        raise NotAdmittedError(cause, status=400) from error


@cache
def _client(provider: Provider) -> Any:
    """It keeps the provider's addresses and public keys, and nothing about a person."""
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "sso",
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        issuer=provider.issuer,
        server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": provider.scopes,
            "code_challenge_method": "S256",
            "default_timeout": _TIMEOUT_SECONDS,
        },
    )
