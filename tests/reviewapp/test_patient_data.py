"""What must hold of patient data on every route, found by planting it and reading each answer."""

import csv
import io
import json
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from django.db import transaction
from django.urls import reverse

from detector.transcripts.writing import FORMATS
from reviewapp.accounts.models import AccessEvent, Team
from reviewapp.dashboards.sheets.all import View
from reviewapp.learning.exclusions import exclude_client
from reviewapp.registry.forms import KINDS
from reviewapp.registry.models import ModelVersion, VocabularyTerm
from reviewapp.retention.models import LegalHold
from tests.factories import api_client, make_user
from tests.reviewapp.planting import (
    MARKER,
    OTHER_DETAILS,
    PATIENT_DETAILS,
    every_page,
    planted,
    worked_through,
)
from tests.reviewapp.test_route_rules import RULES, ask

HOSTILE = "=1+\"'></textarea></script><xq/onclick=1>"
LOOKS = ("list", "read", "listen", "export", "upload", "edit")


def undone(call):
    """Its answer with its body, and the lines that it logged. No line hides a later one's lack."""
    with transaction.atomic():
        newest = AccessEvent.objects.order_by("pk").last()
        answer = call()
        body = answer.getvalue()
        lines = list(AccessEvent.objects.filter(pk__gt=newest.pk if newest else 0))
        transaction.set_rollback(True)
    return answer, body, lines


def assert_protected(answer, where):
    policy = answer["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';"), where
    assert "unsafe" not in policy, where
    assert answer["X-Content-Type-Options"] == "nosniff", where


def test_every_answer_that_holds_patient_data_is_logged_and_not_stored(scribe, client):
    admin, conversation = make_user("admin"), planted(scribe)
    calls = {pair: lambda pair=pair: ask(admin, *pair, conversation) for pair in RULES}
    answers = {pair: undone(call) for pair, call in calls.items()}
    client.force_login(admin)
    for url in every_page(worked_through(conversation)):
        answers[url] = undone(lambda url=url: client.get(url))

    telling, unlogged = [], []
    for where, (answer, body, lines) in answers.items():
        assert_protected(answer, where)
        assert answer["Cache-Control"] == "no-store", where
        assert MARKER not in str(answer.headers), where
        # The rules also call a term, a client and a legal hold's reason by that name.
        is_of_a_setting = "vocabulary" in str(where) or "exclusion" in str(where)
        if b"RIFF" in body or (MARKER.encode() in body and not is_of_a_setting):
            telling.append(where)
            looks = [line for line in lines if line.action in LOOKS and line.user == admin]
            if not any(one.conversation_id or one.action == "list" for one in looks):
                unlogged.append(where)
    assert not unlogged, str(unlogged)
    assert len(telling) > 50


@pytest.mark.parametrize("url", ["/static/earmark.svg", "/nowhere/", "/api/v1/nowhere/", "/?%00"])
def test_what_no_view_answers_has_the_policy_too(url, scribe, client):
    client.force_login(scribe)
    assert_protected(client.get(url), url)


@pytest.fixture
def hostile(scribe):
    conversation = planted(scribe, HOSTILE, PATIENT_DETAILS + OTHER_DETAILS)
    Team.objects.update(name=HOSTILE)
    conversation.team.refresh_from_db()
    group = KINDS["Anatomy"].group
    VocabularyTerm.objects.create(team=scribe.team, text=HOSTILE, group=group, is_drug=False)
    exclude_client(f"{HOSTILE} Ltd", scribe)
    LegalHold.objects.create(team=scribe.team, reason=HOSTILE, placed_by=scribe)
    return conversation


def test_markup_in_any_field_stays_text_on_every_page(hostile, client):
    def pages():
        answers = {url: client.get(url) for url in every_page(hostile)}
        assert not any(
            "xq" in str(answer.headers.get("Content-Disposition")) for answer in answers.values()
        )
        return {
            url: one.text for url, one in answers.items() if "html" in one.get("Content-Type", "")
        }

    client.force_login(make_user("admin", HOSTILE))
    seen = list(pages().items())
    worked_through(hostile, HOSTILE)
    ModelVersion.objects.update(name=HOSTILE)
    seen += pages().items()
    assert [url for url, page in seen if "<xq" in page or '=1+"' in page or "'><" in page] == []
    assert len({url for url, page in seen if "&lt;xq" in page}) > 15


def test_markup_and_formulas_in_any_field_stay_text_in_every_export(hostile):
    worked_through(hostile, HOSTILE)
    api = api_client(make_user("admin", HOSTILE))
    answers = {to: api.get(reverse("api-export", args=[hostile.pk]), {"to": to}) for to in FORMATS}
    answers["upload"] = api.get(
        reverse("api-replaced", args=[hostile.pk, hostile.replaced.get().pk])
    )
    assert all("<xq" not in unquote(str(answer.headers)) for answer in answers.values())
    assert all(one["Content-Disposition"].startswith("attachment") for one in answers.values())
    files = {to: answer.getvalue() for to, answer in answers.items()}

    assert HOSTILE in files["txt"].decode()
    assert b"<xq" not in files["srt"] + files["vtt"]
    assert json.loads(files["json"])["segments"][1]["speaker"] == HOSTILE
    assert json.loads(files["fhir"])["author"] == [{"display": HOSTILE}]
    word = ElementTree.fromstring(
        zipfile.ZipFile(io.BytesIO(files["docx"])).read("word/document.xml")
    )
    assert HOSTILE in "".join(word.itertext())

    figures = api.get(reverse("api-dashboard"), {"view": View.REPORT, "to": "csv"}).getvalue()
    for sheet in (files["csv"], figures):
        cells = [cell for row in csv.reader(io.StringIO(sheet.decode("utf-8-sig"))) for cell in row]
        assert any(cell.startswith("'=1+") for cell in cells)
        assert not any(cell.startswith(("=", "+", "@")) for cell in cells)
