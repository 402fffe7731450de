"""Either set-up, running for real, with Django set up on it in this process."""

import json
import logging
import os
import secrets
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from threading import Event, Thread
from typing import Any
from urllib.parse import urlsplit

import django
import psutil
from django.conf import settings
from django.core.files.base import ContentFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, Client, encode_multipart

from tests.compose import new_team
from tests.live_site import running_site, wait_until

NAMES = ("one-machine", "team")
API = "/api/v1/conversations/"


@dataclass(frozen=True)
class SetUp:
    url: str
    environment: dict[str, str]
    processes: Callable[[], dict[str, psutil.Process]]  # by queue or, if no worker, by service
    logs: Callable[[], str]
    trusted: ssl.SSLContext | None = None


@contextmanager
def set_up(name: str, home: Path) -> Iterator[SetUp]:
    """All that the site stores is under `home`, a folder of that name."""
    for variable in ("DATABASE_URL", "CELERY_BROKER_URL"):
        os.environ.pop(variable, None)
    with (_team if name == "team" else _one_machine)(home) as site:
        os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="reviewapp.settings")
        django.setup()
        logging.disable(logging.INFO)
        yield site


@contextmanager
def _one_machine(home: Path) -> Iterator[SetUp]:
    with running_site(home.parent) as site:
        supervisor = psutil.Process(site.process.pid)

        def processes() -> dict[str, psutil.Process]:
            return _by_name([child.pid for child in supervisor.children()])

        yield SetUp(site.url, site.environment, processes, site.output)


@contextmanager
def _team(home: Path) -> Iterator[SetUp]:
    with new_team(volumes=home) as team:
        team.up()
        wait_until(team.authority.exists)
        lasting, ended = [each for each in team.services.values() if each.health_check], Event()

        def restart() -> None:  # as Docker does
            while not ended.wait(1):
                for service in lasting:
                    if service.process.poll() is not None:
                        service.start()

        (keeper := Thread(target=restart)).start()
        try:
            yield SetUp(
                team.url,
                team.services["web"].environment,
                lambda: _by_name([service.process.pid for service in lasting]),
                team.logs,
                ssl.create_default_context(cafile=team.authority),
            )
        finally:
            ended.set()
            keeper.join()


def _by_name(pids: list[int]) -> dict[str, psutil.Process]:
    found = {}
    for pid in pids:
        with suppress(psutil.NoSuchProcess):  # it has just died
            process = psutil.Process(pid)
            words = process.cmdline()
            own = [word for word in words if word in ("web", "scheduler")]
            if "--queue" in words:
                own = [words[words.index("--queue") + 1]]
            if words:  # a zombie has none
                found[own[0] if own else process.name()] = process
    return found


class Browser:
    """A new scribe who is signed in. Any thread may use it, and it keeps its connections open."""

    def __init__(self, site: SetUp, name: str) -> None:
        from reviewapp.accounts.models import DEFAULT_TEAM_NAME, Role, Team, User

        team, _ = Team.objects.get_or_create(name=DEFAULT_TEAM_NAME)
        user, client = User.objects.create(username=name, role=Role.SCRIBE, team=team), Client()
        client.force_login(user)
        session, token = client.session.session_key, secrets.token_hex(16)
        self._site, self._idle = site, list[HTTPConnection]()
        cookies = {settings.SESSION_COOKIE_NAME: session, settings.CSRF_COOKIE_NAME: token}
        self._headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "Origin": site.url,
            "X-CSRFToken": token,
            "X-Earmark-User": str(user.pk),
        }

    def send(self, method: str, path: str, data: Any = None, **form: Any) -> tuple[int, Any]:
        """The status, which is 0 if no answer came, and the answer's JSON."""
        body = encode_multipart(BOUNDARY, form) if form else data and json.dumps(data)
        kind = {"Content-Type": MULTIPART_CONTENT if form else "application/json"}
        connection = self._connection()
        try:
            connection.request(method, path, body, self._headers | kind)
            response = connection.getresponse()
            answer = response.status, json.loads(response.read() or "null")
        except (OSError, HTTPException):
            connection.close()
            return 0, None
        self._idle.append(connection)
        return answer

    def upload(self, audio: bytes, text: str, **details: str) -> tuple[int, Any]:
        files = {
            "audio": ContentFile(audio, "a"),
            "transcript": ContentFile(text.encode(), "a.txt"),
        }
        return self.send("POST", API, **files, **details)

    def wait_for_check(self, url: str) -> None:
        while self.send("GET", url)[1]["status"] in ("queued", "checking"):
            time.sleep(1)

    def hang_up(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _connection(self) -> HTTPConnection:
        with suppress(IndexError):
            return self._idle.pop()
        address = urlsplit(self._site.url).netloc
        if self._site.trusted:
            return HTTPSConnection(address, timeout=30, context=self._site.trusted)
        return HTTPConnection(address, timeout=30)
