"""Counting and exporting labels, keeping conversations out of them, and the terms they propose."""

import io
import json
import wave
import zipfile

import pytest
from django.core.management import CommandError, call_command

from detector.transcripts.reading import read_transcript
from reviewapp.accounts.models import AccessEvent, Action
from reviewapp.conversations.models.recording import Recording
from reviewapp.learning.labels import counting
from reviewapp.learning.labels.listing import list_labels
from reviewapp.learning.models import LabelSet, Rules, Run
from reviewapp.review.references import attach_reference
from tests.factories import DIALOGUE, api_client, make_checked, make_user, post, reloaded, tone
from tests.reviewapp.reviewing import Reviewer

RIGHT = DIALOGUE.replace("civil court", "Symbicort")


@pytest.fixture
def api(db):
    return api_client(make_user("admin"))


def reviewed(user, split="train", pitch_hz=440, **details):
    conversation = make_checked(user, audio=tone(pitch_hz=pitch_hz), **details)
    Recording.objects.filter(pk=conversation.recording_id).update(split=split)
    attach_reference(conversation.pk, read_transcript(RIGHT.encode(), "reference"))
    return conversation


def counts(api):
    return {
        row["split"]: row["conversations"] for row in api.get("/api/v1/labels/").json()["splits"]
    }


def exported(api):
    archive = zipfile.ZipFile(io.BytesIO(api.get("/api/v1/labels/export/").getvalue()))
    return {name: archive.read(name) for name in archive.namelist()}


def rows_of(files, split="train"):
    return [json.loads(line) for line in files[f"{split}/metadata.jsonl"].splitlines()]


def proposed(api):
    return api.get("/api/v1/vocabulary/proposals/").json()


def test_too_few_labels_start_nothing_and_say_how_many_more(api, scribe):
    reviewed(scribe)
    reviewed(scribe, "test", pitch_hz=500)
    api.patch("/api/v1/retraining/", {"needed": {"labels": 100, "errors": 3}}, format="json")
    refusal = post(api, "runs")
    assert (refusal.status_code, refusal.json()["detail"]) == (
        409,
        "Retraining needs 71 more labels and 2 more corrected errors.",
    )
    assert not Run.objects.exists()


def test_only_the_newest_conversations_are_trained_on(api, scribe, monkeypatch):
    monkeypatch.setattr(counting, "_MOST_FOR_TRAINING", 1)
    _, newest, _ = reviewed(scribe), reviewed(scribe), reviewed(scribe, "test", pitch_hz=500)
    waiting = api.get("/api/v1/labels/").json()["since_last_run"]["labels"]
    [chosen] = counting.for_training(LabelSet.objects.all())
    assert (chosen.conversation, chosen.labels) == (newest, waiting)


def test_two_transcripts_of_a_recording_count_its_minutes_once(api, scribe):
    reviewed(scribe, "validation")
    assert counts(api)["validation"] == 1
    once = counting.gathered(LabelSet.objects.all())
    reviewed(scribe, "validation")
    assert counts(api)["validation"] == 2
    assert counting.gathered(LabelSet.objects.all()) == once
    assert once.validation_minutes > 0


def test_the_export_has_only_stretches_whose_whole_text_is_known(api, scribe):
    whole = reviewed(scribe)
    Reviewer(scribe, whole).rule(3, 1, "cant_tell", at=1)
    Reviewer(scribe, make_checked(scribe)).replace("civil court", "Symbicort")
    files = exported(api)
    [row] = rows_of(files)
    assert row["text"] == "Keep her on the Symbicort twice daily."
    assert row["wrong"] == [word in ("civil", "court") for word in row["engine_words"]]
    assert (row["groups"][4], row["has_medical_error"]) == ("Chemicals & Drugs", True)
    with wave.open(io.BytesIO(files[f"train/{row['audio_filepath']}"])) as clip:
        assert clip.getnframes() / clip.getframerate() == row["duration"] == 3.15
    logged = AccessEvent.objects.filter(action=Action.EXPORT)
    assert [event.conversation_id for event in logged] == [whole.pk]
    assert list(exported(api_client(make_user("admin", team="Other")))) == ["README.md"]


def test_the_command_exports_what_the_download_does_and_overwrites_nothing(
    api, scribe, tmp_path, monkeypatch
):
    monkeypatch.setattr("reviewapp.learning.management.teams.migrate", lambda: None)
    reviewed(scribe, "validation")
    call_command("labels", "export", str(out := tmp_path / "out"))
    written = {str(p.relative_to(out)): p.read_bytes() for p in out.rglob("*") if p.is_file()}
    assert written == exported(api)
    assert len(rows_of(written, "validation")) == 2
    with pytest.raises(CommandError, match="exists already"):
        call_command("labels", "export", str(out))


def test_never_train_covers_every_transcript_of_the_recording_until_it_is_lifted(api, scribe):
    first, _ = reviewed(scribe), reviewed(scribe)
    assert counts(api)["train"] == 2
    made = api_client(scribe).put(f"/api/v1/conversations/{first.pk}/never-train/").json()
    assert (counts(api)["train"], list(exported(api))) == (0, ["README.md"])
    api.delete(f"/api/v1/exclusions/{made['id']}/")
    assert counts(api)["train"] == 2


def test_a_client_is_excluded_however_it_is_spelt_and_whenever_it_uploads(api, scribe):
    reviewed(scribe, "validation", client="Clinique Élan")
    api.post("/api/v1/exclusions/", {"client": "clinique  élan"}, format="json")
    reviewed(scribe, pitch_hz=500, client="CLINIQUE ÉLAN")
    reviewed(scribe, "test", pitch_hz=600, client="Northside")
    assert counts(api) == {"train": 0, "validation": 0, "test": 1}


@pytest.fixture
def typed_thrice(scribe):
    first, second = (Reviewer(scribe, make_checked(scribe)) for _ in range(2))
    first.replace("civil court", "Zorbexa")
    first.replace(
        "She has had chest pain", "Quillfeather Quillfeather, Quillfeather had Zorbexa", 1
    )
    second.replace("civil court", "zorbexa")
    return second.conversation


def test_a_term_that_scribes_keep_typing_is_proposed_and_then_counts_as_medical(api, typed_thrice):
    assert proposed(api) == [{"text": "Zorbexa", "times": 3, "conversations": 2}]
    assert proposed(api_client(make_user("admin", team="Other"))) == []
    assert list_labels(reloaded(typed_thrice))["words"][0]["group"] is None
    post(api, "vocabulary", text="Zorbexa", group="Chemicals & Drugs")
    assert proposed(api) == []
    assert list_labels(reloaded(typed_thrice))["words"][0]["group"] == "Chemicals & Drugs"


def test_a_dismissed_term_stays_away_and_is_not_kept_as_text(client, api, typed_thrice):
    client.force_login(make_user("admin"))
    assert "typed 3 times" in client.get("/models/").text
    form = {"term-text": "Zorbexa", "term-kind": "Drug name", "dismiss": ""}
    assert "not be proposed again" in client.post("/models/proposals/", form, follow=True).text
    assert proposed(api) == []
    assert "orbexa" not in str(Rules.objects.get().dismissed_terms)
