"""A result meets text that people may have claimed or edited, before or during judging."""

import pytest

from reviewapp.checks.storing import OutdatedError, take_snapshot
from reviewapp.review.claims import claim
from tests.factories import (
    LINES,
    flag,
    flagged_text,
    make_checked,
    make_conversation,
    patch,
    post,
    prepare_audio,
    reloaded,
    result_of,
    rule,
    segments_of,
    store,
)

RECUT = ["Keep her on the civil court", "twice daily.", LINES[1]]


@pytest.fixture
def conversation(scribe):
    return make_conversation(scribe)


def word_ids(segments):
    return [word["id"] for segment in segments for word in segment["words"]]


def test_untouched_text_takes_the_fresh_cuts_and_keeps_unchanged_rows(api, conversation):
    before = segments_of(api, conversation)
    store(take_snapshot(conversation.pk), result_of(RECUT, {0: [flag(4, 2)]}))
    after = segments_of(api, conversation)
    assert [segment["text"] for segment in after] == RECUT
    assert word_ids(after) == word_ids(before)
    assert (after[2]["id"], after[2]["version"]) == (before[1]["id"], 1)
    assert (after[2]["start"], after[2]["words"][0]["end"]) == (3.2, 3.5)
    assert flagged_text(after[0]) == ["civil court"]


def test_an_edit_to_a_recut_segment_is_told_where_its_words_went(api, conversation):
    before = segments_of(api, conversation)
    store(take_snapshot(conversation.pk), result_of(RECUT))
    refused = patch(api, before[0], "Too late.").json()
    assert (refused["code"], refused["segment"]["text"]) == ("recut", RECUT[0])


def test_a_claim_during_judging_makes_the_check_judge_again_with_the_cuts_kept(
    scribe, conversation
):
    snapshot = take_snapshot(conversation.pk)
    claim(conversation.pk, scribe)
    with pytest.raises(OutdatedError):
        store(snapshot, result_of(RECUT))
    assert (snapshot.keeps_cuts, take_snapshot(conversation.pk).keeps_cuts) == (False, True)


def test_an_edit_during_judging_is_kept_and_timed(api, scribe, conversation):
    claim(conversation.pk, scribe)
    snapshot = take_snapshot(conversation.pk)
    text = "So keep her on the Symbicort twice daily."
    patch(api, segments_of(api, conversation)[0], text)
    store(snapshot, result_of(LINES, {0: [flag(4, 2), flag(6, 1)]}))
    segment = segments_of(api, conversation)[0]
    assert (segment["text"], segment["version"], flagged_text(segment)) == (text, 2, ["twice"])
    assert (segment["words"][5]["start"], segment["words"][5]["end"]) == (1.5, 2.4)
    listed = api.get("/api/v1/conversations/").json()["results"]
    assert listed[0]["open_flags"] == {"critical": 1, "major": 0, "minor": 0}


def test_a_long_segment_is_not_split_under_an_edit(api, scribe, conversation):
    claim(conversation.pk, scribe)
    snapshot = take_snapshot(conversation.pk)
    patch(api, segments_of(api, conversation)[0], "Keep her on it.")
    with pytest.raises(OutdatedError):
        store(snapshot, result_of(RECUT))


def test_a_split_during_judging_makes_the_check_judge_again(api, scribe, conversation):
    claim(conversation.pk, scribe)
    snapshot = take_snapshot(conversation.pk)
    post(api, f"segments/{snapshot.segments[0].pk}/split", version=1, at=2)
    with pytest.raises(OutdatedError):
        store(snapshot, result_of(LINES))


def test_history_goes_on_through_a_check_that_splits_an_edited_segment(api, conversation):
    patch(api, segments_of(api, conversation)[0], LINES[0].replace("her", "him"))
    store(take_snapshot(conversation.pk), result_of([RECUT[0].replace("her", "him"), *RECUT[1:]]))
    patch(api, segments_of(api, conversation)[1], "once daily.")
    history = api.get(f"/api/v1/conversations/{conversation.pk}/history/").json()
    assert [revision["origin"] for revision in history["revisions"]] == ["typed", "check", "typed"]
    post(api, f"conversations/{conversation.pk}/restore", revision=None)
    restored = segments_of(api, conversation)
    assert [segment["text"] for segment in restored] == LINES
    assert None not in [word["start"] for word in restored[0]["words"]]


def test_emptied_segments_keep_their_rows(api, conversation):
    emptied = [patch(api, segment, "").json()["id"] for segment in segments_of(api, conversation)]
    store(take_snapshot(conversation.pk), result_of(["", ""]))
    assert [segment["id"] for segment in segments_of(api, conversation)] == emptied


def test_a_second_check_changes_flags_but_no_verdict(api, scribe):
    conversation = make_checked(scribe, flags={0: [flag(4, 2)], 1: [flag(0, 1)]})
    segment = segments_of(api, conversation)[0]
    rule(api, segment, segment["flags"][0])
    store(take_snapshot(conversation.pk), result_of(LINES, {0: [flag(0, 1), flag(4, 2)]}))
    first, second = segments_of(api, conversation)
    assert ([flag["verdict"] for flag in first["flags"]], second["flags"]) == ([None, "keep"], [])


def test_a_conversation_is_ready_only_with_both_its_flags_and_its_audio(conversation):
    store(take_snapshot(conversation.pk), result_of(LINES))
    assert reloaded(conversation).status != "ready"
    prepare_audio()
    assert reloaded(conversation).status == "ready"


@pytest.mark.parametrize("size", [1, 20])
def test_lists_and_results_take_the_same_queries_at_any_size(
    api, client, scribe, size, django_assert_num_queries
):
    for _ in range(size):
        flags = dict.fromkeys(range(size), (flag(4, 2),))
        conversation = make_checked(scribe, f"{LINES[0]}\n" * size, flags)
        claim(conversation.pk, scribe)
    client.force_login(scribe)
    with django_assert_num_queries(4):
        assert api.get("/api/v1/conversations/").json()["count"] == size
    with django_assert_num_queries(6):
        assert client.get("/").status_code == 200
    with django_assert_num_queries(7):
        assert len(segments_of(api, conversation)) == size


def test_a_save_and_a_poll_take_few_queries(api, scribe, django_assert_num_queries):
    conversation = make_checked(scribe)
    url = f"/api/v1/conversations/{conversation.pk}/"
    saved = patch(api, segments_of(api, conversation)[0], "Take it.").json()
    edit = {"segment": saved["id"], "version": saved["version"], "text": "Take it now."}
    with django_assert_num_queries(24):
        [saved] = api.post(f"{url}edits/", {"edits": [edit]}, format="json").json()["segments"]
    with django_assert_num_queries(2):
        news = api.get(f"{url}changes/?since={saved['stamp']}").json()
    assert news["conversation"].items() <= api.get(url).json().items()
