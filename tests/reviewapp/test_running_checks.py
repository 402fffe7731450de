"""The check job, with the real model."""

from dataclasses import replace
from functools import partial

import pytest

from detector.checking.checker import Checker, prepare_models
from detector.transcripts.reading import read_transcript
from reviewapp.checks.hearings import cached_hearing
from reviewapp.checks.models import Check, Flag
from reviewapp.checks.running import run_check, run_recheck
from reviewapp.conversations.models.recording import StoredHearing
from reviewapp.jobs.models import Job, JobKind, Queue
from reviewapp.jobs.queueing import MAX_ATTEMPTS
from reviewapp.jobs.worker import Worker
from reviewapp.registry.models import ModelVersion
from reviewapp.registry.versions import register
from tests.factories import (
    flagged_text,
    make_conversation,
    patch,
    prepare_audio,
    reloaded,
    rule,
    segments_of,
)
from tests.live_site import CLIP

AUDIO, TEXT = CLIP.read_bytes(), CLIP.with_suffix(".txt").read_bytes()


@pytest.fixture(scope="module")
def checker():
    prepare_models()
    return Checker()


@pytest.fixture
def run_checks(checker):
    def run():
        prepare_audio()
        Worker(Queue.CHECKS, partial(run_check, checker)).run_waiting_jobs()

    return run


@pytest.fixture
def conversation(scribe):
    return make_conversation(scribe, TEXT, AUDIO)


def without_additions(value):
    if isinstance(value, list):
        return [without_additions(item) for item in value]
    if isinstance(value, dict):
        added = {"id", "version", "stamp", "cursor", "edited", "verdict", "confirmed", "rechecking"}
        added |= {"doubts", "points"}
        if "severity" in value:
            added |= {"start", "end", "look_alike", "rechecked"}
        return {key: without_additions(item) for key, item in value.items() if key not in added}
    return value


def test_the_api_gives_the_detectors_own_result(api, conversation, checker, run_checks):
    run_checks()
    expected = checker.judge(read_transcript(TEXT, "text"), checker.hear(CLIP, "clip", None))
    served = api.get(f"/api/v1/conversations/{conversation.pk}/result/").json()
    assert without_additions(served) == expected.as_json()
    assert any(segment["flags"] for segment in served["segments"])
    assert reloaded(conversation).status == "ready"
    assert Check.objects.get().model_version.card == checker.card.as_json()


def test_a_second_transcript_of_the_same_audio_needs_no_encoder(
    scribe, conversation, run_checks, stored_files
):
    run_checks()
    second = make_conversation(scribe, TEXT.lower(), AUDIO)
    for path in stored_files():
        if path.read_bytes() == AUDIO:
            path.unlink()  # so it cannot be heard again
    run_checks()
    assert reloaded(second).status == "ready"


@pytest.mark.parametrize("content", [None, b"", b"PK\x03\x04"], ids=["gone", "empty", "damaged"])
def test_a_hearing_that_cannot_be_read_is_made_again(
    scribe, conversation, run_checks, settings, content
):
    run_checks()
    path = settings.MEDIA_ROOT / StoredHearing.objects.get().key
    path.unlink() if content is None else path.write_bytes(content)
    second = make_conversation(scribe, TEXT, AUDIO)
    run_checks()
    assert reloaded(second).status == "ready"
    assert (settings.MEDIA_ROOT / StoredHearing.objects.get().key).stat().st_size > 100


def test_an_edit_that_lands_during_judging_survives_and_is_judged(
    api, conversation, checker, run_checks, monkeypatch
):
    before, judge = segments_of(api, conversation), checker.judge
    text = f"{before[0]['text']} Quillfeather."

    def edit_then_judge(*arguments, **options):
        patch(api, before[0], text)
        return judge(*arguments, **options)

    monkeypatch.setattr(checker, "judge", edit_then_judge)
    run_checks()
    after = segments_of(api, conversation)
    assert [segment["id"] for segment in after] == [segment["id"] for segment in before]
    assert after[0]["text"] == text
    assert after[0]["words"][-1]["p_error"] > 0.5
    assert reloaded(conversation).status == "in_review"
    hearing = cached_hearing(conversation.recording, checker.card.encoder)
    arrived = judge(read_transcript(TEXT, "text"), hearing)
    assert reloaded(conversation).estimated_accuracy == arrived.estimated_accuracy


def test_the_list_warns_of_a_recording_with_no_speech(api, client, scribe, run_checks):
    make_conversation(scribe, TEXT)
    assert api.get("/api/v1/conversations/").json()["results"][0]["warnings"] is None
    run_checks()
    [warning] = api.get("/api/v1/conversations/").json()["results"][0]["warnings"]
    assert warning["code"] == "no_speech"
    client.force_login(scribe)
    assert client.get("/").context["page"][0].warnings == [warning]


def test_an_upgrade_adds_a_version_and_old_checks_keep_theirs(conversation, checker, run_checks):
    earlier = register(replace(checker.card, name="an earlier fit"))
    run_checks()
    assert Check.objects.get().model_version == register(checker.card) != earlier
    assert ModelVersion.objects.count() == 2


@pytest.fixture
def recheck(api, checker, run_checks):
    """Edits a segment, and gives the segments once it is rechecked."""

    def edit(conversation, index, old, new):
        segment = segments_of(api, conversation)[index]
        assert patch(api, segment, segment["text"].replace(old, new)).json()["rechecking"]
        Worker(Queue.RECHECKS, partial(run_recheck, checker)).run_waiting_jobs()
        return segments_of(api, conversation)

    return edit


def test_a_recheck_passes_a_correction_and_flags_a_slip(api, conversation, run_checks, recheck):
    run_checks()
    first_flags = list(Flag.objects.values_list("pk", "word_ids"))
    before = segments_of(api, conversation)
    after = recheck(conversation, 0, "civil court", "Symbicort")
    assert (after[0]["flags"], after[0]["rechecking"], after[1:]) == ([], False, before[1:])
    assert after[0]["p_error"] is not None

    slipped = recheck(conversation, 0, "twice", "ten times")[0]
    [raised] = slipped["flags"]
    assert (raised["severity"], raised["rechecked"]) == ("critical", True)
    assert "ten" in flagged_text(slipped)[0]
    assert recheck(conversation, 0, "ten times", "twice")[0]["flags"] == []
    kept = Flag.objects.filter(found_by__is_recheck=False, is_current=True)
    assert list(kept.values_list("pk", "word_ids")) == first_flags


def test_neighbours_that_wait_share_one_recheck(api, conversation, run_checks, recheck):
    run_checks()
    first = segments_of(api, conversation)[0]
    patch(api, first, first["text"].replace("twice", "ten times"))
    after = recheck(conversation, 2, "was off", "was not off")
    raised = [[flag["severity"] for flag in each["flags"] if flag["rechecked"]] for each in after]
    assert raised == [["critical"], [], ["critical"]]
    assert not any(segment["rechecking"] for segment in after)
    assert Check.objects.filter(is_recheck=True).count() == 1


def test_a_segment_that_changes_during_its_recheck_is_judged_again(
    api, conversation, checker, run_checks, recheck, monkeypatch
):
    run_checks()
    first, rejudge = segments_of(api, conversation)[0], checker.rejudge
    corrected = patch(api, first, first["text"].replace("civil court", "Symbicort")).json()

    def slip_then_rejudge(*arguments, **options):
        patch(api, corrected, corrected["text"].replace("twice", "ten times"))  # stale after once
        return rejudge(*arguments, **options)

    monkeypatch.setattr(checker, "rejudge", slip_then_rejudge)
    after = recheck(conversation, 2, "the who", "the flu")
    assert "ten" in flagged_text(after[0])[0]
    assert not any(segment["rechecking"] for segment in after)


def test_a_recheck_leaves_a_verdict_alone(api, conversation, run_checks, recheck):
    run_checks()
    segment = segments_of(api, conversation)[0]
    kept = rule(api, segment, segment["flags"][0]).json()["flags"]
    assert recheck(conversation, 0, "She", "He")[0]["flags"][-1] == kept[0]


def test_without_its_hearing_an_edit_is_judged_by_a_new_check(
    api, conversation, run_checks, recheck
):
    run_checks()
    StoredHearing.objects.all().delete()
    assert recheck(conversation, 0, "twice", "ten times")[0]["rechecking"]
    run_checks()
    segment = segments_of(api, conversation)[0]
    assert not segment["rechecking"]
    assert "ten" in " ".join(map(str, flagged_text(segment)))


def test_a_recheck_that_keeps_failing_is_left_to_a_new_check(
    api, conversation, checker, run_checks
):
    run_checks()
    patch(api, segments_of(api, conversation)[0], "Take it ten times a day.")
    Job.objects.filter(kind=JobKind.RECHECK).update(attempts=MAX_ATTEMPTS - 1)
    Worker(Queue.RECHECKS, partial(run_recheck, checker)).run_waiting_jobs()
    run_checks()
    assert list(Check.objects.values_list("is_recheck", flat=True)) == [False, False]
    assert not segments_of(api, conversation)[0]["rechecking"]


def test_neighbours_that_were_emptied_together_are_each_flagged(
    api, conversation, run_checks, recheck
):
    run_checks()
    before = segments_of(api, conversation)
    patch(api, before[1], "")
    emptied = recheck(conversation, 2, before[2]["text"], "")
    assert [flagged_text(segment) for segment in emptied[1:]] == [[0], [0]]


def test_speech_that_was_deleted_is_flagged_as_missing_until_it_is_back(
    api, conversation, run_checks, recheck
):
    run_checks()
    before = segments_of(api, conversation)
    emptied = recheck(conversation, 1, before[1]["text"], "")
    assert [(flag["word_count"], flag["rechecked"]) for flag in emptied[1]["flags"]] == [(0, True)]
    restored = recheck(conversation, 1, "", before[1]["text"])
    assert [segment["flags"] for segment in restored] == [segment["flags"] for segment in before]
