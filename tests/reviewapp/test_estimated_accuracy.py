"""The model's estimate of each conversation, in the API, the queue and the dashboard."""

from dataclasses import asdict, replace

import pytest

from detector.checking.result import PairWarning, WarningCode
from detector.quality.accuracy import Accuracy
from reviewapp.checks.storing import take_snapshot
from tests.factories import (
    LINES,
    api_client,
    make_checked,
    make_conversation,
    make_user,
    patch,
    post,
    prepare_audio,
    reloaded,
    result_of,
    segments_of,
    store,
    upload_files,
)

GOOD, POOR = Accuracy(0.95, 0.92, 0.97, 300), Accuracy(0.75, 0.7, 0.81, 100)


def check(conversation, estimate, lines=LINES):
    store(take_snapshot(conversation.pk), replace(result_of(lines), estimated_accuracy=estimate))


def estimated(user, estimate, **details):
    conversation = make_conversation(user, **details)
    prepare_audio()
    check(conversation, estimate)
    return reloaded(conversation)


def test_the_queue_puts_the_least_accurate_first_and_those_with_no_estimate_last(
    scribe, api, client
):
    make_checked(scribe, title="older")
    estimated(scribe, GOOD, title="good")
    poor = estimated(scribe, POOR, title="poor")
    rows = post(api, "queue", order="accuracy").json()["results"]
    assert [(row["title"], row["estimated_accuracy"]) for row in rows] == [
        ("poor", asdict(POOR)),
        ("good", asdict(GOOD)),
        ("older", None),
    ]
    client.force_login(scribe)
    page = client.get("/?order=accuracy").text
    assert page.index("70 to 81%") < page.index("92 to 97%") < page.index(">older<")
    assert post(api, "queue/next", order="accuracy").json()["id"] == poor.pk


def test_the_wrong_recording_comes_before_the_least_accurate(scribe, api):
    estimated(scribe, POOR, title="poor")
    make_conversation(scribe, title="unchecked")
    wrong = make_conversation(scribe, title="wrong")
    prepare_audio()
    warning = PairWarning(WarningCode.WRONG_RECORDING, "This is of another recording.")
    store(take_snapshot(wrong.pk), replace(result_of(LINES), warnings=(warning,)))
    rows = post(api, "queue", order="accuracy").json()["results"]
    assert [row["title"] for row in rows] == ["wrong", "poor", "unchecked"]
    assert post(api, "queue/next", order="accuracy").json()["id"] == wrong.pk


def test_the_estimate_stays_that_of_the_transcript_as_it_arrived(scribe, api):
    conversation = estimated(scribe, GOOD)
    check(conversation, POOR)  # by a newer model
    edited = "Keep her on the Symbicort twice daily."
    patch(api, segments_of(api, conversation)[0], edited)
    check(conversation, GOOD, [edited, LINES[1]])
    result = api.get(f"/api/v1/conversations/{conversation.pk}/result/").json()
    assert result["estimated_accuracy"] == asdict(POOR)


def test_another_transcript_does_not_inherit_the_estimate(scribe, api):
    conversation = estimated(scribe, GOOD)
    other = {"transcript": upload_files("Quite other words.")["transcript"]}
    answer = api.put(
        f"/api/v1/conversations/{conversation.pk}/transcript/", other, format="multipart"
    )
    assert answer.json()["estimated_accuracy"] is None


def test_engines_are_compared_before_any_review_apart_from_measured_rates(scribe, client):
    estimated(scribe, GOOD, engine="Acme")
    estimated(scribe, POOR, engine="acme", specialty="Cardiology")
    estimated(scribe, GOOD, engine="Zeta")
    make_checked(scribe, engine="Older")
    estimated(make_user(team="Others"), POOR, engine="Zeta")
    lead = make_user("qa")

    def tables(query=""):
        return api_client(lead).get(f"/api/v1/dashboard/?view=engines{query}").json()["tables"]

    assert tables()["engines"]["rows"] == []
    acme, zeta = (row["figures"] for row in tables()["predictions"]["rows"])
    rate = acme["predicted_word_error_rate"]
    assert [rate[key] for key in ("value", "low", "high")] == pytest.approx([0.1, 0.07, 0.135])
    assert (rate["basis"], rate["n"], acme["checked"]["value"]) == ("predicted", 400, 2)
    assert zeta["predicted_word_error_rate"]["value"] == pytest.approx(0.05)
    assert tables("&until=2001-01-01")["predictions"]["rows"] == []
    client.force_login(lead)
    assert "Predicted by the model" in client.get("/dashboard/?view=engines").text
