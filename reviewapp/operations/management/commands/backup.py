from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from reviewapp.common.commands import SiteCommand
from reviewapp.operations.backups.saving import back_up
from reviewapp.operations.management.archives import add_archive_arguments, describe, working_on


class Command(SiteCommand):
    help = "Write the whole site to one archive. People can go on working meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        add_archive_arguments(parser, "encrypt it to the age keys in this file, public or secret")

    def handle(self, *args: Any, file: Path, key_file: Path | None, **options: Any) -> None:
        with working_on(file) as on_progress:
            summary = back_up(file, key_file, on_progress)
        self.stdout.write(f"{file} holds {describe(summary)}")
        if not key_file:
            self.stderr.write("It holds patient data and is not encrypted: see --key-file.")
