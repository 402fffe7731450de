"""The real `earmark serve`, with its workers and the model, for tests to use from outside."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg

from tests.ports import PROCESS, PROCESSES, free_ports

EARMARK = str(Path(sys.executable).with_name("earmark"))
CLIP = Path(__file__).parent / "data" / "typical_errors.ogg"
PASSWORD = "a long test password"

_REDIS_DATABASES = cycle(range(1 + PROCESS, 16, PROCESSES))
_FIRST_START_SECONDS = 900  # it may have to download and convert the model


@dataclass(frozen=True)
class Account:
    name: str
    password: str
    token: str


@dataclass
class Site:
    """A data folder, a database and a port of its own."""

    home: Path
    environment: dict[str, str]
    process: subprocess.Popen | None = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.environment['EARMARK_PORT']}"

    @property
    def first_admin_link(self):
        return re.search(r"http\S+\?token=\S+", self.output())[0]

    def output(self):
        return self.home.with_suffix(".log").read_text()

    def run(self, *arguments, stdin=""):
        return subprocess.run(
            [EARMARK, *arguments], env=self.environment, input=stdin, capture_output=True, text=True
        )

    def add_user(self, name, role="scribe", team=None):
        options = ["--role", role, "--password-stdin", *(["--team", team] if team else [])]
        added = self.run("user", "add", name, *options, stdin=PASSWORD)
        assert added.returncode == 0, added.stderr
        return Account(name, PASSWORD, self.run("user", "token", name).stdout.strip())

    def start(self):
        with self.home.with_suffix(".log").open("w") as log:
            self.process = subprocess.Popen(
                [EARMARK, "serve"], env=self.environment, stdout=log, stderr=log
            )
        wait_until(
            lambda: "is running" in self.output() or self.process.poll() is not None,
            _FIRST_START_SECONDS,
        )
        assert self.process.poll() is None, self.output()

    def stop(self):
        if self.process:
            self.process.send_signal(signal.SIGINT)
            self.process.wait(30)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.1)
    return value


@contextmanager
def new_site(folder):
    """A site that has not been started."""
    home = folder / "home"
    with _new_database() as database_url:
        settings = {
            "EARMARK_HOME": str(home),
            "EARMARK_PORT": str(free_ports(1)[0]),
            "DATABASE_URL": database_url,
            "CELERY_BROKER_URL": _new_broker_url(),
        }
        site = Site(home, os.environ | settings)
        try:
            yield site
        finally:
            site.stop()


@contextmanager
def running_site(folder):
    with new_site(folder) as site:
        site.start()
        yield site


@contextmanager
def _new_database():
    """One on the PostgreSQL server that DATABASE_URL names, or else the site's own SQLite."""
    server_url = os.environ.get("DATABASE_URL", "")
    if not server_url.startswith("postgres"):
        yield ""
        return
    name, parts = f"earmark_{uuid4().hex}", urlsplit(server_url)
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{parts.scheme}://{parts.netloc}/{name}?{parts.query}"
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _new_broker_url():
    """A Redis database of its own, so that two sites do not answer each other's doorbell."""
    url = os.environ.get("CELERY_BROKER_URL", "")
    if not url.startswith("redis://"):
        return ""
    return urlsplit(url)._replace(path=f"/{next(_REDIS_DATABASES)}").geturl()
