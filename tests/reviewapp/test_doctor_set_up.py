"""The doctor's findings about this machine and its network. test_doctor.py has the site's."""

import shutil
import ssl
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from reviewapp.operations.doctor import machine, network
from tests.deployment.servers import make_certificates
from tests.receiver import receiving


def said(check):
    return " ".join(f"{finding.level}: {finding.message}" for finding in check())


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_a_certificate_is_refused_then_trusted_then_about_to_end(settings, tmp_path, monkeypatch):
    make_certificates(tmp_path)  # they last 30 days
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(tmp_path / "site.pem", tmp_path / "site.key")
    with receiving(tls) as proxy:
        settings.EARMARK_URL = proxy.url
        assert "warning: The certificate of 127.0.0.1 is refused" in said(network.address)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        assert "ok: 127.0.0.1 has a valid certificate" in said(network.address)
        monkeypatch.setattr(time, "time", lambda now=time.time: now() + 20.5 * 86400)
        assert "warning: The certificate of 127.0.0.1 ends in 9 days" in said(network.address)


@pytest.mark.django_db
def test_only_a_remote_service_needs_tls(settings):
    settings.CELERY_BROKER_URL = "redis://:secret@redis:6379/0"
    assert said(network.connections).startswith("ok")
    settings.CELERY_BROKER_URL = "redis://:secret@redis.example.org:6379/0"
    bucket = {"OPTIONS": {"endpoint_url": "http://s3.example.org"}}
    settings.STORAGES = settings.STORAGES | {"default": bucket}
    assert said(network.connections) == (
        "warning: The broker is reached without TLS. warning: Storage is reached without TLS."
    )


@pytest.mark.parametrize(("megabytes", "level"), [(100, "fault"), (3000, "warning"), (9000, "ok")])
def test_a_filling_disk_is_a_warning_and_then_a_fault(megabytes, level, monkeypatch):
    usage = shutil.disk_usage("/")._replace(free=megabytes * 1024**2)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    assert {finding.level for finding in machine.disk()} == {level}


def test_data_that_other_accounts_can_read_is_a_fault_until_the_advice_is_taken(settings):
    with TemporaryDirectory(dir="/tmp") as folder:  # pytest's own is closed to others
        settings.EARMARK_HOME = home = Path(folder)
        (home / "earmark.sqlite3").touch()
        (home / "earmark.sqlite3").chmod(0o644)
        home.chmod(0o755)
        assert said(machine.permissions) == f"fault: Every account may enter {home}."
        home.chmod(0o750)
        assert said(machine.permissions).startswith("ok")
