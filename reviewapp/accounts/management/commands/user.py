import sys
from argparse import BooleanOptionalAction
from datetime import datetime
from getpass import getpass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandParser
from django.db import transaction
from django.utils.timezone import localdate

from reviewapp.accounts import invitations, people, tokens
from reviewapp.accounts.access_log import log_change
from reviewapp.accounts.lockout import locked_among
from reviewapp.accounts.models import DEFAULT_TEAM_NAME, Action, Role, User
from reviewapp.accounts.teams import team_named
from reviewapp.accounts.users import add_user
from reviewapp.common.commands import RefusedError, SiteCommand, migrate
from reviewapp.common.errors import ConflictError

_ACTIONS = {
    "add": "add an account",
    "invite": "print a link on which someone new chooses a password",
    "change": "change a role or a team",
    "deactivate": "end someone's sessions and tokens, and keep them out",
    "reactivate": "let them sign in again",
    "unlock": "forget someone's failed sign-ins",
    "reset-password": "end a password, and print a link for choosing a new one",
    "reset-second-step": "turn off someone's second step",
    "token": "print a new API token",
    "tokens": "list someone's tokens",
    "revoke": "revoke someone's tokens",
}


class Command(SiteCommand):
    help = "Manage accounts and their API tokens."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="list every account")
        on = {action: actions.add_parser(action, help=about) for action, about in _ACTIONS.items()}
        for each in on.values():
            each.add_argument("name")
        for action in ("add", "invite", "change"):
            on[action].add_argument("--role", metavar="|".join(Role.values))
            on[action].add_argument("--team", help="made if it is new")
        on["add"].add_argument(
            "--password-stdin", action="store_true", help="read the password from standard input"
        )
        on["change"].add_argument(
            "--site-admin", action=BooleanOptionalAction, help="whether they may start teams"
        )
        on["token"].add_argument("--label", default="Command line", help="what it is for")
        on["token"].add_argument(
            "--days", type=int, default=tokens.DEFAULT_DAYS, help="how long it lasts (%(default)s)"
        )
        on["revoke"].add_argument("--token", type=int, metavar="ID", help="only this one")

    def handle(self, *args: Any, action: str, name: str = "", **options: Any) -> None:
        if options.get("role") not in (None, *Role.values):
            raise RefusedError(f"the role must be one of {', '.join(Role.values)}")
        if action == "add":  # asked for before the transaction, which holds SQLite's only lock
            options["password"] = _password(options["password_stdin"])
        migrate()
        try:
            with transaction.atomic():
                result = self._do(action, name, options)
        except ValidationError as error:
            raise RefusedError(f"cannot {action} {name!r}: {' '.join(error.messages)}") from error
        except ConflictError as error:
            raise RefusedError(str(error)) from error
        if result:
            self.stdout.write(result)

    def _do(self, action: str, name: str, options: dict[str, Any]) -> str | None:
        """Returns what goes to standard output."""
        if action == "list":
            return _list_people()
        if action in ("add", "invite"):
            role = options["role"] or Role.SCRIBE
            team = team_named(None, options["team"] or DEFAULT_TEAM_NAME)
            if action == "invite":
                return invitations.invite(None, team, name, role).url
            added = add_user(name, options["password"], role, team.name)
            log_change(None, Action.ADD_USER, subject=added, detail=role)
            self._say(f"Added {_describe(added)}.")
            return None
        user = people.everyone().filter(username=User.normalize_username(name)).first()
        if user is None or (action == "token" and not user.is_active):
            raise RefusedError(f"there is no {'active ' * (action == 'token')}user named {name!r}")
        match action:
            case "token":
                return self._token(user, options["label"], options["days"])
            case "tokens":
                return _list_tokens(user)
            case "revoke":
                self._revoke(user, options["token"])
                return None
            case "reset-password":
                return people.reset_password(None, user).url
            case "reset-second-step":
                people.reset_second_step(None, user)
            case "unlock":
                people.unlock(None, user)
            case "deactivate" | "reactivate":
                people.set_active(None, user, action == "reactivate")
            case "change":
                _change(user, options["role"], options["team"], options["site_admin"])
        self._say(f"Done: {_describe(user)}.")
        return None

    def _token(self, user: User, label: str, days: int) -> str:
        if not 1 <= days <= tokens.MAX_DAYS:
            raise RefusedError(f"--days must be from 1 to {tokens.MAX_DAYS}")
        if len(label) > tokens.MAX_NAME:
            raise RefusedError(f"--label may have {tokens.MAX_NAME} characters at most")
        token, key = tokens.grant(None, user, label, days)
        if sys.stderr.isatty():  # a script may be reading both streams
            self._say(f"Token {token.pk} lasts until {_day(token.expires_at)}.")
        return key

    def _revoke(self, user: User, token_id: int | None) -> None:
        chosen = user.tokens.all() if token_id is None else user.tokens.filter(pk=token_id)
        revoked = tokens.revoke(None, chosen)
        if token_id is not None and not revoked:
            raise RefusedError(f"{user} has no token {token_id}")
        self._say(f"Tokens revoked: {revoked}.")

    def _say(self, message: str) -> None:
        self.stderr.write(message, str)


def _change(user: User, role: str | None, team: str | None, is_site_admin: bool | None) -> None:
    if (role, team, is_site_admin) == (None, None, None):
        raise RefusedError("give --role, --team, --site-admin or --no-site-admin")
    # In this order, nobody becomes the last admin of a team in which they are not to be one.
    if role and role != Role.ADMIN:
        people.change_role(None, user, role)
    if team:
        people.move(user, team_named(None, team))
    if role == Role.ADMIN:
        people.change_role(None, user, role)
    if is_site_admin is not None:
        people.set_site_admin(user, is_site_admin)


def _describe(user: User) -> str:
    return f"{user} ({user.get_role_display()}, team {user.team})"


def _list_people() -> str:
    everyone = people.everyone().select_related("team").order_by("team__name", "username")
    locked, lines = locked_among(everyone), []
    for user in everyone:
        marks = {
            "site admin": user.is_site_admin,
            "single sign-on": user.uses_sso,
            "second step": user.has_second_step,  # type: ignore[attr-defined]
            "locked": user.pk in locked,
            "deactivated": not user.is_active,
        }
        state = ", ".join(mark for mark, applies in marks.items() if applies)
        lines.append(f"{user}\t{user.role}\t{user.team}\t{state}")
    return "\n".join(lines)


def _list_tokens(user: User) -> str:
    return "\n".join(
        f"{token.pk}\t{token.name}\texpires {_day(token.expires_at)}\t"
        f"last used {_day(token.last_used_at)}"
        for token in user.tokens.all()
    )


def _day(moment: datetime | None) -> str:
    return str(localdate(moment)) if moment else "never"


def _password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    if not sys.stdin.isatty():
        raise RefusedError("there is no terminal to ask for a password: use --password-stdin")
    password = getpass()
    if password != getpass("Password again: "):
        raise RefusedError("the two passwords differ")
    return password
