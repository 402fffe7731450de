from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandParser

from detector.entailment.card import copy_model
from detector.errors import BadInputError, SetupError
from reviewapp.accounts.access_log import log_change
from reviewapp.accounts.models import Action
from reviewapp.checks.choosing import check_unreviewed_again
from reviewapp.common.commands import RefusedError, SiteCommand
from reviewapp.common.errors import ConflictError
from reviewapp.learning.discarding import discard_on_request
from reviewapp.learning.management.teams import add_team_option, chosen_team
from reviewapp.learning.promoting import promote
from reviewapp.registry.model_files import local_folder, require_files
from reviewapp.registry.models import ModelVersion
from reviewapp.registry.versions import roll_back, serving_version, versions_of


class Command(SiteCommand):
    help = "List a team's models, add or delete one, or change which serves."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="the versions, newest first")
        add = actions.add_parser("add", help="register a model's folder, and print its name")
        add.add_argument("folder", type=Path)
        add.add_argument("--serve", action="store_true", help="and serve it, with no gate")
        save = actions.add_parser("save", help="copy a version to a folder, for `check --model`")
        save.add_argument("name")
        save.add_argument("folder", type=Path)
        promote = actions.add_parser("promote", help="serve a version")
        promote.add_argument("name")
        promote.add_argument("--reason", default="", help="needed unless it passed the gate")
        actions.add_parser("rollback", help="go back to the model that served before")
        actions.add_parser("delete", help="delete a version's weights").add_argument("name")
        actions.add_parser("recheck", help="check unreviewed conversations with the serving model")
        for action in actions.choices.values():
            add_team_option(action)

    def handle(self, *args: Any, action: str, team: str | None, **options: Any) -> None:
        team_id = chosen_team(team).pk
        try:
            match action:
                case "list":
                    self._list(team_id)
                case "add":
                    self._add(team_id, options["folder"], options["serve"])
                case "save":
                    self._save(team_id, options["name"], options["folder"])
                case "promote":
                    self._promote(team_id, options["name"], options["reason"])
                case "rollback":
                    self.stderr.write(f"New checks will use {roll_back(team_id, None)}.", str)
                case "delete":
                    discard_on_request(team_id, _named(team_id, options["name"]))
                    self.stderr.write(f"The weights of {options['name']} are deleted.", str)
                case _:
                    self.stderr.write(f"Checks queued: {check_unreviewed_again(team_id):,}.", str)
        except ValidationError as error:
            raise RefusedError(error.messages[0]) from error
        except (BadInputError, SetupError, ConflictError) as error:
            raise RefusedError(str(error)) from error
        if action != "list":
            logged = Action.EXPORT if action == "save" else Action.CONFIGURE
            detail = f"model {action} {options.get('name', '')}".strip()
            log_change(None, logged, team_id=team_id, detail=detail)

    def _list(self, team_id: int) -> None:
        serving = serving_version(team_id)
        for version in versions_of(team_id):
            mark = "\tserving" * (version == serving) + "\tweights deleted" * version.is_discarded
            self.stdout.write(f"{version}\t{version.created_at:%Y-%m-%d}{mark}")

    def _add(self, team_id: int, folder: Path, serve: bool) -> None:
        from reviewapp.registry.importing import import_model  # it loads the model's runtimes

        version = import_model(team_id, folder)
        self.stdout.write(version.name)
        if serve:
            self._promote(team_id, version.name, "Added from the command line.")

    def _promote(self, team_id: int, name: str, reason: str) -> None:
        promote(team_id, _named(team_id, name), None, reason)
        self.stderr.write(f"New checks will use {name}.", str)

    def _save(self, team_id: int, name: str, folder: Path) -> None:
        require_files(version := _named(team_id, name))
        source = local_folder(version)
        try:
            if folder.exists() and any(folder.iterdir()):
                raise RefusedError(f"{folder} is not empty")
            copy_model(source, folder)
        except OSError as error:
            raise BadInputError.unreadable(str(folder), error) from error


def _named(team_id: int, name: str) -> ModelVersion:
    if not (version := versions_of(team_id).filter(name=name).first()):
        raise RefusedError(f"there is no model named {name!r}; see `earmark model list`")
    return version
