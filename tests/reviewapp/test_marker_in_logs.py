"""A marker goes through the real site, failures included, and no log or broker message has it."""

import base64
import json
import re
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest
import redis
import requests

from tests.live_site import CLIP, wait_until

MARKER = "Marrowgate"
_NOTE_MESSAGES = """
    CREATE TABLE seen (payload TEXT);
    CREATE TRIGGER note AFTER INSERT ON kombu_message
    BEGIN INSERT INTO seen VALUES (NEW.payload); END
"""


@contextmanager
def embedded_messages(site):
    """The sweep purges them within seconds, so a trigger copies each as it is written."""
    seen = []
    with closing(sqlite3.connect(site.home / "broker.sqlite3", timeout=60)) as broker:
        wait_until(lambda: broker.execute("PRAGMA table_info(kombu_message)").fetchall())
        broker.executescript(_NOTE_MESSAGES)
        try:
            yield seen
            seen += [payload for (payload,) in broker.execute("SELECT payload FROM seen")]
        finally:
            broker.executescript("DROP TRIGGER note; DROP TABLE seen")


@contextmanager
def redis_commands(site):
    seen, last = [], "the test is over"
    with (
        redis.from_url(site.environment["CELERY_BROKER_URL"]) as broker,
        broker.monitor() as monitor,
    ):

        def listen():
            while last not in (command := monitor.next_command()["command"]):
                seen.append(command)

        listener = threading.Thread(target=listen, daemon=True)
        listener.start()
        try:
            yield seen
        finally:
            broker.echo(last)
            listener.join(60)


@pytest.fixture
def api(site):
    with requests.Session() as session:
        session.trust_env = False
        token = site.add_user("marker-admin", role="admin", team="Markers").token
        session.headers["Authorization"] = f"Token {token}"
        yield lambda method, path, **more: session.request(method, site.url + path, **more)


def upload(api, audio, text):
    files = {"audio": (f"{MARKER}.ogg", audio), "transcript": (f"{MARKER}.txt", text)}
    details = dict.fromkeys(("title", "patient", "engine"), MARKER)
    return api("POST", "/api/v1/conversations/", files=files, data=details)


def work_and_fail(api, site):
    text = f"Dr {MARKER}: {MARKER} {CLIP.with_suffix('.txt').read_text()}"
    earlier = f"{MARKER} is the first file."
    url = f"/api/v1/conversations/{upload(api, CLIP.read_bytes(), earlier).json()['id']}/"
    api("PUT", f"{url}transcript/", files={"transcript": (f"{MARKER}.txt", text)})
    wait_until(lambda: api("GET", url).json()["status"] not in ("queued", "checking"), 180)
    segment = api("GET", f"{url}result/").json()["segments"][0]
    edit = {"text": f"{MARKER} takes warfarin.", "version": segment["version"]}
    segment_url = f"/api/v1/segments/{segment['id']}/"
    answers = [
        api("PATCH", segment_url, json=edit),
        api("POST", f"{url}finish/", json={}),
        api("GET", f"{url}export/?to=docx"),
        api("PATCH", segment_url, json=edit | {"text": MARKER}),
        api("PATCH", segment_url, data=f"{{{MARKER}", headers={"Content-Type": "application/json"}),
        upload(api, MARKER.encode(), MARKER),
        upload(api, CLIP.read_bytes(), json.dumps({MARKER: [MARKER]})[:-1] + "\0"),
        api("GET", f"/api/v1/{MARKER}/?{MARKER}={MARKER}"),
        api("GET", url, headers={"Host": MARKER}),
        api("POST", "/accounts/login/", data={"username": MARKER, "password": MARKER}),
    ]
    statuses = [one.status_code for one in answers]
    assert statuses == [200, 200, 200, 409, 400, 400, 400, 404, 400, 403]

    # A stored file goes missing, and that is an error of the server.
    [stored] = (
        path
        for path in (site.home / "files" / "transcripts").rglob("*")
        if path.is_file() and path.read_bytes() == earlier.encode()
    )
    stored.unlink()
    [replaced] = api("GET", f"{url}transcript/").json()["replaced"]
    assert api("GET", f"{url}replaced/{replaced['id']}/?{MARKER}").status_code == 500
    assert api("DELETE", url).status_code == 204

    # A worker fails too: the site refuses its own webhook.
    made = api("POST", "/api/v1/webhooks/", json={"url": f"{site.url}/{MARKER}"}).json()
    webhook = f"/api/v1/webhooks/{made['id']}/"
    api("POST", f"{webhook}test/")
    wait_until(lambda: api("GET", f"{webhook}deliveries/").json()["results"][0]["tries"])


def test_a_marker_phrase_appears_in_no_log_or_broker_message(site, api):
    watching = redis_commands if site.environment["CELERY_BROKER_URL"] else embedded_messages
    with watching(site) as messages:
        work_and_fail(api, site)
    bodies = re.findall(r"body\W+([A-Za-z0-9+/=]+)", " ".join(messages))
    decoded = [base64.b64decode(body).decode() for body in bodies]
    access_log = api("GET", "/api/v1/access-log/export/").text
    wait_until(lambda: "FileNotFoundError" in site.output())

    assert decoded
    assert "delete" in access_log
    lines = "\n".join([site.output(), access_log, *messages, *decoded]).lower().splitlines()
    assert [line for line in lines if MARKER.lower() in line] == []
