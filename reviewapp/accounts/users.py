"""Adding accounts, the first of them through a link, and their passwords."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.password_validation import validate_password
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_change
from reviewapp.accounts.lockout import confirm_password
from reviewapp.accounts.models import DEFAULT_TEAM_NAME, AccessEvent, Action, Role, Team, User

_LINK_SALT = "first admin"
_LINK_LIFE = timedelta(days=1)


@transaction.atomic
def add_user(name: str, password: str, role: str, team_name: str = DEFAULT_TEAM_NAME) -> User:
    """Raises ValidationError for a name that is taken, an unknown role or a weak password."""
    Team(name=team_name).clean_fields()
    team, _ = Team.objects.get_or_create(name=team_name)
    user = User(username=User.normalize_username(name), role=role, team=team)
    user.is_site_admin = role == Role.ADMIN and not _has_had_admin()
    user.full_clean(exclude=["password"])
    set_password(user, password)
    return user


def set_password(user: User, password: str) -> None:
    """This ends their sessions."""
    validate_password(password, user)
    user.set_password(password)
    user.save(update_fields=["password"] if user.pk else None)


def change_password(request: HttpRequest, current: str, new: str) -> None:
    """One's own. The browser that asks stays signed in."""
    user = signed_in_user(request)
    confirm_password(request, user, current)
    with transaction.atomic():
        set_password(user, new)
        log_change(request, Action.CHANGE_PASSWORD, subject=user)
    if request.session.session_key:
        update_session_auth_hash(request, user)


def first_admin_link() -> str | None:
    """The token is in the query, which no log of ours records."""
    if _has_had_admin():
        return None
    token = signing.dumps(None, salt=_LINK_SALT)
    return f"{settings.EARMARK_URL}{reverse('first-admin')}?token={token}"


def opens_first_admin_page(token: str) -> bool:
    try:
        signing.loads(token, salt=_LINK_SALT, max_age=_LINK_LIFE)
    except signing.BadSignature:
        return False
    return not _has_had_admin()


@transaction.atomic
def add_first_admin(request: HttpRequest, name: str, password: str) -> User:
    Team.objects.select_for_update().get_or_create(name=DEFAULT_TEAM_NAME)  # one caller at a time
    if _has_had_admin():
        raise PermissionDenied("This link has been used.")
    user = add_user(name, password, Role.ADMIN)
    log_change(request, Action.ADD_USER, subject=user, detail="the first admin")
    return user


def _has_had_admin() -> bool:
    """Single sign-on groups can demote the last one, which must not make the link work again."""
    demotions = AccessEvent.objects.filter(action=Action.CHANGE_ROLE, detail__startswith=Role.ADMIN)
    return User.objects.filter(role=Role.ADMIN).exists() or demotions.exists()
