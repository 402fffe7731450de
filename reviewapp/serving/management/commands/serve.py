import atexit
import socket
import sys
from typing import Any

from django.conf import settings
from django.db import connection

from reviewapp.accounts.users import first_admin_link
from reviewapp.common.commands import SiteCommand, migrate
from reviewapp.jobs.doorbell import silence
from reviewapp.jobs.models import Queue
from reviewapp.jobs.repeating import attempt
from reviewapp.jobs.scheduler import Scheduler, site_schedule
from reviewapp.serving.management.commands.worker import SERVED_QUEUES
from reviewapp.serving.supervisor import Supervisor
from reviewapp.serving.webserver import open_port, remove_uploads


class Command(SiteCommand):
    help = "Run the whole site on this machine, until Ctrl-C."

    def handle(self, *args: Any, **options: Any) -> None:
        open_port().close()  # say that it is busy now, not after a download
        self.stderr.write("Starting Earmark.", str)
        with Supervisor() as supervisor:
            if status := supervisor.run("prepare", "--no-whisper"):
                sys.exit(status)
            _prepare_data()
            link = first_admin_link()
            connection.close()
            supervisor.start("web")
            for queue in SERVED_QUEUES:
                supervisor.start("worker", "--queue", queue)
            pulse = Scheduler(site_schedule()).start()
            atexit.register(attempt, pulse.end)
            while not _is_listening():
                supervisor.tend()
            self._announce(link)
            while True:
                supervisor.tend()

    def _announce(self, link: str | None) -> None:
        self.stdout.write(f"Earmark is running at {settings.EARMARK_URL}/ (Ctrl-C stops it).")
        self.stdout.write(f"Its data is in {settings.EARMARK_HOME}")
        if link:
            self.stdout.write(f"Create the first admin with this one-time link:\n  {link}")
        self.stdout.flush()


def _prepare_data() -> None:
    migrate()
    remove_uploads(older_than_seconds=0)
    if settings.HAS_EMBEDDED_BROKER:
        for queue in Queue:
            silence(queue)  # this makes the broker's tables, before several processes race to


def _is_listening() -> bool:
    try:
        socket.create_connection((settings.EARMARK_HOST, settings.EARMARK_PORT), timeout=1).close()
    except OSError:
        return False
    return True
