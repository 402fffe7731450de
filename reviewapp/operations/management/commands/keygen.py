from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from reviewapp.common.commands import SiteCommand
from reviewapp.operations.backups.encryption import write_new_key
from reviewapp.operations.management.archives import refusing


class Command(SiteCommand):
    help = "Write a new secret key for backups to FILE, and print its public half."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with refusing(file):
            self.stdout.write(write_new_key(file))
        self.stderr.write(f"Keep {file} apart from the backups. Nothing else can open them.")
