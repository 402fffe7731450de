"""Who is asking, and whether they may."""

from typing import cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from reviewapp.accounts.models import Role, User


def signed_in_user(request: HttpRequest) -> User:
    """Strangers are turned away before any view runs, unless the view opts out."""
    return cast(User, request.user)


def require_role(user: User, role: Role) -> None:
    if not user.has_role(role):
        raise PermissionDenied(f"This needs the role {role.label}.")


def signed_in_lead(request: HttpRequest) -> User:
    user = signed_in_user(request)
    require_role(user, Role.QA)
    return user


def signed_in_admin(request: HttpRequest) -> User:
    user = signed_in_user(request)
    require_role(user, Role.ADMIN)
    return user
