"""Numbered releases, amendments, what counts as heard in full, and the lead's list."""

from datetime import timedelta
from itertools import chain, count

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from detector.lexicon.terms import shipped_lexicon
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.coverage import covers_all_sound
from reviewapp.conversations.history import Passage
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.originals import original_passages
from reviewapp.conversations.revising import PendingRevision
from reviewapp.conversations.words import StoredWord
from reviewapp.review import signals
from reviewapp.review.amending import Fix, amend_from_audit
from reviewapp.review.changes import find_changes
from tests.factories import ALL_AUDIO, api_client, flag, make_checked, make_user, post, reloaded
from tests.reviewapp.reviewing import Reviewer


@pytest.fixture
def sam(scribe):
    return Reviewer(scribe, make_checked(scribe))


@pytest.fixture
def lead(db):
    return api_client(make_user("qa"))


def waiting(lead):
    return lead.get("/api/v1/qa/").json()


def test_a_later_fix_is_an_amended_release_as_severe_as_its_worst_change(sam):
    sam.finish()
    for old, new in (("Keep", "keep"), ("chest", "back"), ("twice", "three times")):
        sam.replace(old, new, at=int(old == "chest"))
        assert sam.is_draft()
        sam.finish()
    releases = sam.get("releases/")["results"]
    assert [(one["number"], one["severity"]) for one in releases] == [
        (1, None),
        (2, "minor"),
        (3, "major"),
        (4, "critical"),
    ]
    [change] = releases[-1]["changes"]
    assert (change["written"], change["said"], change["start"]) == ("twice", "three times", 2.4)


def test_a_review_that_ends_with_the_released_text_makes_no_new_release(sam):
    heard = []

    def listen(release, is_new, **_):
        heard.append((release.number, is_new, release.heard_in_full))

    signals.released.connect(listen)
    try:
        sam.finish()
        sam.replace("twice", "once")
        sam.replace("once", "twice")
        assert not sam.is_draft()
        sam.finish(played=ALL_AUDIO)
    finally:
        signals.released.disconnect(listen)
    assert heard == [(1, True, False), (1, False, True)]


def test_a_critical_amendment_stays_on_the_leads_list_until_acknowledged(sam, lead):
    sam.finish()
    sam.replace("has had", "has not had", at=1)
    sam.finish()
    sam.replace("Keep", "Leave")
    sam.finish()
    [amendment] = waiting(lead)["amendments"]
    assert amendment["number"] == 2
    path = f"releases/{amendment['id']}/acknowledge"
    first = post(lead, path).json()
    assert post(api_client(make_user("qa")), path).json() == first
    assert (waiting(lead)["amendments"], bool(first["acknowledged_by"])) == ([], True)


@pytest.mark.parametrize(("dose", "is_critical"), [("two 50 mg", True), ("250mg", False)])
def test_a_dose_that_only_sounds_the_same_is_a_critical_amendment(sam, lead, dose, is_critical):
    sam.replace("twice", "250 mg twice")
    sam.finish(played=ALL_AUDIO)
    sam.replace("250 mg", dose)
    sam.finish(played=ALL_AUDIO)
    assert bool(waiting(lead)["amendments"]) == is_critical


def test_a_release_that_is_rejected_afterwards_is_on_that_list_too(sam, lead):
    sam.finish()
    sam.act("reject", reason="wrong_patient")
    sam.act("reopen")
    sam.finish()
    [withdrawn] = waiting(lead)["amendments"]
    assert (withdrawn["number"], sam.get()["release_number"]) == (1, 2)


def test_a_critical_flag_that_comes_after_the_release_reaches_the_lead(sam, lead):
    sam.finish()
    assert waiting(lead)["flagged"] == []
    Conversation.objects.update(open_critical=1)
    assert [row["conversation"] for row in waiting(lead)["flagged"]] == [sam.conversation.pk]


def test_an_audit_amends_the_released_words_and_leaves_the_original_as_it_was(sam):
    conversation, auditor = sam.conversation, make_user("qa")
    fixes = [Fix([5, 6], ["Symbicort"]), Fix([], ["not"], after=10), Fix([], ["So,"])]
    with pytest.raises(ConflictError):
        amend_from_audit(conversation.pk, auditor, fixes)
    sam.finish()
    release = amend_from_audit(conversation.pk, auditor, fixes)
    assert [passage.text for passage in release.snapshot.passages] == [
        "So, Keep her on the Symbicort twice daily.",
        "She has not had chest pain since.",
    ]
    assert (release.number, release.severity, release.reviewed_by) == (2, "critical", sam.user)
    assert (release.revision.origin, release.heard_in_full) == ("audit", False)
    assert original_passages(reloaded(conversation))[0].words[4][:4] == (5, "civil", 1600, 1900)
    with pytest.raises(ConflictError):
        amend_from_audit(conversation.pk, auditor, fixes)


def test_the_original_can_be_read_in_the_transaction_of_the_first_revision(scribe):
    conversation = make_checked(scribe)
    before = original_passages(conversation)
    pending = PendingRevision(conversation)
    pending.retype(conversation.segments.first(), "Keep her on it.")
    pending.save(scribe, "typed", None, {})
    assert original_passages(conversation) == before


def test_listening_counts_only_from_those_who_reviewed(sam):
    Reviewer(make_user("qa"), sam.conversation).act("played", ranges=ALL_AUDIO)
    sam.finish(played=[[0, 6]])  # every word, but not the sound after them
    [release] = sam.get("releases/")["results"]
    assert (release["heard"], release["heard_in_full"]) == (10, False)


@pytest.mark.parametrize(
    ("played_seconds", "is_in_full"),
    [
        ([(0, 300)], True),
        ([(0, 100.3), (149.7, 250.3), (279.7, 300)], True),  # silence skipped
        ([(0.3, 299.5)], True),  # a little off the mark
        ([(0, 100.3), (149.7, 200), (202, 300)], False),  # one sentence jumped over
        ([(0, 250.3)], False),  # the last words are too faint to show
        ([(start, start + 3) for start in range(0, 300, 10)], False),  # from flag to flag
        ([(start, start + 9.5) for start in range(0, 300, 10)], False),  # many small jumps
    ],
)
def test_heard_in_full_means_all_that_might_be_speech(played_seconds, is_in_full):
    peaks = np.repeat(np.array([200, 200, 1, 200, 200, 1], np.uint8), 2500)
    played = [(round(start * 1000), round(end * 1000)) for start, end in played_seconds]
    assert covers_all_sound(played, peaks, words=[(280_000, 285_000)]) == is_in_full


def test_the_leads_list_is_by_due_time_and_it_and_the_queue_take_no_more_queries_as_they_grow(
    client, scribe, lead
):
    def add(title, hours):
        due_at = timezone.now() + timedelta(hours=hours)
        held = make_checked(scribe, flags={0: [flag(4, 2)]}, title=title, due_at=due_at)
        Reviewer(scribe, held).finish()
        amended = Reviewer(scribe, make_checked(scribe))
        for text in ("once", "never"):
            amended.replace("daily", f"{text} daily")
            amended.finish()
        Reviewer(scribe, make_checked(scribe)).act("claim")

    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            for url in ("/qa/", "/api/v1/qa/", "/", "/?view=held", "/?view=done"):
                assert client.get(url).status_code == 200
        return len(queries)

    client.force_login(make_user("qa"))
    add("later", 5)
    few = count_queries()
    add("<b>sooner</b>", 1)
    assert count_queries() == few
    assert [hold["title"] for hold in waiting(lead)["held"]] == ["<b>sooner</b>", "later"]
    assert "<b>" not in client.get("/qa/").text


@given(st.lists(st.lists(st.sampled_from(["keep", "drop", "swap", "add"]), max_size=6), max_size=4))
def test_the_changes_between_two_texts_turn_one_into_the_other(fates):
    ids, before, after = count(1), [], []

    def word():
        word_id = next(ids)
        return StoredWord(word_id, "zz" + "".join(chr(97 + int(d)) for d in str(word_id)) + "x")

    for segment_id, segment in enumerate(fates):
        olds = [word() for _ in segment]
        news = [
            {"keep": [old], "drop": [], "swap": [word()], "add": [old, word()]}[fate]
            for old, fate in zip(olds, segment, strict=True)
        ]
        before.append(Passage(segment_id, "", olds))
        after.append(Passage(segment_id, "", list(chain(*news))))
    undone = {passage.id: list(passage.words) for passage in after}
    for change in reversed(list(find_changes(before, after, shipped_lexicon()))):
        assert change.passage.words[change.place.start : change.place.stop] == change.new
        undone[change.passage.id][change.place.start : change.place.stop] = change.old
    assert list(undone.values()) == [passage.words for passage in before]
