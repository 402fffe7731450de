"""What is held, that nobody gets round it, and what a lead then does."""

from dataclasses import replace

import pytest

from detector.checking.result import CheckedWord, PairWarning, WarningCode
from reviewapp.checks.storing import take_snapshot
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.review import holds
from reviewapp.review.deleting import delete_conversation
from reviewapp.review.feedback import feedback_for
from reviewapp.review.models import Hold, Miss, Release, Remark, Snapshot
from tests.factories import (
    LINES,
    flag,
    make_checked,
    make_user,
    patch,
    post,
    reloaded,
    result_of,
    store,
)
from tests.reviewapp.reviewing import Reviewer


@pytest.fixture
def conversation(scribe):
    return make_checked(scribe, flags={0: [flag(4, 2)]}, title="asthma")


@pytest.fixture
def sam(scribe, conversation):
    return Reviewer(scribe, conversation)


@pytest.fixture
def lee(conversation):
    return Reviewer(make_user("qa"), conversation)


def hold_share(lead, scribe, percent):
    return lead.api.put(f"/api/v1/qa/shares/{scribe.pk}/", {"percent": percent}, format="json")


def titles(reviewer, view):
    return [row["title"] for row in post(reviewer.api, "queue", view=view).json()["results"]]


def test_a_review_with_nothing_left_is_released_at_once(sam):
    sam.replace("civil court", "Symbicort")
    assert sam.is_draft()
    assert sam.finish() == []
    assert not sam.is_draft()


def test_the_scribe_is_told_each_reason_before_and_after_finishing(sam):
    sam.rule(3, 1, "cant_tell", at=1)
    sam.ask()
    foretold = sam.get("holds/")["if_finished"]
    assert sam.finish() == ["critical_flag", "cant_tell", "question"]
    assert sam.get("holds/")["results"][0]["reasons"] == foretold
    assert (titles(sam, "open"), titles(sam, "held"), sam.is_draft()) == ([], ["asthma"], True)


def test_a_scribe_cannot_get_round_a_hold(sam, conversation):
    sam.finish()
    refusals = [
        sam.replace("civil court", "Symbicort"),
        sam.rule(4, 2),
        sam.act("reopen"),
        sam.act("claim"),
        sam.act("restore", revision=None),
        sam.act("reject", reason="no_audio"),
    ]
    assert {refusal["code"] for refusal in refusals} == {"held"}
    assert sam.end_hold("release")["code"] == "permission_denied"
    assert post(sam.api, "queue/next").json()["id"] is None
    assert post(sam.api, "queue/next", held=True).status_code == 403
    assert sam.finish() == ["critical_flag"]
    assert (conversation.holds.count(), conversation.releases.count()) == (1, 0)


def test_a_plain_edit_reopens_a_release_and_is_a_conflict_while_it_is_held(sam, lee):
    sam.rule(4, 2)
    sam.finish()
    released = sam.segment()
    assert patch(sam.api, released, "Stale.", version=released["version"] + 1).status_code == 409
    assert sam.get()["status"] == "done"
    assert patch(sam.api, released, "Keep her on it.").json()["text"] == "Keep her on it."
    assert (sam.get()["status"], sam.get()["claimed_by"]) == ("in_review", str(sam.user))
    sam.ask()
    sam.finish()
    answers = [patch(one.api, one.segment(), "Keep him on it.") for one in (sam, lee)]
    assert ([answer.status_code for answer in answers], sam.get()["status"]) == ([409, 200], "held")


@pytest.mark.parametrize("code", WarningCode)
def test_a_text_that_could_not_be_checked_is_held_though_it_has_no_flag(scribe, code):
    conversation = make_checked(scribe)
    result = replace(result_of(LINES), warnings=(PairWarning(code, "Something is wrong."),))
    store(take_snapshot(conversation.pk), result)
    sam, reasons = Reviewer(scribe, conversation), ["mismatch"] * (code != WarningCode.POOR_AUDIO)
    assert sam.finish() == reasons
    if reasons:
        Reviewer(make_user("qa"), conversation).end_hold("release")
    sam.act("reopen")
    assert sam.finish() == []
    sam.replace("twice", "once")
    assert sam.finish() == reasons


def test_only_a_lead_releases_what_someone_else_rejected(sam, lee):
    sam.rule(4, 2)
    sam.finish()
    lee.act("reject", reason="wrong_patient")
    sam.act("reopen")
    assert (sam.finish(), sam.is_draft()) == (["rejected"], True)
    lee.end_hold("release")
    sam.replace("twice", "once")
    assert sam.finish() == []


def test_a_flag_on_a_whole_segment_holds_it_and_is_ruled_on_as_one(scribe):
    conversation, checked = make_checked(scribe), result_of(LINES)
    unscored = [
        replace(
            segment,
            words=tuple(
                CheckedWord(word.text, word.start_ms, word.end_ms) for word in segment.words
            ),
            flags=(replace(flag(0, len(segment.words)), suggestions=()),),
        )
        for segment in checked.segments
    ]
    store(take_snapshot(conversation.pk), replace(checked, segments=tuple(unscored)))
    sam, lee = Reviewer(scribe, conversation), Reviewer(make_user("qa"), conversation)
    assert sam.replace("civil court", "Symbicort")["flags"] == []
    sam.rule(3, 1, at=1)  # one word of it
    assert sam.finish() == ["critical_flag"]
    assert (lee.points(), lee.points(1)) == (
        [("changed", "civil court", None)],
        [("open", None, None)],
    )
    lee.rule(0, 6, at=1)
    assert lee.end_hold("release")["ending"] == "released"


def test_an_answer_is_not_written_over_by_someone_else(sam, lee):
    path = f"segments/{sam.segment()['id']}/questions"
    question = post(sam.api, path, to="clinician", text="Which drug?").json()
    for one, text in ((lee, "Seretide."), (lee, "Symbicort."), (sam, "No reply.")):
        answer = one.api.put(f"/api/v1/questions/{question['id']}/answer/", {"text": text}, "json")
    assert (answer.status_code, sam.get("questions/")["results"][0]["answer"]) == (
        409,
        "Symbicort.",
    )


def test_a_leads_own_review_is_held_too_and_they_may_release_it(lee):
    lee.rule(4, 2, "cant_tell")
    assert lee.finish() == lee.finish() == ["cant_tell"]
    assert lee.end_hold("release")["ending"] == "released"


def test_all_of_a_trainees_work_is_held_even_if_a_colleague_finishes_it(sam, lee, conversation):
    assert hold_share(lee, sam.user, 100).json()["percent"] == 100
    sam.replace("civil court", "Symbicort")
    sam.api.delete(f"/api/v1/conversations/{conversation.pk}/claim/")
    colleague = Reviewer(make_user(), conversation)
    assert (colleague.get("holds/")["share"], colleague.finish()) == (0, ["trainee"])


def test_the_draw_takes_about_its_share_and_is_not_foretold(sam, lee):
    assert 160 < sum(holds._lot(Conversation(pk=pk)) < 20 for pk in range(1, 5001)) / 5 < 240
    hold_share(lee, sam.user, 99)
    sam.rule(4, 2)
    assert sam.get("holds/") == {"results": [], "if_finished": [], "share": 99}


@pytest.mark.parametrize("is_drawn", [True, False])
def test_reopening_and_finishing_again_meets_the_same_draw(sam, lee, conversation, is_drawn):
    share = holds._lot(conversation) + is_drawn  # just enough to take it, or just too little
    reasons = ["trainee" if share == 100 else "sample"] * is_drawn
    hold_share(lee, sam.user, share)
    sam.rule(4, 2)
    assert sam.finish() == reasons
    if reasons:
        lee.end_hold("release")
    sam.replace("twice", "once")
    assert sam.finish() == reasons


def test_shares_are_saved_from_the_page_all_together_or_not_at_all(client, sam, lee):
    other, outsider = make_user(), make_user(team="Other")
    client.force_login(lee.user)
    for share, saved in (("101", [0, 0]), ("half", [0, 0]), ("100", [10, 100])):
        fields = {f"share-{sam.user.pk}": 10, f"share-{other.pk}": share}
        client.post("/qa/shares/", fields | {f"share-{outsider.pk}": 50})
        assert [holds.share_of([user.pk]) for user in (sam.user, other)] == saved
    assert holds.share_of([outsider.pk]) == 0


def test_a_lead_sees_each_change_against_the_original_but_none_of_style(sam, lee):
    sam.replace("the civil court twice daily.", "the Symbicort twice Daily!")
    sam.replace("has had chest pain since", "had chest pain since Monday", at=1)
    sam.ask()
    assert sam.points() == []
    sam.finish()
    assert lee.points() == [("changed", "civil court", None)]
    assert lee.points(1) == [("changed", "has", None), ("changed", "", None)]
    assert lee.segment()["points"][0]["severity"] == "critical"
    lee.rule(1, 0, at=1)
    lee.replace("Monday", "Sunday", at=1)
    assert lee.points(1) == [("changed", "has", "keep"), ("corrected", "", "keep")]
    assert lee.get()["status"] == "held"


def test_a_ruling_lies_over_the_scribes_verdict_and_undoing_it_brings_that_back(sam, lee):
    sam.rule(4, 2, "cant_tell")
    sam.finish()
    lee.rule(4, 2)
    assert (lee.points(), lee.get()["cant_tell"]) == ([("unclear", None, "keep")], 0)
    lee.rule(4, 2, None)
    assert (lee.points(), lee.get()["cant_tell"]) == ([("unclear", None, None)], 1)


@pytest.mark.parametrize(("ending", "unclear"), [("release", 1), ("return", 0)])
def test_a_scribe_keeps_what_a_lead_could_not_tell_only_if_a_lead_sees_it_again(
    sam, lee, ending, unclear
):
    sam.finish()
    lee.rule(4, 2, "cant_tell")
    lee.end_hold(ending, comments="Listen again.")
    assert (sam.rule(4, 2).get("code") == "lead_ruled") == bool(unclear)
    assert sam.get()["cant_tell"] == unclear


def test_nothing_is_released_until_a_lead_has_settled_what_held_it(sam, lee):
    sam.rule(3, 1, "cant_tell", at=1)
    question = sam.ask()
    sam.finish()
    refusal = lee.end_hold("release")["detail"]
    assert refusal == "First settle 1 open critical flag and 1 unclear place and 1 open question."
    lee.replace("civil court", "Symbicort")
    lee.rule(3, 1, "cant_tell", at=1)
    lee.api.put(f"/api/v1/questions/{question['id']}/answer/", {"text": "That."}, format="json")
    assert lee.end_hold("release") == lee.end_hold("release")  # a retry
    [release] = lee.get("releases/")["results"]
    assert (release["reviewed_by"], release["released_by"]) == (str(sam.user), str(lee.user))
    assert not sam.is_draft()
    sam.replace("since.", "since then.", at=1)
    assert sam.finish() == []  # the lead has already passed that unclear word


def test_misses_are_told_apart_by_flag_and_an_honest_cant_tell_is_none(sam, lee):
    sam.replace("civil court", "Seretide")
    sam.rule(3, 1, "cant_tell", at=1)
    sam.finish()
    lee.replace("Seretide twice", "Symbicort twice")
    lee.replace("Keep", "Start")
    lee.replace("chest", "back", at=1)
    misses = lee.end_hold("release")["misses"]
    assert [(miss["written"], miss["said"], miss["was_flagged"]) for miss in misses] == [
        ("Keep", "Start", False),
        ("Seretide", "Symbicort", True),
    ]
    assert (misses[1]["severity"], misses[1]["group"]) == ("critical", "Chemicals & Drugs")


def test_a_return_goes_to_its_scribe_alone_and_comes_back_to_a_lead(client, sam, lee, conversation):
    sam.finish()
    assert lee.end_hold("return")["code"] == "invalid"
    lee.remark("Not a court.")
    lee.remark("It is an inhaler.")
    assert sam.get("holds/")["results"][0]["remarks"] == []
    lee.end_hold("return", comments="Play every flag.")
    [hold] = sam.get("holds/")["results"]
    assert [remark["text"] for remark in hold["remarks"]] == ["It is an inhaler."]
    assert [one.comments for one in feedback_for(sam.user)] == ["Play every flag."]
    assert titles(sam, "mine") == ["asthma"]

    other = Reviewer(make_user(), conversation)
    assert (other.get("holds/")["results"], list(feedback_for(other.user))) == ([], [])
    for user, is_shown in ((sam.user, True), (other.user, False)):
        client.force_login(user)
        page = client.get(f"/conversations/{conversation.pk}/").text
        assert ("Play every flag." in page, "an inhaler" in page) == (is_shown, is_shown)

    sam.replace("civil court", "Symbicort")
    sam.act("reject", reason="no_audio")
    sam.act("reopen")
    assert sam.finish() == ["returned"]


def test_a_second_lead_cannot_end_a_hold_that_is_taken_or_over(sam, lee, conversation):
    sam.finish()
    second = Reviewer(make_user("qa"), conversation)
    assert post(lee.api, "queue/next", held=True).json()["id"] == conversation.pk
    assert second.end_hold("return", comments="No.")["code"] == "claimed"
    lee.act("reject", reason="wrong_patient")
    assert second.end_hold("release")["code"] == "not_held"
    assert reloaded(conversation).status == "rejected"


def test_deleting_removes_every_held_and_released_text(sam, lee, conversation):
    sam.finish()
    lee.replace("civil court", "Symbicort")
    lee.remark("An inhaler.")
    lee.end_hold("release")
    kinds = (Hold, Miss, Release, Remark, Snapshot)
    assert all(kind.objects.exists() for kind in kinds)
    delete_conversation(conversation.pk, make_user("admin"))
    assert not any(kind.objects.exists() for kind in kinds)
