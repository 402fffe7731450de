"""Processes with no folder in common: they share a database, a broker and a bucket, all by TLS."""

import secrets
import shutil
import sys

import psutil
import pytest

from tests.compose import ROOT, new_team
from tests.deployment.scribe import review_a_clip, signed_in, visitor
from tests.deployment.servers import BUCKET

_SERVICES = ("postgres", "redis", "migrate", "web", "proxy")
_WORKERS = ("playback-worker", "worker", "recheck-worker")
_TRUSTING = ("DATABASE_URL", "AWS_CA_BUNDLE")
_PROBE = """
from reviewapp.operations.readiness import broker_answers, database_answers, storage_keeps_files
for use in (broker_answers, database_answers, storage_keeps_files):
    try:
        use()
    except Exception as error:
        print(error.__cause__ or error)
"""


@pytest.fixture(scope="module")
def team(seaweed, certificates):
    password, authority = secrets.token_hex(24), "/certificates/authority.pem"
    settings = seaweed.credentials | {
        "REDIS_PASSWORD": password,
        "DATABASE_URL": "postgres://earmark@postgres:5432/earmark"
        f"?sslmode=verify-full&sslrootcert={authority}",
        "CELERY_BROKER_URL": f"rediss://:{password}@redis:6379/0?ssl_ca_certs={authority}",
        "EARMARK_S3_URL": f"{seaweed.url}/{BUCKET}/site",
        "AWS_CA_BUNDLE": authority,
        "AWS_EC2_METADATA_DISABLED": "true",
        "EARMARK_SECRET_KEY": secrets.token_hex(32),
        "EARMARK_TLS": "/certificates/site.pem /certificates/site.key",
    }
    with new_team(settings, has_shared_home=False) as team:
        speak_only_tls(team, shutil.copytree(certificates, team.folder / "certificates"))
        team.up(*_SERVICES, *_WORKERS)
        seaweed.wait_for_bucket()
        yield team


def speak_only_tls(team, certificates):
    postgres, redis = team.services["postgres"], team.services["redis"]
    certificate, key = certificates / "site.pem", certificates / "site.key"
    if postgres.user:
        shutil.chown(key, postgres.user)
    postgres.command += ["--ssl=on", f"--ssl_cert_file={certificate}", f"--ssl_key_file={key}"]
    (team.volumes / "database/pg_hba.conf").write_text("hostssl all all all scram-sha-256\n")
    redis.command += ["--port", "0", "--tls-port", team.ports["6379"], "--tls-auth-clients", "no"]
    redis.command += ["--tls-cert-file", certificate, "--tls-key-file", key]
    redis.health_check[1:1] = ["--tls", "--cacert", certificates / "authority.pem"]


def test_a_clip_is_reviewed_and_its_audio_is_in_the_bucket_and_closed_to_strangers(team, seaweed):
    authority = team.folder / "certificates/authority.pem"
    with signed_in(team, authority) as client, visitor(team.url, authority) as stranger:
        url = review_a_clip(client)
        assert client.get(f"{url}audio/", headers={"Range": "bytes=8-11"}).content == b"WAVE"
        [key] = seaweed.keys("site/playback/")
        stored = seaweed.client.get_object(Bucket=BUCKET, Key=key)["Body"].read()
        assert client.get(f"{url}audio/").content == stored
        assert stranger.get(f"{url}audio/").status_code == 401
        assert stranger.get(f"{seaweed.url}/{BUCKET}/{key}").status_code == 403
        assert list(team.volumes.glob("data-*/files")) == []
        assert client.delete(url).status_code == 204
    assert seaweed.keys("site/") == []


def test_each_server_is_refused_if_another_authority_signed_it(team):
    web = team.services["web"]
    wrong = [f"{n}={web.environment[n].replace('authority', 'stranger')}" for n in _TRUSTING]
    wrong.append(f"CELERY_BROKER_URL={web.environment['CELERY_BROKER_URL'].partition('?')[0]}")
    probed = web.run(
        "env", *wrong, sys.executable, ROOT / "manage.py", "shell", "-v0", "-c", _PROBE
    )
    assert probed.stdout.count("certificate verify failed") == 3, probed


def test_every_server_keeps_to_this_machine(team, seaweed):
    servers = (seaweed.server, team.services["proxy"], team.services["web"])
    processes = [psutil.Process(server.process.pid) for server in servers]
    sockets = [each for process in processes for each in process.net_connections()]
    assert {end.ip for each in sockets for end in (each.laddr, each.raddr) if end} <= {
        "127.0.0.1",
        "127.0.0.7",
    }
