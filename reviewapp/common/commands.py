"""What the management commands share."""

import sys

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from filelock import FileLock


class SiteCommand(BaseCommand):
    requires_system_checks = ()
    suppressed_base_arguments = {  # noqa: RUF012
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def run_from_argv(self, argv: list[str]) -> None:
        """Django would start the line with the error's class. `--traceback` has it raised."""
        try:
            super().run_from_argv([*argv[:2], "--traceback", *argv[2:]])
        except CommandError as error:
            self.stderr.write(f"earmark: {error}")
            sys.exit(error.returncode)


class RefusedError(CommandError):
    """Ends a command with one line and the exit status for bad input."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, returncode=2)


def migrate() -> None:
    with FileLock(settings.EARMARK_HOME / "migrate.lock"):  # `user add` may race a first `serve`
        call_command("migrate", verbosity=0, interactive=False)
