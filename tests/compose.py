"""The services of docker-compose.yml as plain processes, with its commands and its environment.

Only what a container supplies is replaced: host names by 127.0.0.1, ports by free ones, and
volumes by folders.
"""

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.live_site import wait_until
from tests.ports import free_ports

ROOT = Path(__file__).parent.parent
PROGRAMS = ("caddy", "docker-compose", "initdb", "redis-server", "wget")

_DEBIAN_POSTGRES = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")))[-1:]
_PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"], *_DEBIAN_POSTGRES])
_NOT_INHERITED = re.compile(
    r"AWS_|CELERY_|DATABASE_URL|DJANGO_|PG|EARMARK_(?!WHISPER)|.*_PROXY$", re.I
)
_START_SECONDS = 900  # it may have to download and convert the models


def find_program(name):
    return shutil.which(name, path=_PATH)


def own_environment():
    kept = {name: value for name, value in os.environ.items() if not _NOT_INHERITED.match(name)}
    return kept | {"PATH": _PATH}


def read_compose_file(folder, settings, *options):
    """What Compose makes of the file, given these lines of `.env`."""
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    place = ["--file", ROOT / "docker-compose.yml", "--project-directory", folder]
    command = ["docker-compose", *place, *options, "config", "--format", "json"]
    done = subprocess.run(command, env=own_environment(), capture_output=True, text=True)
    if done.returncode:
        raise ValueError(done.stderr)
    return json.loads(done.stdout)["services"]


def least_settings():
    passwords = {name: secrets.token_hex(24) for name in ("POSTGRES_PASSWORD", "REDIS_PASSWORD")}
    return {"EARMARK_DOMAIN": "127.0.0.1", "EARMARK_HTTPS_PORT": "8443"} | passwords


@dataclass
class Service:
    command: list[str]
    environment: dict[str, str]
    health_check: list[str]  # empty for one that does its work and exits
    needs: list[str]
    log: Path
    user: str | None = None
    process: subprocess.Popen | None = None

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, **self._place())

    def run(self, *command, stdin=""):
        """As `docker compose exec` would."""
        return subprocess.run(command, input=stdin, capture_output=True, text=True, **self._place())

    def is_ready(self):
        status = self.process.poll()
        assert status is None or not (status or self.health_check), self.log.read_text()
        return self.run(*self.health_check).returncode == 0 if self.health_check else status == 0

    def stop(self, how=signal.SIGKILL):
        if self.process:
            self.process.send_signal(how)
            self.process.wait()

    def _place(self):
        return {"env": self.environment, "cwd": self.log.parent, "user": self.user}


class Team:
    def __init__(self, folder, volumes, settings, has_shared_home):
        self.folder, self.volumes = folder, volumes
        known = ("5432", "6379", "8000", "8080", "8443")
        self.ports = dict(zip(known, map(str, free_ports(len(known))), strict=True))
        self.url = f"https://127.0.0.1:{self.ports['8443']}"
        self.authority = volumes / "proxy/caddy/pki/authorities/local/root.crt"
        self.services = {
            name: self._service(name, described, "data" if has_shared_home else f"data-{name}")
            for name, described in read_compose_file(folder, least_settings() | settings).items()
        }
        self._create_database()

    def up(self, *names):
        """Each starts once those that it depends on are healthy, or have done their work."""
        waiting = {name: self.services[name] for name in names or self.services}

        def advance():
            for name, service in list(waiting.items()):
                if not service.process and waiting.keys().isdisjoint(service.needs):
                    service.start()
                elif service.process and service.is_ready():
                    del waiting[name]
            return not waiting

        wait_until(advance, _START_SECONDS)

    def down(self):
        for name, service in self.services.items():
            if name != "postgres":
                service.stop()
        self.services["postgres"].stop(signal.SIGQUIT)  # it takes its children with it

    def logs(self):
        return "".join(log.read_text() for log in self.folder.glob("*.log"))

    def _service(self, name, described, home):
        local = self.ports | {
            "0.0.0.0": "127.0.0.1",
            **{f"{host}:{port}": f"127.0.0.1:{self.ports[port]}" for host, port in _HOSTS},
            "/certificates": str(self.folder / "certificates"),
            "/data": str(self.volumes / home),
            "/etc/caddy": str(ROOT / "deploy"),
            "/proxy": str(self.volumes / "proxy"),
            "/tmp/health": str(self.folder / f"{name}.health"),
        }
        words = re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, local))})(?![\w-])")

        def localised(text):
            return words.sub(lambda found: local[found[0]], text)

        is_earmark = described.get("build", {}).get("target") == "earmark"
        kind, *check = described.get("healthcheck", {}).get("test", ["NONE"])
        given = {name: localised(value) for name, value in described["environment"].items()}
        return Service(
            ["earmark"] * is_earmark + [*map(localised, described["command"])],
            own_environment() | given,
            ["sh", "-c"] * (kind == "CMD-SHELL") + [*map(localised, check)],
            list(described.get("depends_on", ())),
            self.folder / f"{name}.log",
        )

    def _create_database(self):
        """As the image does on a new volume."""
        postgres, data = self.services["postgres"], self.volumes / "database"
        data.mkdir()
        if os.geteuid() == 0:
            postgres.user = "postgres"
            shutil.chown(data, "postgres")
        postgres.environment |= {"PGDATA": str(data), "LC_ALL": "C.UTF-8"}
        made = postgres.run("sh", "-ec", _CREATE_DATABASE)
        assert made.returncode == 0, made.stderr


_HOSTS = (("postgres", "5432"), ("redis", "6379"), ("web", "8000"))
_CREATE_DATABASE = """
initdb --username "$POSTGRES_USER" --auth-host scram-sha-256 --no-sync
echo "unix_socket_directories = ''" >> "$PGDATA/postgresql.conf"
postgres --single -F postgres <<SQL
CREATE DATABASE $POSTGRES_USER
ALTER ROLE $POSTGRES_USER PASSWORD '$POSTGRES_PASSWORD'
SQL
"""


@contextmanager
def new_team(settings=(), has_shared_home=True, volumes=None):
    """One that has not been started. `settings` are further lines of `.env`."""
    with TemporaryDirectory(prefix="earmark-team-") as name:
        folder = Path(name)
        folder.chmod(0o711)  # PostgreSQL will not run as root
        team = Team(folder, volumes or folder, dict(settings), has_shared_home)
        try:
            yield team
        finally:
            team.down()
