import io
import zipfile

import pytest
from django.core.management import call_command
from django.urls import reverse

from detector.lexicon.terms import shipped_lexicon
from reviewapp.accounts.models import AccessEvent, Action
from reviewapp.audits.assigning import order_whole
from reviewapp.audits.drawing import frame_of
from reviewapp.checks.hearings import cached_hearing
from reviewapp.conversations.deletions import DeletedError
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.jobs.models import JobKind
from reviewapp.jobs.queueing import enqueue
from reviewapp.learning.labels.keeping import current_sets
from reviewapp.learning.lessons import lessons_of
from reviewapp.learning.models import Run
from reviewapp.retention import expiring
from reviewapp.retention.expiring import apply_retention
from reviewapp.retention.models import Policy
from reviewapp.review.intake import Upload, receive
from tests.auditing import released
from tests.factories import (
    api_client,
    make_checked,
    make_user,
    patch,
    post,
    prepare_audio,
    reloaded,
    segments_of,
    tone,
    upload_files,
)
from tests.reviewapp.planting import MARKER, age, every_page, planted, traces, worked_through


@pytest.fixture
def admin(db):
    return make_user("admin")


@pytest.fixture
def admins_api(admin):
    return api_client(admin)


@pytest.fixture
def old(scribe):
    return age(worked_through(planted(scribe)), 100)


@pytest.fixture
def expire(admins_api, django_capture_on_commit_callbacks):
    def set_and_apply(audio=None, text=None, labels=None):
        days = {"audio_days": audio, "text_days": text, "labels_days": labels}
        assert admins_api.put(reverse("api-retention"), days, format="json").status_code == 200
        with django_capture_on_commit_callbacks(execute=True):
            apply_retention()

    return set_and_apply


def finished(scribe, days, text="Doctor: Keep her on it.", **details):
    conversation = released(make_checked(scribe, text, **details))
    prepare_audio()
    return age(conversation, days)


def lost(conversation):
    row = reloaded(conversation)
    return {part for part in ("audio", "text", "labels") if getattr(row, f"{part}_expired_at")}


def outlook(api, **days):
    answer = api.get(reverse("api-retention-preview"), days).json()
    return {
        one["part"]: (one["conversations"], {k["delay"]: k["conversations"] for k in one["kept"]})
        for one in answer["outlook"]
    }


def read_every_page(client, admin, conversation):
    """The client raises whatever would have made one of them fail."""
    client.force_login(admin)
    return {url: client.get(url).getvalue() for url in every_page(conversation)}


def exported_clips(api):
    archive = zipfile.ZipFile(io.BytesIO(api.get(reverse("api-export-labels")).getvalue()))
    return [name for name in archive.namelist() if name.endswith(".wav")]


def test_nothing_expires_by_default_or_before_its_time(scribe, expire):
    conversation = finished(scribe, 29)
    apply_retention()
    expire(audio=30, text=30, labels=30)
    assert lost(conversation) == set()


def test_a_preview_names_what_would_go_and_what_stays_and_why_and_saves_nothing(
    scribe, admin, admins_api
):
    due, held, audited = (finished(scribe, 40, audio=tone(pitch_hz=hz)) for hz in (200, 300, 400))
    sharing, _ = finished(scribe, 40), finished(scribe, 1, "Another engine's words.")
    unfinished = age(make_checked(scribe, audio=tone(pitch_hz=500)), 40)
    post(admins_api, "legal-holds", conversation=held.pk, reason="Case 12")
    order_whole(admin, conversation=audited)
    kept = {"legal_hold": [held.pk], "unfinished": [unfinished.pk], "waiting": [audited.pk]}

    assert outlook(admins_api, audio_days=30, labels_days=30) == {
        "audio": ([due.pk], kept | {"shared": [sharing.pk]}),
        "text": ([], {}),
        "labels": ([due.pk, sharing.pk], kept),
    }
    assert Policy.of(admin.team_id).audio_days is None


def test_the_page_saves_only_from_its_preview(scribe, admin, client):
    conversation = finished(scribe, 40)
    client.force_login(admin)
    shown = client.post(reverse("retention"), {"text_days": 30})
    assert "Deleted from 1 conversation" in shown.text
    apply_retention()
    assert lost(conversation) == set()
    assert client.post(reverse("retention"), {"text_days": 0, "confirmed": ""}).status_code == 400
    client.post(reverse("retention"), {"text_days": 30, "confirmed": ""})
    apply_retention()
    assert lost(conversation) == {"audio", "text", "labels"}


def test_the_text_clock_alone_leaves_only_counts_and_the_rates_stand(
    old, expire, admin, admins_api, client, stored_files
):
    def rates():
        return admins_api.get(reverse("api-dashboard-groups")).json()

    before = rates()
    assert len(traces()) > 15
    expire(text=30)

    assert (traces(), traces("Symbicort"), stored_files()) == (set(), set(), [])
    call_command("recount", "--all", stdout=io.StringIO())
    assert rates() == before
    assert any(group["errors"] for group in before["groups"])
    gone = admins_api.get(reverse("api-result", args=[old.pk]))
    assert (gone.status_code, gone.json()["code"]) == (404, "expired")
    pages = read_every_page(client, admin, old)
    assert b"has been deleted" in pages[reverse("workspace", args=[old.pk])]
    lines = AccessEvent.objects.filter(action=Action.EXPIRE, conversation_id=old.pk)
    assert sorted(lines.values_list("detail", flat=True)) == ["audio", "labels", "text"]
    assert admins_api.delete(reverse("api-conversation", args=[old.pk])).status_code == 204


def test_without_its_audio_a_text_can_be_read_but_not_reviewed_audited_or_learnt_from(
    old, expire, admin, admins_api, client, stored_files
):
    assert exported_clips(admins_api)
    expire(audio=30)

    assert {path.parts[-3] for path in stored_files()} == {"transcripts"}
    assert reloaded(old).status == "done"
    assert admins_api.get(reverse("api-conversations"), {"status": "done"}).json()["count"] == 1
    assert MARKER in admins_api.get(reverse("api-export", args=[old.pk])).text
    assert admins_api.get(reverse("api-conversation-labels", args=[old.pk])).json()["words"]
    audit = old.audits.get()
    amended = {"findings": [audit.findings.first().pk], "ruling": "amended"}
    refusals = [
        admins_api.get(reverse("api-audio", args=[old.pk])),
        post(admins_api, f"conversations/{old.pk}/reopen"),
        patch(admins_api, segments_of(admins_api, old)[0], "Other words."),
        post(admins_api, "audits", conversation=old.pk),
        post(admins_api, f"audits/{audit.pk}/rulings", **amended),
        admins_api.delete(reverse("api-audit", args=[audit.pk])),
    ]
    assert [(no.status_code, no.json()["code"]) for no in refusals] == [(409, "expired")] * 6
    assert (exported_clips(admins_api), current_sets(old.team_id).count()) == ([], 0)
    pages = read_every_page(client, admin, old)
    assert b"The audio was deleted" in pages[reverse("workspace", args=[old.pk])]


def test_a_draw_begins_after_the_last_audio_that_expired(scribe):
    first = finished(scribe, 0)
    second = finished(scribe, 0, audio=tone(pitch_hz=300))
    Conversation.objects.filter(pk=first.pk).update(audio_expired_at=first.finished_at)
    assert frame_of(scribe.team_id, "all").ids == [second.pk]


def test_labels_that_outlive_the_text_keep_only_what_training_needs(
    old, expire, admin, admins_api, client
):
    clips = exported_clips(admins_api)
    expire(audio=365, text=30, labels=365)

    assert traces() == {"Original", "LabelSet", "features", "hearings"}
    assert exported_clips(admins_api) == clips
    [lesson] = lessons_of(current_sets(old.team_id), shipped_lexicon(), cached_hearing)
    assert lesson.mistakes
    assert admins_api.get(reverse("api-audio", args=[old.pk])).status_code == 200
    read_every_page(client, admin, old)
    expire(audio=60, labels=365)
    assert (lost(old), traces()) == ({"audio", "text", "labels"}, set())


def test_expired_labels_are_not_worked_out_again(old, expire, admins_api):
    expire(labels=30)
    assert (lost(old), exported_clips(admins_api)) == ({"labels"}, [])
    assert admins_api.get(reverse("api-conversation-labels", args=[old.pk])).json()["words"] == []
    assert not traces() & {"LabelSet", "TypedTerm", "features"}


def test_a_training_run_is_waited_for(old, expire):
    fields = {"kind": "aligned", "seed": 1, "needed": {}}
    run = Run.objects.create(team=old.team, job=enqueue(JobKind.TRAIN), **fields)
    run.label_sets.set(old.label_sets.all())
    expire(text=30)
    assert lost(old) == set()


def test_shared_audio_goes_with_its_last_conversation_and_can_come_again(scribe, api, expire):
    first, second = finished(scribe, 40), finished(scribe, 20, "Another engine's words.")
    expire(audio=30)
    assert lost(first) == set()
    expire(audio=10)
    assert lost(first) == lost(second) == {"audio"}

    third = make_checked(scribe, "A third engine's words.")
    assert third.recording == first.recording
    answers = [api.get(reverse("api-audio", args=[one.pk])) for one in (first, third)]
    assert [answer.status_code for answer in answers] == [409, 200]


def test_taking_in_a_folder_again_brings_back_nothing_that_expired(scribe, expire, stored_files):
    def take_in_again():
        files = upload_files("Doctor: Keep her on it.")
        return receive(scribe.team, None, Upload(**files, skip_known=True, skip_deleted=True))

    finished(scribe, 40)
    expire(audio=30)
    assert not take_in_again().is_new
    expire(text=30)
    with pytest.raises(DeletedError):
        take_in_again()
    assert stored_files() == []


@pytest.mark.parametrize("is_of_the_team", [False, True])
def test_a_legal_hold_stops_the_clock_and_the_hand_until_it_is_lifted(
    is_of_the_team, scribe, expire, admin, admins_api, client
):
    conversation = finished(scribe, 40)
    on = None if is_of_the_team else conversation.pk
    hold = post(admins_api, "legal-holds", conversation=on, reason="Case 12").json()
    client.force_login(admin)

    expire(text=30)
    refused = admins_api.delete(reverse("api-conversation", args=[conversation.pk]))
    assert (refused.status_code, refused.json()["code"]) == (409, "legal_hold")
    page = client.post(reverse("delete", args=[conversation.pk]))
    assert (page.status_code, "Case 12" in page.text) == (409, True)
    assert lost(conversation) == set()
    assert not AccessEvent.objects.filter(action=Action.DELETE).exists()

    admins_api.delete(reverse("api-lift-legal-hold", args=[hold["id"]]))
    expire(text=30)
    assert lost(conversation) == {"audio", "text", "labels"}


def test_a_legal_hold_keeps_what_an_audit_found(old, admins_api):
    audit = old.audits.get()
    post(admins_api, "legal-holds", conversation=old.pk, reason="Case 12")
    refused = admins_api.delete(reverse("api-audit", args=[audit.pk]))
    assert (refused.status_code, refused.json()["code"]) == (409, "legal_hold")
    assert audit.findings.exists()


def test_one_teams_clocks_and_legal_holds_do_not_reach_another(expire, admins_api):
    theirs = finished(make_user(team="Other"), 40)
    expire(text=30)
    assert lost(theirs) == set()
    assert post(admins_api, "legal-holds", conversation=theirs.pk, reason="No").status_code == 400


def test_a_legal_hold_placed_during_a_run_is_obeyed(scribe, admins_api, expire, monkeypatch):
    first, second = (finished(scribe, 40, audio=tone(pitch_hz=hz)) for hz in (200, 300))

    def hold_meanwhile(seconds):
        post(admins_api, "legal-holds", conversation=None, reason="Case 12")

    monkeypatch.setattr(expiring.time, "sleep", hold_meanwhile)
    expire(audio=30)
    assert (lost(first), lost(second)) == ({"audio"}, set())
