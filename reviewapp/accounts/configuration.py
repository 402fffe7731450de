"""How people sign in, as read from the environment. The settings import it, so it has no models."""

import os
import re
from dataclasses import dataclass, field
from datetime import timedelta
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

DEFAULT_TEAM_NAME = "Default"
MAX_TEAM_NAME = 100

_ROLES = ("scribe", "qa", "admin")
_ENTRY_BEFORE = re.compile(rf"(?!\s*(cn|ou)=)[^=]*=\s*({'|'.join(_ROLES)})\b", re.IGNORECASE)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_ANSWERS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(
    ("", "0", "false", "no", "off"), False
)


@dataclass(frozen=True)
class Grant:
    """What belonging to one of the provider's groups gives."""

    group: str
    role: str
    team: str


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    grants: tuple[Grant, ...]
    groups_claim: str
    scopes: str


def read_idle_time() -> timedelta:
    minutes = _read("IDLE_MINUTES") or "15"
    if not (minutes.isdecimal() and 2 <= int(minutes) <= 720):
        raise ImproperlyConfigured("EARMARK_IDLE_MINUTES must be a number from 2 to 720")
    return timedelta(minutes=int(minutes))


def read_second_step_rule() -> bool:
    """A misspelt yes must not be taken for a no."""
    answer = _ANSWERS.get(_read("REQUIRE_SECOND_STEP").lower())
    if answer is None:
        raise ImproperlyConfigured("EARMARK_REQUIRE_SECOND_STEP must be true or false")
    return answer


def read_provider() -> Provider | None:
    needed = {
        name: _read(f"OIDC_{name}") for name in ("ISSUER", "CLIENT_ID", "CLIENT_SECRET", "GROUPS")
    }
    if not any(needed.values()):
        return None
    for name, value in needed.items():
        if not value:
            raise ImproperlyConfigured(f"single sign-on also needs EARMARK_OIDC_{name}")
    issuer = urlsplit(needed["ISSUER"])
    is_local = issuer.scheme == "http" and issuer.hostname in _LOOPBACK
    if not (is_local or (issuer.scheme == "https" and issuer.hostname)):
        raise ImproperlyConfigured("EARMARK_OIDC_ISSUER must be an https address")
    return Provider(
        needed["ISSUER"],
        needed["CLIENT_ID"],
        needed["CLIENT_SECRET"],
        tuple(_grant(entry) for entry in needed["GROUPS"].split(";") if entry.strip()),
        _read("OIDC_GROUPS_CLAIM") or "groups",
        " ".join(dict.fromkeys(["openid", "profile", *_read("OIDC_SCOPES").split()])),
    )


def _grant(entry: str) -> Grant:
    group, _, gives = entry.rpartition("=")  # a directory's group names hold "=" and ","
    if _ENTRY_BEFORE.match(group):
        raise ImproperlyConfigured("EARMARK_OIDC_GROUPS needs semicolons between its entries")
    role, _, team = gives.partition("@")
    grant = Grant(group.strip(), role.strip().lower(), team.strip() or DEFAULT_TEAM_NAME)
    if not grant.group or grant.role not in _ROLES or len(grant.team) > MAX_TEAM_NAME:
        raise ImproperlyConfigured(
            f"EARMARK_OIDC_GROUPS has {entry.strip()!r} where it needs GROUP=ROLE or "
            f"GROUP=ROLE@TEAM, with a role among {', '.join(_ROLES)}"
        )
    return grant


def _read(name: str) -> str:
    return os.environ.get(f"EARMARK_{name}", "").strip()
