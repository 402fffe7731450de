from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from reviewapp.accounts.access_log import log_each
from reviewapp.accounts.models import Action
from reviewapp.common.commands import RefusedError, SiteCommand
from reviewapp.learning.export import Files, as_zip, export_files
from reviewapp.learning.management.teams import add_team_option, chosen_team


class Command(SiteCommand):
    help = "Export a team's labels with their audio, for Hugging Face datasets and NeMo."

    def add_arguments(self, parser: CommandParser) -> None:
        export = parser.add_subparsers(dest="action", required=True).add_parser("export")
        export.add_argument("out", type=Path, metavar="FOLDER|FILE.zip", help="it must be new")
        add_team_option(export)

    def handle(self, *args: Any, out: Path, team: str | None, **options: Any) -> None:
        if out.exists() and not (out.is_dir() and not any(out.iterdir())):
            raise RefusedError(f"{out}: it exists already")
        team_id, exported = chosen_team(team).pk, list[int]()

        def log_export(pk: int) -> None:
            log_each(None, Action.EXPORT, [pk], team_id=team_id, detail="labels")
            exported.append(pk)

        files = export_files(team_id, log_export)
        try:
            if out.suffix.lower() == ".zip":
                _write(out.parent, iter([(out.name, as_zip(files))]))
            else:
                _write(out, files)
        except OSError as error:
            raise RefusedError(f"{out}: {error.strerror}") from error
        self.stderr.write(f"Conversations exported to {out}: {len(exported):,}.", str)


def _write(folder: Path, files: Files) -> None:
    for name, pieces in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("wb") as file:
            file.writelines(pieces)
