"""The access log, sent to a real syslog listener on this machine."""

import json
import re
import socketserver
import ssl
import subprocess
import threading
from contextlib import suppress

import pytest
from django.db import connection, transaction
from django.urls import reverse

from reviewapp.accounts.models import AccessEvent, Action
from reviewapp.retention.log import forwarding
from reviewapp.retention.log.forwarding import forward_access_log, forwarding_state
from tests.factories import make_user

pytestmark = pytest.mark.django_db(transaction=True)

HEADER = re.compile(rb"<110>1 \S+T\S+ 127\.0\.0\.1 earmark - \w+ - ")


class Receiver(socketserver.TCPServer):
    tls = None
    hangs_up = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), None)
        self.ids = []

    def process_request(self, request, client_address):
        with suppress(OSError), self._opened(request) as stream:
            if self.hangs_up:
                stream.recv(1)
                return
            received = b"".join(iter(lambda: stream.recv(65536), b""))
            while received:
                length, rest = received.split(b" ", 1)
                message, received = rest[: int(length)], rest[int(length) :]
                self.ids.append(json.loads(HEADER.sub(b"", message))["id"])

    def _opened(self, request):
        return self.tls.wrap_socket(request, server_side=True) if self.tls else request


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "both.pem"
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=siem "
        "-addext subjectAltName=IP:127.0.0.1 -keyout - -out -"
    )
    path.write_bytes(subprocess.run(command.split(), capture_output=True, check=True).stdout)
    return str(path)


@pytest.fixture
def receiver(request, settings, certificate):
    scheme = getattr(request, "param", "tls")
    with Receiver() as server:
        if scheme == "tls":
            server.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=certificate)
            server.tls.load_cert_chain(certificate)
        settings.EARMARK_LOG_FORWARD = f"{scheme}://127.0.0.1:{server.server_address[1]}"
        settings.EARMARK_LOG_FORWARD_CA = certificate
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def add_lines(count):
    lines = AccessEvent.objects.bulk_create(AccessEvent(action=Action.READ) for _ in range(count))
    return [line.pk for line in lines]


@pytest.mark.parametrize("receiver", ["tls", "tcp"], indirect=True)
def test_each_line_arrives_once_and_none_is_lost_to_a_receiver_that_hangs_up(receiver, monkeypatch):
    monkeypatch.setattr(forwarding, "_BATCH", 200)
    first = add_lines(3)
    forward_access_log()
    forward_access_log()
    assert receiver.ids == first

    receiver.hangs_up, later = True, add_lines(500)
    with pytest.raises(OSError):  # noqa: PT011
        forward_access_log()
    assert forwarding_state().waiting == 500

    receiver.hangs_up = False
    forward_access_log()
    assert receiver.ids == first + later
    assert (forwarding_state().waiting, forwarding_state().error) == (0, "")


def test_both_sides_must_prove_who_they_are_and_the_page_says_what_is_wrong(
    receiver, settings, certificate, client
):
    client.force_login(make_user("admin"))
    add_lines(1)
    settings.EARMARK_LOG_FORWARD_CA = ""
    with pytest.raises(ssl.SSLCertVerificationError):
        forward_access_log()
    assert "certificate verify failed" in client.get(reverse("access-log")).text
    settings.EARMARK_LOG_FORWARD_CA, receiver.tls.verify_mode = certificate, ssl.CERT_REQUIRED
    with pytest.raises(OSError):  # noqa: PT011
        forward_access_log()
    assert receiver.ids == []

    settings.EARMARK_LOG_FORWARD_CERT = certificate
    forward_access_log()
    assert receiver.ids == sorted(AccessEvent.objects.values_list("pk", flat=True))


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite commits in the order of its ids")
def test_a_line_that_commits_behind_a_later_one_is_not_skipped(receiver):
    written, may_commit, early = threading.Event(), threading.Event(), []

    def write_slowly():
        with transaction.atomic():
            early.extend(add_lines(1))
            written.set()
            may_commit.wait(60)
        connection.close()

    writer = threading.Thread(target=write_slowly)
    writer.start()
    written.wait(60)
    late = add_lines(1)
    forward_access_log()
    may_commit.set()
    writer.join()
    forward_access_log()
    assert receiver.ids == early + late
