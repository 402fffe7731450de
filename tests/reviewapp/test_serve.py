"""`earmark serve` from outside, with real workers and the real model."""

import http.client
import json
import os
import signal
from urllib.parse import urlsplit

import psutil
import pytest
from django.core.files.base import ContentFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from reviewapp.serving.management.commands.worker import SERVED_QUEUES
from tests.live_site import CLIP, running_site, wait_until

API = "/api/v1/conversations/"
TEXT = CLIP.with_suffix(".txt").read_bytes()


class Caller:
    def __init__(self, site, name, **account):
        self.address, self.token = urlsplit(site.url).netloc, site.add_user(name, **account).token

    def send(self, method, path, body=None, headers=()):
        connection = http.client.HTTPConnection(self.address, timeout=30)
        try:
            connection.request(
                method, path, body, {"Authorization": f"Token {self.token}", **dict(headers)}
            )
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def get(self, path):
        return json.loads(self.send("GET", path)[1])

    def upload_and_wait(self, text=TEXT):
        files = {
            "audio": ContentFile(CLIP.read_bytes(), "Quillfeather.ogg"),
            "transcript": ContentFile(text, "Quillfeather.txt"),
        }
        body = encode_multipart(BOUNDARY, files)
        _, answer = self.send("POST", API, body, {"Content-Type": MULTIPART_CONTENT})
        url = f"{API}{json.loads(answer)['id']}/"
        wait_until(lambda: self.get(url)["status"] not in ("queued", "checking"), 180)
        assert self.get(url)["status"] == "ready"
        return url


@pytest.fixture(scope="module")
def caller(site):
    return Caller(site, "integrator")


def processes(site):
    return psutil.Process(site.process.pid).children(recursive=True)


def alive(some):
    def is_alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(is_alive, some))


def test_an_upload_is_checked_corrected_and_exported_and_no_log_knows(site, caller):
    url = caller.upload_and_wait()
    segment = next(s for s in caller.get(f"{url}result/")["segments"] if s["flags"])
    edit = json.dumps({"text": "Quillfeather is well.", "version": segment["version"]})
    path = f"/api/v1/segments/{segment['id']}/"
    assert caller.send("PATCH", path, edit, {"Content-Type": "application/json"})[0] == 200
    assert b"Quillfeather is well." in caller.send("GET", f"{url}export/?to=txt")[1]
    assert caller.send("GET", f"{url}audio/", headers={"Range": "bytes=8-11"}) == (206, b"WAVE")
    assert "Quillfeather" not in site.output()


def test_an_added_drug_reaches_the_next_check_of_a_running_worker(site):
    admin = Caller(site, "pharmacist", role="admin", team="Pharmacy")

    def drugs_listed_and_suggested():
        url = admin.upload_and_wait(TEXT + b"\nWe may try Zorbexa.")
        segments = admin.get(f"{url}result/")["segments"]
        terms = [term for segment in segments for term in segment["terms"]]
        flags = [flag for segment in segments for flag in segment["flags"]]
        return str([term for term in terms if term["kind"] == "drug"]), str(flags)

    listed, suggested = drugs_listed_and_suggested()
    assert "Zorbexa" not in listed
    assert "SYMBICORT" not in suggested
    for text in ("Zorbexa", "SYMBICORT"):  # the second is how this team writes a shipped term
        term = json.dumps({"text": text, "group": "Chemicals & Drugs"})
        admin.send("POST", "/api/v1/vocabulary/", term, {"Content-Type": "application/json"})
    listed, suggested = drugs_listed_and_suggested()
    assert "Zorbexa" in listed
    assert "SYMBICORT" in suggested
    assert "Zorbexa" not in site.output()


@pytest.mark.parametrize("headers", [{}, {"Expect": "100-continue"}], ids=["browser", "curl"])
def test_an_oversized_upload_is_refused_before_its_body_is_sent(caller, headers):
    just_over = {"Content-Length": str(2 * 1024**3 + 1)}
    status, answer = caller.send("POST", API, None, headers | just_over)
    assert (status, "2 GB" in json.loads(answer)["detail"]) == (413, True)


def test_a_client_that_reads_only_after_sending_still_learns_the_cause(caller):
    headers = {"Content-Length": str(3 * 1024**3)}
    assert caller.send("POST", API, [bytes(1 << 20)] * 32, headers)[0] == 413


def test_a_stranger_is_not_invited_to_send_a_large_body(caller):
    headers = {"Authorization": "", "Expect": "100-continue", "Content-Length": str(1024**3)}
    status, answer = caller.send("POST", API, None, headers)
    assert (status, json.loads(answer)["code"]) == (401, "not_authenticated")


@pytest.mark.parametrize(
    "headers", [{}, {"Content-Length": str(32 << 20)}], ids=["chunked", "sized"]
)
@pytest.mark.parametrize(
    ("credentials", "status"), [({}, 415), ({"Authorization": "Token 0"}, 401)]
)
def test_a_large_body_reaches_the_disk_only_with_a_valid_token(
    site, caller, headers, credentials, status
):
    [web] = [process for process in processes(site) if process.cmdline()[-1] == "web"]
    written_before = web.io_counters().write_chars
    answer = caller.send("POST", API, [bytes(1 << 20)] * 32, headers | credentials)
    was_spooled = web.io_counters().write_chars - written_before > 16 << 20
    assert (answer[0], was_spooled) == (status, not credentials)


def test_a_forwarded_address_is_not_believed_unless_a_proxy_is_named(site):
    admin = Caller(site, "forwarder", role="admin", team="Forwarded")
    admin.send("GET", API, headers={"X-Forwarded-For": "203.0.113.9"})
    addresses = {line["address"] for line in admin.get("/api/v1/access-log/")["results"]}
    assert addresses - {None} == {"127.0.0.1"}


def test_rechecks_yield_to_requests_and_checks_and_training_to_both(site):
    def lowered():
        return {p.cmdline()[-1]: p.nice() for p in processes(site) if p.nice() > os.nice(0)}

    wait_until(lambda: len(lowered()) > 2)
    niceness = lowered()
    assert niceness.keys() == {"rechecks", "checks", "training"}
    assert niceness["rechecks"] < niceness["checks"]


def test_dead_children_are_started_again_and_ctrl_c_leaves_no_process(tmp_path):
    with running_site(tmp_path) as site:
        assert site.first_admin_link.startswith(site.url)
        caller, killed = Caller(site, "integrator"), processes(site)
        assert len(killed) == 1 + len(SERVED_QUEUES)
        for process in killed:
            process.kill()
        wait_until(lambda: len(set(alive(processes(site))) - set(killed)) == len(killed))
        wait_until(lambda: is_healthy(caller))
        caller.upload_and_wait()
        children = processes(site)
        site.process.send_signal(signal.SIGINT)
        assert site.process.wait(30) == 0
        assert alive(children) == []
        assert "Traceback" not in site.output()


def test_children_do_not_outlive_a_killed_parent(tmp_path):
    with running_site(tmp_path) as site:
        children = processes(site)
        site.process.kill()
        assert children
        wait_until(lambda: not alive(children), 30)


def is_healthy(caller):
    try:
        return caller.send("GET", "/healthz")[0] == 200
    except ConnectionError:
        return False
