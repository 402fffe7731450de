import csv
import io
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from detector.transcripts.values import Segment, Transcript, Word
from reviewapp.accounts.models import AccessEvent, Action
from reviewapp.audits.assigning import order_whole
from reviewapp.audits.models import Audit
from reviewapp.dashboards import counting, drilling
from reviewapp.dashboards.models import Fact, Term
from reviewapp.dashboards.sheets import team, terms
from reviewapp.dashboards.sheets.all import View
from reviewapp.review import claims
from reviewapp.review.references import attach_reference
from tests.auditing import audit_next
from tests.dashboard_data import FIXES, audit_all, checked, count, imported, reviewed_by_flags
from tests.factories import api_client, make_checked, make_user

NOTHING = {"precision": None, "recall": None, "f1": None}


@pytest.fixture
def lead(db):
    return make_user("qa")


@pytest.fixture
def get(lead):
    client = api_client(lead)

    def answer(path="", **query):
        response = client.get(path if "?" in path else f"/api/v1/dashboard/{path}", query or None)
        assert response.status_code == 200, response.content
        return response.json()

    return answer


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def rows(answer, table):
    return {row["name"]: row for row in answer["tables"][table]["rows"]}


def values(row):
    return {name: figure["value"] for name, figure in row["figures"].items()}


def test_the_figures_match_a_direct_count_of_fully_reviewed_conversations(scribe, get):
    imported(scribe)
    imported(scribe)
    answer = get("groups/")
    drugs, disorders, procedures, *_ = answer["groups"]
    half_found = {"precision": 1, "recall": 0.5, "f1": pytest.approx(2 / 3)}
    assert (drugs["group"], drugs["mentions"], drugs["errors"]) == ("Chemicals & Drugs", 4, 2)
    assert drugs["engine"] == disorders["engine"] == half_found
    assert drugs["detector"] == {"precision": 0.5, "recall": 1, "f1": pytest.approx(2 / 3)}
    assert (disorders["mentions"], disorders["errors"]) == (4, 2)
    assert disorders["detector"] == NOTHING | {"recall": 0}
    assert (procedures["errors"], procedures["engine"], procedures["detector"]) == (
        0,
        *[NOTHING] * 2,
    )
    assert (answer["other"]["errors"], answer["other"]["detector"]["f1"]) == (2, 1)
    recall = answer["all"]["figures"]["detector_recall"]
    assert (recall["count"], recall["n"], recall["basis"]) == (4, 6, "observed")
    assert recall["low"] < recall["value"] == pytest.approx(4 / 6)
    assert answer["headline"]["critical_per_100"]["value"] == 100
    assert answer["headline"]["word_error_rate"]["value"] == pytest.approx(4 / 19)
    assert answer["headline"]["critical_released_per_100"]["value"] is None


def test_a_review_of_the_flags_alone_gives_corrections_but_no_rates(scribe, get):
    reviewed_by_flags(scribe)
    every = get("groups/")["all"]
    assert every["figures"]["corrections"]["value"] == 1
    assert (every["errors"], every["engine"], every["detector"]) == (0, NOTHING, NOTHING)
    assert values(every)["errors"] is values(every)["mentions"] is None  # a dash on the page


def test_an_import_counts_the_terms_of_its_reference_whatever_the_engines_punctuation(scribe, get):
    conversation = make_checked(scribe, "She had a vaginal. Delivery was quick.", {})
    words = ("She", "had", "a", "vaginal", "delivery,", "was", "quick.")
    attach_reference(conversation.pk, Transcript((Segment(tuple(map(Word, words))),)))
    assert get("groups/")["all"]["errors"] == 0
    assert list(Term.objects.values_list("text", flat=True)) == ["vaginal delivery"]


def test_an_audit_shows_what_was_released_and_stands_for_its_weight(scribe, lead, get):
    reviewed_by_flags(scribe)
    audit_all(lead)
    answer = get("groups/")
    released = answer["headline"]["critical_released_per_100"]
    assert (released["value"], released["count"], released["n"]) == (pytest.approx(100), 1, 1)
    assert released["basis"] == "estimated"
    assert answer["all"]["figures"]["left_per_100"]["value"] == pytest.approx(200)

    imported(scribe)
    Fact.objects.filter(audit=None).update(errors_found=3)  # so that the two sources differ
    Audit.objects.update(weight=3)
    assert get("groups/")["all"]["detector"]["recall"] == pytest.approx((3 + 3 * 2) / (3 + 3 * 3))
    assert get("groups/", evidence="full")["all"]["detector"]["recall"] == 1
    assert get("groups/", evidence="audits")["all"]["detector"]["recall"] == pytest.approx(2 / 3)


def test_every_figure_opens_as_many_cases_as_it_counted(scribe, lead, get):
    reviewed_by_flags(scribe, due_at=timezone.now() - timedelta(hours=1))
    reviewed_by_flags(make_user())
    audit_all(lead, 2)
    imported(scribe)
    tables = get(view="report")["tables"].values()
    figures = [pair for table in tables for row in table["rows"] for pair in row["figures"].items()]
    pages = {address: get(address) for address in {f["cases"] for _, f in figures} - {None}}
    for address, page in pages.items():
        assert len(page["results"]) == page["count"], address
    for name, figure in figures:
        if figure["cases"] and figure["n"] is None and "minutes" not in name:
            assert pages[figure["cases"]]["count"] == figure["value"], figure["cases"]

    def opened(show, **query):
        excerpts = (case["excerpt"] for case in get("cases/", show=show, **query)["results"])
        return [(excerpt["written"], excerpt["said"]) for excerpt in excerpts]

    assert opened("unflagged") == [("scoff", "cough")] * 3
    assert opened("false_flags", group="drugs") == [("aspirin.", None)] * 3
    assert opened("critical_left") == opened("left_flagged") == [("civil court", "Symbicort")] * 2
    assert get("cases/", show="late")["count"] == get("cases/", show="heard_in_full")["count"] == 1


def test_paging_reaches_each_case_once(scribe, get, monkeypatch):
    monkeypatch.setattr(drilling, "PAGE_SIZE", 2)
    ids = [imported(scribe).pk for _ in range(2)]
    page, seen = get("cases/", show="errors"), []
    while page:
        seen += [(case["conversation"], case["excerpt"]["said"]) for case in page["results"]]
        page = page["next"] and get(page["next"])
    assert seen == [(pk, said) for pk in ids[::-1] for said in FIXES.values()]
    assert set(AccessEvent.objects.filter(action=Action.READ).values_list("conversation_id")) == {
        (pk,) for pk in ids
    }


def test_a_term_says_what_it_was_heard_as_once_for_each_place(scribe, lead, get):
    imported(scribe)
    audit_all(lead)  # of the same places
    answer = get(view="terms", limit=1)
    [frequent], [rare] = (answer["tables"][name]["rows"] for name in ("frequent", "rare"))
    assert (frequent["name"], rare["name"]) == ("Symbicort", "cough")
    assert frequent["heard_as"] == [{"text": "civil court", "times": 1}]
    assert values(frequent) == {"misheard": 1, "mentions": 1, "miss_rate": 1}
    assert list(rows(get(view="terms", group="disorders"), "frequent")) == ["cough"]


def test_a_long_selection_keeps_its_old_terms_and_dates_only_the_frequent_ones_mentions(
    scribe, get, monkeypatch
):
    monkeypatch.setattr(terms, "MOST_CONVERSATIONS", 1)
    old, *_ = (imported(scribe) for _ in range(3))
    old.releases.update(created_at=timezone.now() - timedelta(days=30))
    counting.count(old.pk)
    tables = get(view="terms", limit=1)["tables"]
    assert values(tables["frequent"]["rows"][0]) == {"misheard": 3, "mentions": 2, "miss_rate": 1}
    assert values(tables["rare"]["rows"][0]) == {"misheard": 3, "mentions": 3, "miss_rate": 1}
    assert "Mentions and the share missed are of" in tables["frequent"]["note"]
    recent = get(view="terms", since=timezone.localdate() - timedelta(days=2), reviewed="elsewhere")
    assert values(rows(recent, "frequent")["cough"])["misheard"] == 2
    assert get(view="terms", scribe=scribe.pk)["tables"]["frequent"]["rows"] == []


def test_filters_take_ids_and_fold_case_and_spacing(scribe, get):
    for engine in ("Acme  One", "acme one", "Other"):
        imported(scribe, engine=engine)
    engines = {choice["name"]: choice["id"] for choice in get("filters/")["filters"]["engine"]}
    assert list(engines) == ["Acme One", "Other"]
    assert get("groups/", engine=engines["Acme One"])["all"]["errors"] == 6
    assert values(rows(get(view="engines"), "engines")["Other"])["conversations"] == 1
    today = timezone.localdate()
    assert get("groups/", since=today - timedelta(days=1), until=today)["all"]["errors"] == 9
    assert get("groups/", until=today - timedelta(days=2))["all"]["errors"] == 0


@pytest.mark.parametrize(
    "query",
    [
        "groups/?engine=acme",
        "groups/?until=9999-12-31",
        "groups/?since=2030-01-02&until=2030-01-01",
        "cases/?show=wrong_words",
        "cases/?show=critical&group=drugs",
    ],
)
def test_a_query_that_means_nothing_is_refused(lead, query):
    assert api_client(lead).get(f"/api/v1/dashboard/{query}").status_code == 400


def test_another_team_sees_no_figure_name_or_term(scribe):
    imported(scribe, clinician="Dr Quillfeather")
    outsider, term = api_client(make_user("admin", team="Other")), Term.objects.first()
    for path in ("?view=report", "filters/", "cases/?show=errors"):
        text = outsider.get(f"/api/v1/dashboard/{path}").content.decode()
        assert not any(secret in text for secret in ("Quillfeather", "Symbicort", "civil"))
    query = {"show": "mentions", "term": term.pk}
    assert outsider.get("/api/v1/dashboard/cases/", query).status_code == 404


def test_names_stay_text_in_a_spreadsheet_and_a_page(scribe, lead):
    imported(scribe, engine="=1+1<b>")
    answer = api_client(lead).get("/api/v1/dashboard/", {"view": "engines", "to": "csv"})
    lines = list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))
    recall = next(line for line in lines if line["figure"] == "engine_recall")
    assert [recall[key] for key in ("row", "value", "n")] == ["'=1+1<b>", "0.5", "4"]
    assert "=1+1&lt;b&gt;" in browser_of(lead).get("/dashboard/?view=engines").text


def test_a_spreadsheet_names_each_figure_for_people_and_for_programs(scribe, lead):
    imported(scribe)
    answer = api_client(lead).get("/api/v1/dashboard/", {"view": "report", "to": "csv"})
    lines = csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig")))
    titles = {(line["table"], line["figure"]): (line["section"], line["measure"]) for line in lines}
    assert titles["groups", "detector_recall"] == (
        "Errors by semantic group",
        "Detector recall (1 = 100%)",
    )
    assert len(set(titles.values())) == len(titles)


def test_calibration_sets_the_models_prediction_beside_cases_that_can_be_heard(scribe, get):
    imported(scribe)
    bins = [row["figures"] for row in rows(get(view="model"), "calibration").values()]
    filled = next(one for one in bins if one["wrong"]["count"])
    assert (filled["expected"]["basis"], filled["wrong"]["basis"]) == ("predicted", "observed")
    assert get(filled["wrong"]["cases"])["count"] == filled["wrong"]["count"]


def test_last_weeks_spreadsheet_is_named_for_its_monday_and_sunday(lead):
    today, browser = timezone.localdate(), browser_of(lead)
    monday, sunday = (today - timedelta(days=today.weekday() + back) for back in (7, 1))
    period = browser.get("/dashboard/").context["bar"].periods[0]
    answer = browser.get(browser.get(period.url).context["csv_url"])
    assert f"earmark-overview-{monday}-to-{sunday}.csv" in answer["Content-Disposition"]


def test_nobody_gets_a_rate_or_a_score_from_a_handful_of_audits(scribe, lead, get, monkeypatch):
    order_whole(lead, conversation=reviewed_by_flags(scribe))
    audit_next(lead, FIXES)
    count()
    own = values(rows(get(view="team"), "misses")[scribe.username])
    assert (own["left_flagged"], own["left_unflagged"]) == (1, 1)
    assert own["left_per_hour"] is own["quality_score"] is own["passed"] is None
    monkeypatch.setattr(team, "LEAST_SCORES", 1)
    own = values(rows(get(view="team"), "misses")[scribe.username])
    assert (own["quality_score"], own["passed"]) == (96, 0)


def test_the_backlog_counts_what_is_late_and_about_to_be(scribe, get):
    for hours in (-1, 1, 48):
        checked(scribe, due_at=timezone.now() + timedelta(hours=hours))
    now = values(rows(get(view="team"), "backlog")["Now"])
    assert now == {"waiting": 3, "overdue": 1, "due_soon": 1, "held": 0}


def test_the_backlog_follows_the_filters_and_lists_held_work_that_is_due_soon(scribe, lead, get):
    imported(scribe, client="North Clinic")
    soon = timezone.now() + timedelta(hours=1)
    held = checked(scribe, title="Ours", client="north  clinic", due_at=soon)
    claims.finish_review(held.pk, scribe)
    checked(scribe, title="Theirs", client="South Clinic", due_at=soon)
    [north] = (choice["id"] for choice in get("filters/")["filters"]["client"])
    for only in ({"client": north}, {"scribe": scribe.pk}):
        now = values(rows(get(view="team", **only), "backlog")["Now"])
        assert now == {"waiting": 1, "overdue": 0, "due_soon": 1, "held": 1}
    page = browser_of(lead).get(f"/dashboard/?view=team&backlog=due_soon&client={north}").text
    assert "Ours" in page
    assert "Theirs" not in page


def test_cases_lead_back_to_the_view_that_opened_them(scribe, lead):
    imported(scribe)
    browser = browser_of(lead)
    assert "/dashboard/cases/?view=model&amp;show=" in browser.get("/dashboard/?view=model").text
    assert (
        'href="/dashboard/?view=model"'
        in browser.get("/dashboard/cases/?view=model&show=flags").text
    )


def test_a_scribe_sees_only_their_own_work(scribe, lead):
    colleague = make_user()
    mine = reviewed_by_flags(scribe, title="Mine")
    reviewed_by_flags(colleague, title="Theirs")
    audit_all(lead, 2)
    api = api_client(scribe)
    assert list(rows(api.get("/api/v1/my-work/").json(), "work")) == [scribe.username]
    cases = api.get("/api/v1/my-work/cases/?show=left").json()["results"]
    assert [case["conversation"] for case in cases] == [mine.pk] * 2
    for path in ("/my-work/?", "/my-work/cases/?show=left&"):
        page = browser_of(scribe).get(f"{path}scribe={colleague.pk}").text
        assert "Mine" in page
        assert "Theirs" not in page


def test_a_clear_change_in_the_flag_rate_is_a_warning(scribe, lead):
    imported(scribe)
    fact, now = Fact.objects.get(), timezone.now()
    assert "Too few conversations to tell" in browser_of(lead).get("/dashboard/?view=model").text
    for number in range(20):
        fact.pk, fact.cluster, fact.words, fact.flags = None, number, 1000, 20
        fact.right_flags, fact.heard_flags = 10, 20
        fact.released_at = now - timedelta(days=30 * (number % 2))
        fact.save()
    assert "has drifted" not in browser_of(lead).get("/dashboard/").text
    Fact.objects.filter(released_at=now).update(flags=F("flags") * 2)
    assert "Flags per 1,000 words rose from 20" in browser_of(lead).get("/dashboard/").text


def test_an_empty_dashboard_says_what_will_fill_it(lead, get):
    assert "--as-reviewed" in browser_of(lead).get("/dashboard/?view=report").text
    assert [group["engine"] for group in get("groups/")["groups"]] == [NOTHING] * 5


def test_the_number_of_queries_does_not_grow_and_no_transcript_is_read(scribe, lead):
    pages = {view: f"/dashboard/?view={view}&since=2020-01-01" for view in View.values}
    pages |= {"cases": "/dashboard/cases/?show=errors", "queue": "/", "qa": "/qa/"}
    client = browser_of(lead)

    def queries():
        made = {}
        for name, url in pages.items():
            with CaptureQueriesContext(connection) as captured:
                assert client.get(url).status_code == 200
            made[name] = sum(not query["sql"].startswith("SET ") for query in captured)
            assert name == "qa" or "conversations_segment" not in str(captured.captured_queries)
        return made

    def add_work(engine):
        imported(scribe, engine=engine)
        reviewed_by_flags(make_user(), engine=engine)
        checked(scribe)
        audit_all(lead, 2)

    add_work("One")
    few = queries()
    add_work("Two")
    assert queries() == few
    assert [few[view] for view in View.values] == [16, 10, 16, 16, 13, 16, 39]


def test_the_report_has_each_views_figures_and_reads_most_releases_from_an_index(scribe, lead, get):
    imported(scribe, engine="One")
    reviewed_by_flags(scribe, engine="Two")
    audit_all(lead)
    with CaptureQueriesContext(connection) as captured:
        report = get(view="report")["tables"]
    sums = " ".join(query["sql"] for query in captured if '"stratum" = 0' in query["sql"])
    for view in set(View.values) - {View.REPORT}:
        assert get(view=view)["tables"].items() <= report.items()
    [index] = (one for one in Fact._meta.indexes if one.name == "fact_releases")
    read = set(re.findall(r'"dashboards_fact"\."(\w+)"', sums))
    assert {"week"} < read <= {Fact._meta.get_field(name).column for name in index.fields}
