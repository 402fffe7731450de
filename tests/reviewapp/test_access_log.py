import csv
import io
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction
from django.urls import reverse

from reviewapp.accounts.access_log import log_change
from reviewapp.accounts.models import AccessEvent, Action
from reviewapp.retention import sealing
from reviewapp.retention.log import searching
from tests.factories import api_client, make_user

NOON = datetime(2020, 3, 1, 12, tzinfo=UTC)
TABLE = AccessEvent._meta.db_table


@pytest.fixture
def admin(db):
    return make_user("admin")


def line(user, action=Action.READ, days=0, **fields):
    fields = {"team": user.team, "user": user} | fields
    return AccessEvent.objects.create(action=action, at=NOON + timedelta(days), **fields).pk


def found(api, **query):
    """Of the lines that the test made, following every page."""
    answer = api.get(reverse("api-access-log"), {"until": "2020-12-31", "page_size": 2} | query)
    pages = [answer.json()]
    while pages[-1]["next"]:
        pages.append(api.get(pages[-1]["next"]).json())
    return [one["id"] for page in pages for one in page["results"]]


def test_the_database_itself_refuses_to_change_or_remove_a_line(admin):
    pk = line(admin)
    columns = f"{TABLE} (id, at, action, detail, via) VALUES ({pk}, '2020-01-01', 'x', '', '')"
    attempts = [f"UPDATE {TABLE} SET action = 'list'", f"DELETE FROM {TABLE}"]
    is_sqlite = connection.vendor == "sqlite"
    attempts.append(f"INSERT OR REPLACE INTO {columns}" if is_sqlite else f"TRUNCATE {TABLE}")
    connection.check_constraints()  # or PostgreSQL would refuse TRUNCATE for another reason
    for sql in attempts:
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            connection.cursor().execute(sql)
    assert AccessEvent.objects.get(pk=pk).action == Action.READ


@pytest.mark.django_db(transaction=True)
def test_migrating_seals_a_log_that_has_lost_its_triggers():
    sealing.unseal()
    assert not sealing.is_sealed()
    call_command("migrate", verbosity=0)
    assert sealing.is_sealed()


def test_it_is_searched_by_person_action_conversation_and_day(admin, scribe):
    read, heard, exported = (
        line(scribe, action, days, conversation_id=pk)
        for days, action, pk in ((0, Action.READ, 7), (1, Action.LISTEN, 7), (2, Action.EXPORT, 8))
    )
    promoted = line(admin, Action.CHANGE_ROLE, 3, subject=scribe)
    own = line(admin, Action.READ, 3, conversation_id=7)
    api = api_client(admin)

    assert found(api) == [own, promoted, exported, heard, read]
    assert found(api, person=scribe.pk) == [promoted, exported, heard, read]
    assert found(api, action="read") == [own, read]
    assert found(api, conversation=7) == [own, heard, read]
    assert found(api, conversation=7, person=scribe.pk, action="read") == [read]
    assert found(api, since="2020-03-02", until="2020-03-03") == [exported, heard]
    assert api.get(reverse("api-access-log"), {"user": 1}).status_code == 400
    assert AccessEvent.objects.filter(user=admin, action=Action.READ_LOG).count() == 1


def test_lines_of_one_instant_are_paged_without_loss(admin):
    same = [line(admin) for _ in range(5)]
    assert found(api_client(admin)) == same[::-1]


def test_an_admin_sees_their_team_and_the_site_but_no_other_team(admin):
    outsider = make_user(team="Other")
    line(outsider, conversation_id=7)
    of_the_site = AccessEvent.objects.create(action=Action.BACK_UP, at=NOON).pk
    api = api_client(admin)
    assert found(api) == [of_the_site]
    assert found(api, person=outsider.pk) == found(api, conversation=7) == []


def test_the_csv_has_every_line_and_no_formula(admin, monkeypatch):
    monkeypatch.setattr(searching, "_CHUNK", 2)
    details = ["=1+1", "@SUM(A1)", 'Zoë, "quoted"\nand a second line', "-2"]
    for detail in details:
        log_change(None, Action.ADD_TEAM, team_id=admin.team_id, detail=detail)
    export = api_client(admin).get(reverse("api-export-log"), {"action": "add_team"}).getvalue()
    rows = list(csv.DictReader(io.StringIO(export.decode("utf-8-sig"))))
    assert [row["detail"] for row in rows][:4] == ["'-2", details[2], "'@SUM(A1)", "'=1+1"]
    assert all(row["id"].isdecimal() and row["via"] == "command" for row in rows)
    assert AccessEvent.objects.filter(user=admin, action=Action.EXPORT_LOG, via="token").exists()


def test_the_page_names_a_filter_that_it_cannot_read(admin, client):
    client.force_login(admin)
    page = client.get(reverse("access-log"), {"since": "2020-03-02", "until": "2020-03-01"})
    assert (page.status_code, "The last day is before the first." in page.text) == (400, True)
