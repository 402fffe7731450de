import io
import json
import wave
from dataclasses import asdict
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from detector.metrics.quality_score import Scheme
from reviewapp.accounts.models import AccessEvent, Action
from reviewapp.audits.assigning import order_whole, take_next
from reviewapp.audits.models import Audit, AuditSettings, Finding
from reviewapp.audits.results import audited, audited_stretches
from reviewapp.review.deleting import delete_conversation
from tests.auditing import audit_next, draw, hear, released
from tests.factories import (
    api_client,
    flag,
    make_checked,
    make_user,
    patch,
    post,
    segments_of,
    tone,
)


@pytest.fixture
def lead(db):
    return make_user("qa")


@pytest.fixture
def leads_api(lead):
    return api_client(lead)


@pytest.fixture
def conversation(scribe, api):
    """Its scribe corrected the drug that was flagged, and never heard the lost "not"."""
    checked = make_checked(scribe, flags={0: [flag(4, 2)]}, title="Quillfeather")
    patch(api, segments_of(api, checked)[0], "Keep her on the Symbicort twice daily.")
    return released(checked)


@pytest.fixture
def audit(conversation, lead):
    draw(lead, 1)
    return audit_next(lead)


def save(client, audit, line, text):
    body = {"lines": [{"line": line, "text": text}]}
    return client.patch(reverse("api-audit-sheet", args=[audit.pk]), body, format="json")


def rule(client, audit, ruling="amended"):
    ids = [finding.pk for finding in audit.findings.all()]
    return post(client, f"audits/{audit.pk}/rulings", findings=ids, ruling=ruling)


def text_of(client, conversation):
    return " ".join(segment["text"] for segment in segments_of(client, conversation))


def test_the_auditor_gets_the_released_text_and_no_hint(conversation, lead, leads_api, client):
    draw(lead, 1)
    answer = post(leads_api, "audits/next").json()
    assert [line["text"] for line in answer["sheet"]["lines"]] == [
        "Keep her on the Symbicort twice daily.",
        "She has had chest pain since.",
        "",
    ]
    assert set(answer["sheet"]) == {"id", "is_whole", "is_finished", "duration", "played", "lines"}
    assert answer["sheet"]["is_finished"] is False
    assert set(answer["sheet"]["lines"][0]) == {"start", "end", "speaker", "text"}
    client.force_login(lead)
    seen = client.get(answer["url"]).text + client.get("/audits/").text + json.dumps(answer)
    hints = ("civil", "Doubtful", "Quillfeather", f"conversations/{conversation.pk}/")
    assert [hint for hint in hints if hint in seen] == []
    assert leads_api.get(reverse("api-audit", args=[answer["sheet"]["id"]])).status_code == 403
    assert AccessEvent.objects.filter(
        user=lead, action=Action.READ, conversation_id=conversation.pk
    )


def test_it_scores_the_engine_with_its_first_check_and_the_release(audit, leads_api):
    result = leads_api.get(reverse("api-audit", args=[audit.pk])).json()
    counts = result["counts"]
    assert (counts["errors"], counts["errors_found"], counts["right_flags"]) == (2, 1, 1)
    assert (counts["errors_left"], counts["critical_left"], counts["left_unflagged"]) == (1, 1, 1)
    assert [(f["said"], f["severity"]) for f in result["findings"]] == [("not", "critical")]
    assert result["quality_score"] is None


def test_a_window_counts_only_once_it_was_played(conversation, lead, leads_api):
    draw(lead, 1)
    path = f"audits/{take_next(lead).pk}"
    assert post(leads_api, f"{path}/played", ranges=[[0, 6]]).json() == {"heard_percent": 60}
    assert post(leads_api, f"{path}/submit").json()["code"] == "unheard"
    post(leads_api, f"{path}/played", ranges=[[5, 11]])
    assert [post(leads_api, f"{path}/submit").status_code for _ in range(2)] == [204, 204]
    assert Audit.objects.get().draw.done == 1
    assert save(leads_api, Audit.objects.get(), 0, "Late.").json()["code"] == "finished"


def test_an_auditor_hears_only_the_window_and_its_margins(scribe, lead, leads_api):
    released(make_checked(scribe, "Doctor: " + "Take one now. " * 70, audio=tone(90)))
    draw(lead, 3)
    lengths = {}
    while audit := take_next(lead):
        answer = leads_api.get(reverse("api-audit-audio", args=[audit.pk]))
        with wave.open(io.BytesIO(b"".join(answer.streaming_content))) as clip:
            lengths[audit.window] = round(clip.getnframes() / clip.getframerate())
        audit_next(lead)
    assert lengths in ({0: first, 1: 35, 2: last} for first in (32, 33) for last in (32, 33))
    assert sum(audit.counts["words"] for audit in Audit.objects.all()) == 210


def test_cant_tell_gives_no_truth(conversation, lead, leads_api):
    draw(lead, 1)
    audit = hear(take_next(lead))
    save(leads_api, audit, 0, "Keep her on the [unclear: Seretide twice daily.")
    assert post(leads_api, f"audits/{audit.pk}/submit").json()["code"] == "open_mark"
    save(leads_api, audit, 0, "Keep her on the [unclear: Seretide] twice daily.")
    post(leads_api, f"audits/{audit.pk}/submit")
    audit.refresh_from_db()
    assert (audit.counts["errors"], audit.counts["flags"], audit.findings.count()) == (0, 0, 0)
    (stretch,) = audited_stretches(conversation)
    assert [word.text for word in stretch.words if word.is_unclear] == ["Seretide"]


def test_training_gets_the_true_words_for_the_originals(audit, conversation, lead):
    (stretch,) = audited_stretches(conversation)
    assert (stretch.original, stretch.auditor_id) == (range(14), lead.pk)
    assert " ".join(word.text for word in stretch.words) == (
        "Keep her on the Symbicort twice daily. She has not had chest pain since."
    )
    assert 0 < stretch.chance <= 1


def test_nobody_audits_their_own_work(scribe, lead, leads_api):
    edited = make_checked(scribe)
    patch(leads_api, segments_of(leads_api, edited)[0], "Keep her on it.")
    released(edited)
    released(make_checked(scribe), lead)
    draw(lead, 2)
    assert post(leads_api, "audits/next").json() == {"sheet": None, "url": None}
    refusal = post(leads_api, "audits", conversation=edited.pk, auditor=lead.pk)
    assert refusal.json()["code"] == "own_work"


def test_a_lead_may_amend_their_own_work_but_not_set_its_audit_aside(lead, leads_api, client):
    checked = make_checked(lead)
    patch(leads_api, segments_of(leads_api, checked)[0], "Keep her on the Symbicort twice daily.")
    released(checked)
    other = make_user("qa")
    draw(other, 1)
    audit = audit_next(other)
    client.force_login(lead)
    assert "only another QA lead" in client.get(audit.get_absolute_url()).text
    assert rule(leads_api, audit, "left").json()["code"] == "own_work"
    assert leads_api.delete(reverse("api-audit", args=[audit.pk])).json()["code"] == "own_work"
    other.is_active = False
    other.save()
    assert rule(leads_api, audit, "left").status_code == 200  # nobody else could
    other.is_active = True
    other.save()
    assert rule(leads_api, audit).status_code == 200


def test_a_scribe_audits_once_a_lead_says_so(conversation, scribe, lead, leads_api):
    draw(lead, 1)
    colleague = make_user()
    assert take_next(colleague) is None
    settings = asdict(Scheme()) | {"auditors": [scribe.pk, colleague.pk]}
    assert leads_api.put(reverse("api-audit-settings"), settings, format="json").json() == settings
    assert take_next(scribe) is None
    result = reverse("api-audit", args=[audit_next(colleague).pk])
    assert [api_client(u).get(result).status_code for u in (scribe, colleague)] == [200, 403]
    assert api_client(colleague).get(reverse("api-audits")).json()["count"] == 0


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_window_left_open_passes_on_unless_that_would_lose_an_edit(
    conversation, lead, leads_api, is_edited
):
    draw(lead, 1)
    audit, other = take_next(lead), make_user("qa")
    assert take_next(other) is None
    if is_edited:
        save(leads_api, audit, 1, "She has not.")
    Audit.objects.update(opened_at=timezone.now() - timedelta(hours=2))
    assert take_next(other) == (None if is_edited else audit)
    assert save(leads_api, audit, 1, "She has.").status_code == (204 if is_edited else 409)


def test_a_lead_amends_the_record_and_the_audit_still_counts_the_error(
    audit, leads_api, client, lead
):
    client.force_login(lead)
    assert "1 critical" in client.get("/audits/").text
    assert "has had" in text_of(leads_api, audit.conversation)
    assert rule(leads_api, audit).json()["findings"][0]["ruling"] == "amended"
    assert "She has not had chest pain" in text_of(leads_api, audit.conversation)
    assert audit.conversation.releases.last().severity == "critical"
    assert len(audited(audit.conversation)[0].score.left) == 1
    assert rule(leads_api, audit).json()["code"] == "stale"
    assert leads_api.get(reverse("api-audits"), {"awaiting_ruling": True}).json()["count"] == 0


def test_a_ruling_leads_on_to_the_next_audit_that_this_lead_can_settle(scribe, lead, client):
    other = make_user("qa")
    audits = []
    for reviewer in (scribe, lead, scribe, scribe):
        checked = make_checked(reviewer)
        api = api_client(reviewer)
        patch(api, segments_of(api, checked)[0], "Keep her on the Symbicort twice daily.")
        order_whole(other, conversation=released(checked), auditor=other)
        audits.append(audit_next(other))
    first, _own, third, last = audits
    client.force_login(lead)

    def settle(audit, ruling):
        form = {"findings": [one.pk for one in audit.findings.all()], "ruling": ruling}
        return client.post(reverse("audit-rule", args=[audit.pk]), form, follow=True)

    page = settle(first, "amended")
    assert page.context["audit"] == third
    assert "Previous audit: The release is amended." in page.text
    assert client.post(reverse("audit-withdraw", args=[third.pk])).url == last.get_absolute_url()
    assert settle(last, "left").redirect_chain == [("/audits/", 302)]


def test_an_amendment_neither_bars_its_lead_nor_raises_the_scribes_score(audit, lead, leads_api):
    rule(leads_api, audit)
    order_whole(lead, conversation=audit.conversation, auditor=lead)
    whole = audit_next(lead)
    assert (whole.release.number, whole.quality_score) == (1, 97)
    assert [finding.ruling for finding in whole.findings.all()] == ["amended"]


def test_an_amendment_is_the_leads_own_work_once_a_review_has_taken_it_in(
    audit, lead, leads_api, api
):
    rule(leads_api, audit)
    patch(api, segments_of(api, audit.conversation)[0], "Keep her on it.")
    released(audit.conversation)
    refusal = post(leads_api, "audits", conversation=audit.conversation_id, auditor=lead.pk)
    assert refusal.json()["code"] == "own_work"


def test_an_amendment_is_what_the_auditor_typed_and_goes_to_the_right_speaker(
    scribe, lead, leads_api
):
    checked = make_checked(
        scribe, "Doctor: It is 120/80 today. Any pain?\nPatient: Not since then."
    )
    released(checked)
    draw(lead, 1)
    audit = audit_next(lead, {"120/80": "130/90", "Not since": "Yes. Not since"})
    assert rule(leads_api, audit).status_code == 200
    assert [segment["text"] for segment in segments_of(leads_api, checked)] == [
        "It is 130/90 today.",
        "Any pain?",
        "Yes. Not since then.",
    ]


def test_a_line_that_is_not_there_or_too_long_is_refused(conversation, lead, leads_api):
    draw(lead, 1)
    audit = take_next(lead)
    assert save(leads_api, audit, 3, "Hello.").status_code == 400
    assert save(leads_api, audit, 0, "la " * 1500).status_code == 400
    assert not Audit.objects.get().is_edited


def test_words_that_someone_has_since_put_in_are_not_put_in_twice(audit, api, leads_api):
    patch(api, segments_of(api, audit.conversation)[1], "She has never had chest pain since.")
    assert rule(leads_api, audit).status_code == 409
    released(audit.conversation)
    assert rule(leads_api, audit).json()["code"] == "stale"
    assert rule(leads_api, audit, "left").status_code == 200


def test_a_withdrawn_window_is_audited_again_against_the_same_release(audit, leads_api):
    rule(leads_api, audit)
    leads_api.delete(reverse("api-audit", args=[audit.pk]))
    assert (audited(audit.conversation), Audit.objects.get().draw.done) == ([], 0)
    again = audit_next(make_user("qa"))
    assert (again.pk, again.release.number, again.counts["critical_left"]) == (audit.pk, 1, 1)


@pytest.mark.parametrize(("points", "expected"), [(3, (97, False)), (1.5, (98.5, True))])
def test_a_whole_audit_has_a_quality_score_by_the_teams_scheme(
    conversation, scribe, lead, leads_api, points, expected
):
    leads_api.put(reverse("api-audit-settings"), asdict(Scheme(points)), format="json")
    assert post(leads_api, "audits", scribe=scribe.pk).json()["conversation"] == conversation.pk
    assert post(leads_api, "audits", scribe=scribe.pk).json()["code"] == "nothing_to_draw"
    audit = audit_next(lead)
    assert (audit.quality_score, audit.passed) == expected


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("audits/draws", {"hours": 0}),
        ("audits/draws", {"hours": "nan"}),
        ("audits/draws", {"hours": 1, "period": "year"}),
        ("audits", {}),
        ("audits", {"conversation": 2**40}),
        ("audits", {"scribe": 2**40}),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(leads_api, client, lead, path, body):
    refusal = post(leads_api, path, **body)
    assert refusal.status_code == 400
    client.force_login(lead)
    page = client.post("/audits/draws/" if "draws" in path else "/audits/whole/", body, follow=True)
    assert [str(message) for message in page.context["messages"]] == [refusal.json()["detail"]]


def test_deleting_a_conversation_takes_its_audits(audit, lead):
    order_whole(lead, conversation=audit.conversation)
    admin = make_user("admin")
    with CaptureQueriesContext(connection) as queries:
        delete_conversation(audit.conversation_id, admin)
    first_read = next(query["sql"] for query in queries if query["sql"].startswith("SELECT"))
    assert AuditSettings._meta.db_table in first_read  # locks go in the order that audits use
    assert not Audit.objects.exists()
    assert not Finding.objects.exists()
