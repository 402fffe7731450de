import signal
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from reviewapp.common.commands import SiteCommand
from reviewapp.jobs.repeating import attempt
from reviewapp.jobs.scheduler import Scheduler, site_schedule


def add_health_file_option(parser: CommandParser) -> None:
    parser.add_argument(
        "--health-file",
        type=Path,
        metavar="FILE",
        help="a file to touch every 5 seconds while the database answers, for a health check",
    )


class Command(SiteCommand):
    help = "Run the site's periodic work, such as retention. `earmark serve` does this itself."

    def add_arguments(self, parser: CommandParser) -> None:
        add_health_file_option(parser)

    def handle(self, *args: Any, health_file: Path | None, **options: Any) -> None:
        stops = {signal.SIGINT, signal.SIGTERM}
        signal.pthread_sigmask(signal.SIG_BLOCK, stops)
        pulse = Scheduler(site_schedule()).start(health_file)
        signal.sigwait(stops)
        attempt(pulse.end)
