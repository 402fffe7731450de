"""docker-compose.yml, read by Compose and run as plain processes."""

import sys
from itertools import repeat

import httpx2
import psutil
import psycopg
import pytest

from tests.compose import ROOT, least_settings, new_team, read_compose_file
from tests.deployment.scribe import ADDRESS, API, MARKER, review_a_clip, signed_in
from tests.live_site import wait_until
from tests.ports import free_ports


@pytest.fixture(scope="module")
def team():
    """With an outbound proxy, as Docker sets in every container. Nothing listens at it."""
    with new_team() as team:
        web, proxy = (team.services[name].environment for name in ("web", "proxy"))
        for environment in (web, proxy):
            environment["http_proxy"] = f"http://127.0.0.1:{free_ports(1)[0]}"
        proxy["UPSTREAM"] = f"0.0.0.0:{team.ports['8000']}"  # Caddy makes an exception of 127.0.0.1
        team.up()
        wait_until(team.authority.exists)
        yield team


@pytest.fixture(scope="module")
def client(team):
    with signed_in(team, team.authority) as client:
        yield client


@pytest.mark.parametrize("name", ["EARMARK_DOMAIN", "POSTGRES_PASSWORD", "REDIS_PASSWORD"])
def test_it_does_not_start_on_a_default_secret_or_name(tmp_path, name):
    with pytest.raises(ValueError, match=name):
        read_compose_file(tmp_path, least_settings() | {name: ""})


def test_no_service_is_root_or_unwatched_and_only_the_proxy_has_ports(tmp_path):
    services = read_compose_file(tmp_path, least_settings(), "--profile", "gpu")
    assert {service["user"] for service in services.values()} == {"10001", "postgres", "redis"}
    assert {name for name in services if "healthcheck" not in services[name]} == {
        "migrate",
        "models",
    }
    assert [name for name in services if "ports" in services[name]] == ["proxy"]
    assert services["gpu-worker"]["command"] == services["worker"]["command"]


def test_a_clip_is_reviewed_through_the_proxy_and_only_the_access_log_knows(team, client):
    client.headers["X-Forwarded-For"] = "203.0.113.9"  # which a client has no right to say
    url = review_a_clip(client)
    assert "max-age" in client.head(f"{url}audio/").headers["Strict-Transport-Security"]
    assert client.get(f"{url}audio/", headers={"Range": "bytes=8-11"}).content == b"WAVE"
    assert client.get("/readyz").status_code == 200
    assert [name for name, service in team.services.items() if not service.is_ready()] == []
    given = team.services["web"].environment
    with psycopg.connect(given["DATABASE_URL"], password=given["PGPASSWORD"]) as database:
        query = "SELECT DISTINCT host(address) FROM accounts_accessevent WHERE address IS NOT NULL"
        assert database.execute(query).fetchall() == [(ADDRESS,)]
    assert MARKER not in team.logs()
    assert "WAVE" not in team.logs()  # the proxy would quote a body that came after a HEAD


def test_the_proxy_cuts_off_an_endless_chunked_body(client):
    answer = client.post(API, content=repeat(bytes(1 << 20)))
    assert (answer.status_code, answer.json()["code"]) == (413, "too_large")


def test_plain_http_leads_to_the_site(team):
    answer = httpx2.get(f"http://127.0.0.1:{team.ports['8080']}/qa/", trust_env=False)
    assert answer.headers["Location"] == f"{team.url}/qa/"


def test_the_web_processes_end_together_so_that_they_are_started_again(team):
    web = team.services["web"]
    [copy] = psutil.Process(web.process.pid).children()
    copy.kill()
    web.process.wait(60)
    web.start()
    wait_until(web.is_ready, 300)


def test_djangos_deployment_checks_find_nothing(team):
    checked = team.services["web"].run(sys.executable, ROOT / "manage.py", "check", "--deploy")
    assert (checked.stdout, checked.stderr) == (
        "System check identified no issues (0 silenced).\n",
        "",
    )
