"""A team's vocabulary and sensitivity, and the site's UMLS."""

from dataclasses import replace

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command

from detector.entailment.card import SHIPPED_MODEL, read_card
from detector.errors import SetupError
from detector.lexicon.groups import Group
from detector.lexicon.table import Term
from detector.lexicon.terms import shipped_lexicon
from reviewapp.accounts.models import AccessEvent
from reviewapp.registry import vocabulary
from reviewapp.registry.current import detection_for
from reviewapp.registry.model_files import add_version
from reviewapp.registry.models import Cause
from reviewapp.registry.versions import serve_version
from tests.factories import api_client, make_user
from tests.umls_rows import name_row, type_row

TERMS, SETTINGS = "/api/v1/vocabulary/", "/api/v1/settings/"


@pytest.fixture
def admin(db):
    return make_user("admin")


@pytest.fixture
def api(admin):
    return api_client(admin)


@pytest.fixture
def look_up(admin):
    return lambda text: detection_for(admin.team_id).lexicon.get(text)


def add(api, text, group="Chemicals & Drugs", **more):
    return api.post(TERMS, {"text": text, "group": group, **more}, format="json")


def upload(api, content, **more):
    return api.post(f"{TERMS}list/", {"file": ContentFile(content, "terms.csv"), **more})


def texts(response):
    return [term["text"] for term in response.json()["results"]]


def test_a_term_counts_from_when_it_is_added_until_it_is_removed(api, look_up):
    assert look_up("zorbexa") is None
    term = add(api, " Zorbexa\t").json()
    assert look_up("zorbexa") == Term("Zorbexa", Group.DRUGS, is_drug=True)
    api.delete(f"{TERMS}{term['id']}/")
    assert look_up("zorbexa") is None
    assert AccessEvent.objects.filter(action="configure").count() == 2


def test_an_unchanged_lexicon_is_the_same_object_for_one_query(
    api, admin, django_assert_num_queries
):
    add(api, "Zorbexa")
    lexicon = detection_for(admin.team_id).lexicon
    api.patch(SETTINGS, {"sensitivity": "high"}, format="json")
    with django_assert_num_queries(1):
        assert detection_for(admin.team_id) == (lexicon, "high")


def test_another_team_keeps_its_own_terms_and_sensitivity(api):
    add(api, "Zorbexa")
    api.patch(SETTINGS, {"sensitivity": "low"}, format="json")
    other = make_user("admin", team="Other")
    assert detection_for(other.team_id) == (shipped_lexicon(), "standard")
    assert texts(api_client(other).get(TERMS)) == []


def test_another_spelling_of_a_term_replaces_it(api, look_up):
    add(api, "zorb oedema")
    add(api, "Zorb edema", "Disorders")
    assert texts(api.get(TERMS)) == ["Zorb edema"]
    assert look_up("zorb oedema") == Term("Zorb edema", Group.DISORDERS)


@pytest.mark.parametrize(
    "term",
    [
        {"text": "--"},
        {"text": "a\x07b"},
        {"text": "x" * 101},
        {"text": "Zorbexa", "group": "Gadgets"},
        {"text": "Zorbexa", "group": "Anatomy", "is_drug": True},
    ],
)
def test_what_is_no_term_is_refused(api, term):
    assert add(api, **term).status_code == 400
    assert texts(api.get(TERMS)) == []


def test_a_list_gives_its_groups_or_takes_the_default(api, look_up):
    add(api, "Zorbexa")
    content = "Term,Group\r\nzorbexa\r\nZörbitis,disorders\r\nzorb blocker\r\n".encode("utf-16")
    answer = upload(api, content, group="Chemicals & Drugs", is_drug=False)
    assert answer.json() == {"added": 2, "updated": 1}
    assert look_up("zorbitis") == Term("Zörbitis", Group.DISORDERS)
    assert look_up("zorbexa") == Term("zorbexa", Group.DRUGS, is_drug=False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "terms.csv: there is no term"),
        (b"Zorbexa,drugs\nZorbitis,illness", "terms.csv: line 2"),
        (b"Zorbexa,drugs\nZorbitis", "terms.csv: line 2"),
        (b"Zorbexa,drugs\n" + b"x" * 101 + b",drugs", "at most 100 characters"),
        (b"\x81\x8d\x00\xff" * 9, "terms.csv: it is not text"),
        (b"x" * (2 << 20) + b"x", "terms.csv: the file is over the limit"),
    ],
    ids=["empty", "wrong group", "no group", "long term", "not text", "large"],
)
def test_a_bad_list_adds_nothing_and_says_why(api, content, cause):
    assert cause in upload(api, content).json()["detail"]
    assert texts(api.get(TERMS)) == []


def test_a_list_that_would_overfill_the_vocabulary_adds_nothing(api, monkeypatch):
    monkeypatch.setattr(vocabulary, "MAX_TERMS", 2)
    add(api, "Zorbexa")
    assert "at most 2 terms" in upload(api, b"ab\ncd", group="Anatomy").json()["detail"]
    assert texts(api.get(TERMS)) == ["Zorbexa"]


@pytest.mark.parametrize(("phrase", "found"), [("ZORBIT", ["Zörbitis"]), ("%", ["Zorbexa 2%"])])
def test_a_search_ignores_case_and_accents_and_has_no_wildcards(api, phrase, found):
    upload(api, "Zörbitis\nZorbexa 2%".encode(), group="Disorders")
    assert texts(api.post(f"{TERMS}search/", {"text": phrase}, format="json")) == found


def test_each_sensitivity_comes_with_the_figures_on_the_card(api, admin, client):
    figures = {"sensitivity": {"high": {"precision": 0.614, "recall": 0.826}}}
    data = {"description": "nine recordings"}
    card = replace(read_card(SHIPPED_MODEL), figures=figures, data=data)
    version = add_version(admin.team_id, card, {}, is_imported=True)
    serve_version(admin.team_id, version, Cause.OVERRIDE, admin)
    settings = api.get(SETTINGS).json()
    assert (settings["sensitivity"], settings["measured_on"]) == ("standard", "nine recordings")
    assert [level["precision"] for level in settings["levels"]] == [None, None, 0.614]
    client.force_login(admin)
    page = client.get("/settings/").text
    assert all(text in page for text in ("61%", "83%", "nine recordings"))


def test_an_unknown_sensitivity_is_refused(api):
    assert api.patch(SETTINGS, {"sensitivity": "loud"}, format="json").status_code == 400


@pytest.fixture
def import_umls(transactional_db, tmp_path):
    def run(*names, ending=""):
        mrconso, mrsty = tmp_path / "MRCONSO.RRF", tmp_path / "MRSTY.RRF"
        mrconso.write_text("".join(name_row(1, name) for name in names) + ending)
        mrsty.write_text(type_row(1, "T047"))
        call_command("umls", mrconso, mrsty)

    return run


def test_a_umls_is_imported_replaced_and_removed(import_umls, api, look_up, stored_files):
    add(api, "zorbosis", "Physiology")
    import_umls("Zorbitis", "Zorbosis")
    assert look_up("zorbitis").group == Group.DISORDERS
    assert look_up("zorbosis").group == Group.PHYSIOLOGY
    assert api.get(SETTINGS).json()["umls"]["term_counts"] == {"Disorders": 2}
    import_umls("Quorbitis")
    assert (look_up("zorbitis"), look_up("quorbitis").text) == (None, "quorbitis")
    assert len(stored_files()) == 1
    call_command("umls", remove=True)
    assert (look_up("quorbitis"), api.get(SETTINGS).json()["umls"]) == (None, None)
    assert stored_files() == []


def test_a_failed_import_leaves_the_one_before(import_umls, look_up, stored_files):
    import_umls("Zorbitis")
    with pytest.raises(CommandError, match=r"MRCONSO\.RRF: line 2"):
        import_umls("Quorbitis", ending="C0000002|ENG|")
    assert (look_up("zorbitis").text, look_up("quorbitis")) == ("zorbitis", None)
    assert len(stored_files()) == 1


def test_a_umls_whose_file_is_lost_is_not_passed_over(import_umls, look_up, stored_files):
    import_umls("Zorbitis")
    stored_files()[0].unlink()
    with pytest.raises(SetupError, match="Import it again"):
        look_up("zorbitis")
