"""The Jobs page and its API, readiness, metrics and the request log."""

import json
import logging
from datetime import timedelta
from uuid import uuid4

import pytest
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from reviewapp.accounts.models import AccessEvent, Action
from reviewapp.common.logs import JsonFormatter, PrivateFormatter, fields, log_context
from reviewapp.jobs.models import Job, JobKind, JobState, Presence
from reviewapp.jobs.presence import Pulse
from reviewapp.jobs.queueing import enqueue
from reviewapp.learning.models import Run
from reviewapp.learning.runs import cancel_run
from reviewapp.operations import jobs, readiness, views
from reviewapp.operations.templatetags.jobs import work
from tests.factories import api_client, make_conversation, make_user, post, tone, upload_files


@pytest.fixture
def admin(db):
    return make_user("admin")


@pytest.fixture
def api(admin):
    return api_client(admin)


@pytest.fixture
def lines(caplog):
    caplog.set_level(logging.INFO, "reviewapp.requests")
    caplog.handler.setFormatter(JsonFormatter())
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


def fail(job, error="It broke."):
    failure = {"state": JobState.FAILED, "error": error, "finished_at": timezone.now()}
    Job.objects.filter(pk=job.pk).update(**failure)
    return job


def start_run(admin):
    job = enqueue(JobKind.TRAIN)
    return Run.objects.create(team=admin.team, job=job, kind="aligned", seed=0, needed={})


def metrics(client, **headers):
    text = client.get("/api/v1/metrics/", headers=headers).content.decode()
    samples = (s for family in text_string_to_metric_families(text) for s in family.samples)
    return {(sample.name, *sample.labels.values()): sample.value for sample in samples}


def test_an_admin_sees_why_a_job_failed_and_retries_it_once(admin, api):
    conversation = make_conversation(admin)
    job = fail(conversation.check_job)
    [listed] = api.get("/api/v1/jobs/?state=failed").json()["results"]
    assert (listed["conversation"], listed["error"]) == (conversation.pk, "It broke.")
    assert post(api, f"jobs/{job.pk}/retry").json()["state"] == "queued"
    assert post(api, f"jobs/{job.pk}/retry").json()["code"] == "not_failed"
    assert AccessEvent.objects.get(action=Action.RETRY_JOB).conversation_id == conversation.pk


def test_retrying_all_leaves_out_training_and_other_teams(admin, api):
    for user in (admin, make_user(team="Other")):
        for job in make_conversation(user).jobs:
            fail(job)
    fail(start_run(admin).job)
    assert post(api, "jobs/retry-all").json() == {"retried": 2}
    assert Job.objects.filter(state=JobState.FAILED).count() == 3


def test_a_cancelled_or_superseded_run_is_no_failure(admin):
    fail(start_run(admin).job)
    assert jobs.open_jobs(admin.team_id).count() == 1
    cancel_run(start_run(admin))
    assert jobs.open_jobs(admin.team_id).count() == 0


def test_every_kind_of_job_has_words_and_an_owner():
    assert all(work(Job(kind=kind)) for kind in JobKind)
    relations = Job._meta.get_fields(include_hidden=True)
    owners = {r.field for r in relations if r.auto_created and not r.concrete}
    assert len(owners) == len(jobs._OWNERS)


def test_the_page_keeps_an_error_as_text(admin, client):
    fail(make_conversation(admin).check_job, "<b>.wav: it holds no audio")
    client.force_login(admin)
    assert "&lt;b&gt;.wav: it holds no audio" in client.get("/settings/jobs/").text


def test_metrics_count_a_teams_jobs_or_with_the_sites_token_everyones(admin, api, settings):
    make_conversation(make_user(team="Other"))
    fail(make_conversation(admin, audio=tone(1)).check_job)
    make_conversation(admin)
    Job.objects.update(not_before=timezone.now() - timedelta(hours=1))
    Pulse("checks").beat()
    own = metrics(api)
    assert [own["earmark_jobs", "checks", state] for state in ("waiting", "failed")] == [1, 1]
    assert [own["earmark_workers", queue] for queue in ("checks", "training")] == [1, 0]
    assert own["earmark_queue_oldest_wait_seconds", "checks"] >= 3600

    assert Client().get("/api/v1/metrics/", headers={"Authorization": "Bearer "}).status_code == 401
    settings.EARMARK_METRICS_TOKEN = "a-token"
    bearer = {"Authorization": "Bearer a-token"}
    assert metrics(Client(), **bearer)["earmark_jobs", "checks", "waiting"] == 2
    assert Client().get("/api/v1/jobs/", headers=bearer).status_code == 401
    assert (
        Client().get("/api/v1/metrics/", headers={"Authorization": "Bearer a"}).status_code == 401
    )


def test_a_site_is_ready_only_while_every_queue_has_a_live_worker(db, client, monkeypatch):
    def ask():
        monkeypatch.setattr(views, "latest_probe", readiness.LatestProbe())
        response = client.get("/readyz")
        return response.status_code, [
            part for part, ok in response.json()["parts"].items() if not ok
        ]

    for name in readiness.PROCESSES:
        Pulse(name).beat()
    assert ask() == (200, [])
    Presence.objects.filter(queue="webhooks").update(seen_at=timezone.now() - timedelta(minutes=1))
    assert ask() == (503, ["workers"])
    assert client.get("/healthz").status_code == 200


def test_a_probe_leaves_no_file_and_notices_storage_that_fails(
    db, settings, stored_files, tmp_path
):
    assert (readiness.probe()["storage"], stored_files()) == (True, [])
    settings.MEDIA_ROOT = tmp_path / "not a folder"
    settings.MEDIA_ROOT.touch()
    assert not readiness.probe()["storage"]


def test_a_request_id_joins_an_upload_to_its_jobs(transactional_db, api, lines):
    request_id = str(uuid4())
    response = api.post(
        "/api/v1/conversations/", upload_files(), headers={"X-Request-ID": request_id}
    )
    *queued, line = lines()
    assert {response["X-Request-ID"], *(each["request_id"] for each in lines())} == {request_id}
    assert (line["route"], line["method"], line["status"]) == ("api-conversations", "POST", 201)
    assert sorted(each["job_id"] for each in queued) == [
        job.pk for job in Job.objects.order_by("pk")
    ]


def test_nothing_that_a_client_sends_reaches_the_log(admin, api, lines, monkeypatch):
    def fail_with_a_name(team_id):
        raise ValueError(admin.team.name)

    admin.team.name = marker = "Quillfeather"
    monkeypatch.setattr(jobs, "queue_states", fail_with_a_name)
    api.raise_request_exception = False
    api.get(f"/{marker}/?q={marker}", headers={"X-Request-ID": marker, "User-Agent": marker})
    api.generic(marker, "/api/v1/jobs/")
    api.get("/api/v1/jobs/", headers={"Host": marker})
    post(api, "conversations/search", patient=marker)
    failed = api.get(f"/api/v1/jobs/queues/?q={marker}")
    assert marker.lower() not in str(lines()).lower()
    refusal, error = [line for line in lines() if "exception" in line]
    assert "EARMARK_URL" in refusal["message"]
    assert error["exception"].endswith("ValueError")
    assert error["request_id"] == failed["X-Request-ID"]


def test_a_terminal_gets_the_same_fields_in_words():
    record = logging.makeLogRecord({"msg": "done", **fields(duration_ms=5, outcome=None)})
    with log_context(job_id=3):
        assert PrivateFormatter().format(record) == "done job_id=3 duration_ms=5"
