"""API tokens. Every one expires, and its key is known only at the moment that it is made."""

from contextlib import suppress
from datetime import timedelta

from django.db import DatabaseError, transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_change
from reviewapp.accounts.keys import digest
from reviewapp.accounts.models import Action, Token, User, new_secret

DEFAULT_DAYS = 90
MAX_DAYS = 365
MAX_NAME = 100

_NOTE_USE_EVERY = timedelta(minutes=10)


def issue_token(user: User, name: str = "", life: timedelta = timedelta(DEFAULT_DAYS)) -> str:
    key = new_secret()
    Token.objects.create(user=user, name=name, sha256=digest(key), expires_at=timezone.now() + life)
    return key


@transaction.atomic
def grant(request: HttpRequest | None, user: User, name: str, days: int) -> tuple[Token, str]:
    """The token and its key. One made with another token cannot outlive it."""
    life = timedelta(days)
    if isinstance(parent := getattr(request, "auth", None), Token):
        life = min(life, parent.expires_at - timezone.now())
    key = issue_token(user, name, life)
    token = user.tokens.get(sha256=digest(key))
    log_change(request, Action.ISSUE_TOKEN, subject=user, detail=str(token))
    return token, key


def revoke_one(request: HttpRequest, pk: int) -> Token:
    """One's own or, for an admin, that of anyone in the team."""
    user = signed_in_user(request)
    in_reach = Token.objects.filter(user__team=user.team_id) if user.is_admin else user.tokens.all()
    token = get_object_or_404(in_reach, pk=pk)
    revoke(request, in_reach.filter(pk=pk))
    return token


@transaction.atomic
def revoke(request: HttpRequest | None, tokens: QuerySet[Token]) -> int:
    """Returns how many there were."""
    revoked = list(tokens.select_related("user"))
    for token in revoked:
        log_change(request, Action.REVOKE_TOKEN, subject=token.user, detail=str(token))
        token.delete()
    return len(revoked)


def note_use(token: Token) -> None:
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > _NOTE_USE_EVERY:
        with suppress(DatabaseError):  # a full disk must not fail a request that has done its work
            Token.objects.filter(pk=token.pk).update(last_used_at=now)


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = (
            Token.objects.select_related("user")
            .filter(sha256=digest(key), user__is_active=True, expires_at__gt=timezone.now())
            .first()
        )
        if token is None:
            raise AuthenticationFailed("The token is unknown, has expired or has been revoked.")
        return token.user, token
