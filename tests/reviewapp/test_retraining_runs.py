"""Runs with the real model, at a site whose engine has a telltale confidence for its errors."""

import json
import random
from functools import cache, partial

import pytest

from detector.checking.checker import Checker, prepare_models
from detector.entailment.card import SHIPPED_MODEL
from detector.transcripts.values import Segment, Transcript, Word
from reviewapp.checks.hearings import cache_hearing
from reviewapp.checks.running import run_check, run_recheck
from reviewapp.conversations.models.recording import Recording
from reviewapp.jobs.leases import LeaseEndedError, take_next_job
from reviewapp.jobs.models import Queue
from reviewapp.jobs.worker import Worker
from reviewapp.learning import training
from reviewapp.learning.models import CachedFeatures, Run
from reviewapp.learning.runs import set_rules
from reviewapp.learning.withdrawing import work_folder
from reviewapp.registry.importing import import_model
from reviewapp.registry.versions import serving_version, shipped_version
from reviewapp.review.intake import DEMO_FILES
from reviewapp.review.references import attach_reference
from tests.factories import (
    api_client,
    make_checked,
    make_conversation,
    make_user,
    post,
    prepare_audio,
    tone,
)
from tests.reviewapp.reviewing import Reviewer

LINES = (DEMO_FILES / "reference.txt").read_text().splitlines()
SAID = [line.split()[1:] for line in LINES]
TRAINING, VALIDATION = 8, 5


@pytest.fixture(scope="module")
def checker():
    prepare_models()
    checker = Checker()
    checker.hear = cache(checker.hear)  # every run hears the gate's simulated errors
    return checker


@pytest.fixture(scope="module")
def hearing(checker):
    return checker.hear(DEMO_FILES / "consultation.ogg", "demo")


@pytest.fixture
def admin(db):
    admin = make_user("admin")
    set_rules(admin.team_id, None, {"validation_minutes": 3})
    return admin


@pytest.fixture
def api(admin):
    return api_client(admin)


def wrong_words(number):
    chance = random.Random(number).random
    return [[chance() < 0.1 for _ in line] for line in SAID]


@pytest.fixture
def review(admin, checker, hearing):
    """Adds a conversation. Its reference corrects the words that are wrong in number `by`."""

    def add(number, by):
        segments = [
            {
                "text": " ".join(line),
                "words": [
                    {"word": f" {text}", "probability": 0.62 if is_wrong else 0.5 + at % 2 * 0.3}
                    for at, (text, is_wrong) in enumerate(zip(line, wrong, strict=True))
                ],
            }
            for line, wrong in zip(SAID, wrong_words(number), strict=True)
        ]
        audio = tone(1, 300 + number)
        conversation = make_checked(admin, json.dumps({"segments": segments}), audio=audio)
        split = "train" if number < TRAINING else "validation"
        Recording.objects.filter(pk=conversation.recording_id).update(split=split)
        cache_hearing(conversation.recording, checker.card.encoder, hearing)
        right = (
            Word("purple" if is_wrong else text)
            for line, wrong in zip(SAID, wrong_words(by), strict=True)
            for text, is_wrong in zip(line, wrong, strict=True)
        )
        attach_reference(conversation.pk, Transcript((Segment(tuple(right)),)))
        return conversation

    return add


@pytest.fixture
def train(checker, monkeypatch):
    """Short runs. The browser test has a whole one."""
    monkeypatch.setattr("detector.training.boosting.MOST_ROUNDS", 80)
    monkeypatch.setattr("detector.training.drill.KINDS", ["dose"])
    monkeypatch.setattr(training, "Checker", lambda folder, threads: checker.with_model(folder))
    return Worker(Queue.TRAINING, training.run_training).run_waiting_jobs


def train_until(stage, monkeypatch):
    """As a worker that is shut down when the run reaches this stage."""
    lease = take_next_job(Queue.TRAINING)
    with monkeypatch.context() as patched, pytest.raises(LeaseEndedError):  # noqa: PT012
        report = lease.report

        def report_until(progress):
            if Run.objects.first().stage.startswith(stage):
                lease.ended.set()
            report(progress)

        patched.setattr(lease, "report", report_until)
        training.run_training(lease)
    return lease


def test_a_run_that_was_stopped_resumes_passes_and_is_promoted(
    api, admin, review, train, monkeypatch
):
    conversations = [review(number, number) for number in range(TRAINING + VALIDATION)]
    Recording.objects.filter(pk=review(99, 99).recording_id).update(split="test")
    url = f"/api/v1/runs/{post(api, 'runs', seed=0).json()['id']}/"
    assert post(api, "runs").json()["code"] == "running"
    train_until("Comparing", monkeypatch).hand_back()
    before = api.get(url).json()
    monkeypatch.delattr("detector.training.aligned_retraining.continue_boosting")  # it is all done
    train()

    run = api.get(url).json()
    assert (run["version"], run["promoted"]) == ("aligned-v1", True), run["reason"]
    assert run["gains"]["word_ap"]["low"] > 0.05
    assert run["challenger"]["simulated"]["dose"]["flagged"] == 30
    assert run["curves"] == before["curves"]
    assert run["curves"]["held out"][-1][1] < run["curves"]["held out"][0][1]
    used = api.get(f"{url}labels/").json()
    assert [row["conversation"] for row in used] == [each.pk for each in conversations]
    assert api.get("/api/v1/labels/").json()["since_last_run"]["labels"] == 0
    assert api.get("/api/v1/settings/").json()["model"] == "aligned-v1"
    assert serving_version(make_user(team="Other").team_id) == shipped_version()
    assert not work_folder(Run.objects.get()).exists()


def test_with_shuffled_labels_the_gate_refuses_and_the_champion_keeps_serving(
    api, admin, review, train
):
    for number in range(TRAINING + VALIDATION):
        review(number, (number + 1) % TRAINING if number < TRAINING else number)
    post(api, "runs", seed=0)
    train()
    [run] = api.get("/api/v1/runs/").json()["results"]
    assert (run["state"], run["promoted"]) == ("done", False)
    assert "no real gain" in run["reason"]
    assert serving_version(admin.team_id) == shipped_version()


def test_deleting_reaches_a_run_that_is_under_way_and_cancelling_ends_it(
    api, review, train, monkeypatch, settings, django_capture_on_commit_callbacks
):
    doomed, _ = review(0, 0), review(1, 1)
    post(api, "runs")
    lease = train_until("Fitting", monkeypatch)
    folder = work_folder(Run.objects.get())
    features = settings.MEDIA_ROOT / CachedFeatures.objects.get(conversation=doomed).key
    assert (folder.exists(), features.exists()) == (True, True)
    with django_capture_on_commit_callbacks(execute=True):
        api.delete(f"/api/v1/conversations/{doomed.pk}/")
    run = Run.objects.get()
    assert (folder.exists(), features.exists()) == (False, False)
    assert (run.state, run.inputs, lease.fail("It is no longer this worker's.")) == (
        "queued",
        [],
        False,
    )
    assert post(api, f"runs/{run.pk}/cancel").json()["state"] == "cancelled"
    train()
    assert Run.objects.get().version is None


def test_workers_switch_models_but_an_open_conversation_keeps_its_own(api, admin, checker, hearing):
    def work():
        prepare_audio()
        Worker(Queue.CHECKS, partial(run_check, checker)).run_waiting_jobs()
        Worker(Queue.RECHECKS, partial(run_recheck, checker)).run_waiting_jobs()

    def models_of(conversation):
        return [check.model_version.name for check in conversation.checks.all()]

    opened, waiting, late = (make_conversation(admin, "\n".join(LINES)) for _ in range(3))
    cache_hearing(opened.recording, checker.card.encoder, hearing)
    work()
    Reviewer(admin, opened).act("claim")
    version, shipped = import_model(admin.team_id, SHIPPED_MODEL), shipped_version().name
    post(api, f"models/{version.pk}/promote", reason="A trial")
    assert post(api, "models/recheck").json() == {"queued": 2}
    Reviewer(admin, late).act("claim")
    Reviewer(admin, opened).replace("Good morning", "Good evening")
    work()
    assert models_of(opened) == [shipped, shipped]
    assert (models_of(waiting), models_of(late)) == ([shipped, "aligned-v1"], [shipped])
