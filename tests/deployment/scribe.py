"""Someone who uses a team's site from outside, with a browser's cookies."""

import ssl
from contextlib import contextmanager

import httpx2

from tests.live_site import CLIP, PASSWORD, wait_until

API = "/api/v1/conversations/"
ADDRESS = "127.0.0.7"  # another than the proxy's
MARKER = "Quillfeather"


def visitor(url, authority):
    trusted = ssl.create_default_context(cafile=authority)
    transport = httpx2.HTTPTransport(verify=trusted, local_address=ADDRESS)
    return httpx2.Client(base_url=url, transport=transport, timeout=60, headers={"Origin": url})


@contextmanager
def signed_in(team, authority):
    options = ("--role", "admin", "--password-stdin")
    added = team.services["web"].run("earmark", "user", "add", "ada", *options, stdin=PASSWORD)
    assert added.returncode == 0, added.stderr
    with visitor(team.url, authority) as client:
        wait_until(lambda: _answers(client))  # the proxy makes its certificate as it starts
        form = {"username": "ada", "password": PASSWORD}
        form["csrfmiddlewaretoken"] = client.cookies["csrftoken"]
        assert client.post("/accounts/login/", data=form).status_code == 302
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        yield client


def review_a_clip(client):
    """Upload it, wait for its check, edit it, wait for the recheck, and export it."""
    files = {
        "audio": (f"{MARKER}.ogg", CLIP.read_bytes()),
        "transcript": (f"{MARKER}.txt", CLIP.with_suffix(".txt").read_bytes()),
    }
    created = client.post(API, files=files)
    assert created.status_code == 201, created.text
    url = f"{API}{created.json()['id']}/"
    wait_until(lambda: client.get(url).json()["status"] not in ("queued", "checking"), 300)
    assert client.get(url).json()["status"] == "ready"
    segment = next(s for s in client.get(f"{url}result/").json()["segments"] if s["flags"])
    path, text = f"/api/v1/segments/{segment['id']}/", f"{MARKER} is well."
    assert client.patch(path, json={"text": text, "version": segment["version"]}).is_success
    wait_until(lambda: not client.get(path).json()["rechecking"], 300)
    assert text in client.get(f"{url}export/?to=txt").text
    return url


def _answers(client):
    try:
        return client.get("/accounts/login/").is_success
    except httpx2.ConnectError:
        return False
