from typing import Any

from django.core.management import CommandParser

from reviewapp.common.commands import RefusedError, SiteCommand
from reviewapp.serving.webserver import serve_requests


class Command(SiteCommand):
    help = "Run the web server alone, on EARMARK_HOST and EARMARK_PORT."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--processes", type=int, default=1, help="each can use one core (default: 1)"
        )

    def handle(self, *args: Any, processes: int, **options: Any) -> None:
        if processes < 1:
            raise RefusedError("--processes must be at least 1")
        serve_requests(processes)
