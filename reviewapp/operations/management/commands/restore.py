from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from reviewapp.common.commands import SiteCommand
from reviewapp.operations.backups.restoring import restore, verify
from reviewapp.operations.management.archives import add_archive_arguments, describe, working_on


class Command(SiteCommand):
    help = "Fill an empty site from a backup, on either database. It restores all or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        add_archive_arguments(parser, "the secret age key of an encrypted backup")
        parser.add_argument(
            "--verify", action="store_true", help="only read the backup, to see that it is whole"
        )

    def handle(self, *args: Any, file: Path, key_file: Path | None, **options: Any) -> None:
        with working_on(file) as on_progress:
            if options["verify"]:
                outcome = f"{file} is whole. It holds {describe(verify(file, key_file))}"
            else:
                outcome = f"Restored {describe(restore(file, key_file, on_progress))}"
        self.stdout.write(outcome)
