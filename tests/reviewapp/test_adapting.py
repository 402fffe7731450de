"""`earmark adapt` with the real models, on a few seconds of speech."""

import io
import wave
from functools import partial

import numpy as np
import pytest
from django.core.management import call_command

from detector.api import Detector
from detector.audio.decoding import SAMPLE_RATE_HZ, stream_samples
from detector.checking.checker import Checker, prepare_models
from detector.errors import BadInputError
from detector.hearing.hub import ENCODER
from detector.hearing.pieces import heard_words
from detector.training.adaptation.parakeet import Settings
from detector.transcripts.values import Segment, Transcript, Word
from reviewapp.checks.hearings import cache_hearing, cached_hearing
from reviewapp.checks.running import run_check, run_recheck
from reviewapp.common.commands import RefusedError
from reviewapp.conversations.models.recording import Recording
from reviewapp.jobs.models import Queue
from reviewapp.jobs.worker import Worker
from reviewapp.learning import training
from reviewapp.learning.exclusions import exclude_conversation
from reviewapp.learning.labels.keeping import current_sets, outdated, update_labels
from reviewapp.learning.models import Run
from reviewapp.learning.provenance import versions_that_learnt_from
from reviewapp.learning.runs import set_rules
from reviewapp.learning.tapes import reviewed_speech
from reviewapp.learning.withdrawing import work_folder
from reviewapp.registry.importing import import_model
from reviewapp.registry.versions import shipped_version
from reviewapp.review.intake import DEMO_FILES
from reviewapp.review.references import attach_reference
from tests.factories import (
    LINES,
    api_client,
    make_checked,
    make_conversation,
    make_user,
    post,
    prepare_audio,
    reloaded,
    tone,
)
from tests.reviewapp.reviewing import Reviewer

SECONDS = 9


def opening(number):
    """The demo's first sentences, as a file that differs for each number."""
    samples = np.concatenate(list(stream_samples(DEMO_FILES / "consultation.ogg", "demo")))
    with wave.open(file := io.BytesIO(), "wb") as audio:
        audio.setparams((1, 2, SAMPLE_RATE_HZ, 0, "NONE", ""))
        audio.writeframes((samples[: SECONDS * SAMPLE_RATE_HZ + number] * 32767).astype("<i2"))
    return file.getvalue()


def text_of(hearing):
    return " ".join(word.text for word in heard_words(hearing))


@pytest.fixture
def admin(db, monkeypatch):
    monkeypatch.setattr("reviewapp.learning.management.teams.migrate", lambda: None)
    return make_user("admin")


def test_with_too_little_speech_nothing_starts(admin):
    with pytest.raises(RefusedError, match="needs 10 more minutes and 4 more recordings"):
        call_command("adapt")
    assert not Run.objects.exists()


def test_a_large_site_adapts_to_its_newest_recordings(admin):
    made = [make_checked(admin, audio=tone(pitch_hz=400 + at)) for at in range(3)]
    said = Transcript((Segment(tuple(map(Word, " ".join(LINES).split()))),))
    for conversation in made:
        attach_reference(conversation.pk, said)
    list(update_labels(outdated(admin.team_id)))
    taken = reviewed_speech(current_sets(admin.team_id), most_hours=15 / 3600)
    assert set(taken) == {conversation.recording for conversation in made[1:]}


def test_an_adapted_encoder_learns_what_it_may_serves_and_rolls_back(admin, monkeypatch, tmp_path):
    prepare_models()
    checker, api = Checker(threads=1), api_client(admin)
    settings = Settings(first_block=23, rate=0.02, passes=4, automatic_tranches=1)
    monkeypatch.setattr("detector.training.adapting.default_settings", lambda: settings)
    monkeypatch.setattr("detector.training.needs.SPEECH_MINUTES", 0.1)
    monkeypatch.setattr("detector.training.needs.SPEECH_RECORDINGS", 2)
    monkeypatch.setattr("detector.training.drill.KINDS", ())
    monkeypatch.setattr(training, "Checker", lambda folder, threads: checker.with_model(folder))
    set_rules(admin.team_id, None, {"labels": 1, "errors": 1})
    hearing = checker.hear(io.BytesIO(opening(0)), "demo")
    written = text_of(hearing)
    taught = written.replace("good morning", "good evening")

    def work():
        prepare_audio()
        Worker(Queue.CHECKS, partial(run_check, checker)).run_waiting_jobs()
        Worker(Queue.RECHECKS, partial(run_recheck, checker)).run_waiting_jobs()

    def models_of(conversation):
        return [check.model_version.name for check in conversation.checks.all()]

    splits = ["train", "train", "validation", "train", "train", "test"]
    made = [make_conversation(admin, written, opening(at)) for at in range(len(splits))]
    for conversation, split in zip(made, splits, strict=True):
        Recording.objects.filter(pk=conversation.recording_id).update(split=split)
        cache_hearing(conversation.recording, ENCODER, hearing)
    work()
    first, second, validation, automatic, excluded, test = map(reloaded, made)
    for conversation in (first, second, validation):
        attach_reference(conversation.pk, Transcript((Segment(tuple(map(Word, taught.split()))),)))
    exclude_conversation(excluded, admin)

    post(api, "runs", model="adapted", seed=0)
    Worker(Queue.TRAINING, training.run_training).run_waiting_jobs()
    run = Run.objects.get()
    version, shipped = run.version, shipped_version().name
    assert (version.name, run.promoted) == ("adapted-v1", False), run.job.error
    assert not work_folder(run).exists()
    assert [c for c in made if versions_that_learnt_from(admin.team_id, [c.pk])] == [
        first,
        second,
        automatic,
    ]
    used = version.card["data"]["recordings"]
    assert used["automatic"] == [automatic.recording.sha256]
    assert sorted(used["reviewed"] + used["head"]) == sorted(
        each.recording.sha256 for each in (first, second)
    )

    # One that is open keeps the shipped encoder, and so does the one whose words were learnt.
    Reviewer(admin, excluded).act("claim")
    post(api, f"models/{version.pk}/promote", reason="A trial")
    assert post(api, "models/recheck").json() == {"queued": 1}
    again = make_conversation(admin, written, opening(made.index(automatic)))
    Reviewer(admin, excluded).replace("good", "fine")
    work()
    assert (models_of(excluded), models_of(again)) == ([shipped, shipped], [shipped])
    assert models_of(test) == [shipped, "adapted-v1"]
    assert text_of(cached_hearing(test.recording, version.encoder)) == taught

    Reviewer(admin, test).act("claim")
    post(api, "models/rollback")
    Reviewer(admin, test).replace("morning", "evening")
    work()
    assert models_of(test) == [shipped, "adapted-v1", "adapted-v1"]

    call_command("model", "save", "adapted-v1", str(folder := tmp_path / "model"))
    (audio := tmp_path / "new.wav").write_bytes(opening(99))
    assert text_of(Detector(model=folder, threads=1).hear(audio)) == taught
    assert import_model(admin.team_id, folder).encoder == version.encoder
    (folder / "encoder_language.safetensors").write_bytes(b"")
    with pytest.raises(BadInputError, match="missing or damaged"):
        import_model(admin.team_id, folder)
