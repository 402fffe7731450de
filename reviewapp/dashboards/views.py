"""The dashboard's pages for QA leads, and a scribe's own."""

from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET
from rest_framework.exceptions import ValidationError
from rest_framework.serializers import Serializer

from detector.metrics.drift import LEAST_CONVERSATIONS
from reviewapp.accounts.access import signed_in_lead, signed_in_user
from reviewapp.common.api import validated
from reviewapp.dashboards import queries
from reviewapp.dashboards.charts import charts_of
from reviewapp.dashboards.choices import Choices, choices_for
from reviewapp.dashboards.columns import EVERY_GROUP, GROUP_NAMES
from reviewapp.dashboards.counting import uncounted
from reviewapp.dashboards.drilling import Asked
from reviewapp.dashboards.filter_bar import FilterBar
from reviewapp.dashboards.links import Links
from reviewapp.dashboards.reading import read_backlog, read_cases, read_feedback, read_sheet
from reviewapp.dashboards.selection import Selection
from reviewapp.dashboards.sheets.all import View
from reviewapp.dashboards.sheets.team import LEAST_AUDITS, LEAST_SCORES, scribes
from reviewapp.dashboards.sheets.terms import MORE_TERMS, MOST_TERMS, RARE_BELOW

_OF_A_VIEW = ("view", "group", "limit", "backlog")
_LIMITS = {
    "least_audits": LEAST_AUDITS,
    "least_scores": LEAST_SCORES,
    "least_for_drift": LEAST_CONVERSATIONS,
    "rare_below": RARE_BELOW,
}


@require_GET
def dashboard(request: HttpRequest) -> HttpResponse:
    user = signed_in_lead(request)
    query, problem = _read_filters(queries.PageQuery, request)
    selection = queries.selection_of(user, query)
    sheet = read_sheet(request, selection, query)
    links = Links(reverse("dashboard-cases"), {**selection.filters, "view": query["view"]})
    chosen = {"view", *_given(request)}
    kept = {name: query[name] for name in _OF_A_VIEW if name in chosen and name in query}
    context = {
        "view": View(query["view"]),
        "views": [view for view in View if view != View.REPORT],
        "group": query["group"],
        "groups": GROUP_NAMES,
        "limit": query["limit"],
        "next_limit": MORE_TERMS if query["limit"] < MORE_TERMS else MOST_TERMS,
        "sheet": sheet,
        "has_facts": selection.facts().exists(),
        "expired": selection.expired(),
        "charts": charts_of(sheet),
        "links": links,
        "kept": kept,
        "bar": _bar(request, {**selection.filters, **kept}, choices_for(user.team_id)),
        "csv_url": links.to(reverse("api-dashboard"), **kept, to="csv"),
        "uncounted": uncounted(user.team_id),
        "problem": problem,
    }
    if query["view"] == View.TEAM:
        context["waiting"] = read_backlog(request, selection, query.get("backlog"))
    return render(request, "dashboards/dashboard.html", context | _LIMITS, status=_status(problem))


@require_GET
def cases(request: HttpRequest) -> HttpResponse:
    user, query = signed_in_lead(request), _read(queries.CasesPageQuery, request)
    selection = queries.selection_of(user, query)
    context = {
        "home": Links("", selection.filters).to(reverse("dashboard"), view=query.get("view"))
    }
    return _cases_page(request, selection, query, choices_for(user.team_id), context)


@require_GET
def my_work(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    query, problem = _read_filters(queries.DatesQuery, request)
    selection = queries.own_selection(user, query)
    context = {
        "sheet": scribes(selection),
        "links": Links(reverse("my-cases"), query, is_own=True),
        "bar": _bar(request, query, {}),
        "holds": read_feedback(request),
        "left": read_cases(request, selection, Asked("left")),
        "problem": problem,
    }
    return render(request, "dashboards/my_work.html", context | _LIMITS, status=_status(problem))


@require_GET
def my_cases(request: HttpRequest) -> HttpResponse:
    query = _read(queries.OwnCasesQuery, request)
    selection = queries.own_selection(signed_in_user(request), query)
    context = {"home": Links("", selection.filters, is_own=True).to(reverse("my-work"))}
    return _cases_page(request, selection, query, {}, context | {"is_own": True})


def _cases_page(
    request: HttpRequest,
    selection: Selection,
    query: dict[str, Any],
    choices: Choices,
    context: dict[str, Any],
) -> HttpResponse:
    asked = queries.asked_in(signed_in_user(request), query)
    found = read_cases(request, selection, asked)
    first_page = {name: query[name] for name in request.GET if name in query}
    bar = _bar(request, first_page | {"at": None, "skip": None}, choices)
    context |= {
        "asked": asked,
        "group_name": "" if asked.group == EVERY_GROUP else GROUP_NAMES[asked.group],
        "found": found,
        "expired": selection.expired(),
        "bar": bar,
        "links": bar.here,
        "next_url": found.next and bar.here.to(request.path, **found.next),
    }
    return render(request, "dashboards/cases.html", context)


def _bar(request: HttpRequest, parameters: dict[str, Any], choices: Choices) -> FilterBar:
    return FilterBar(Links(request.path, parameters), request.path, choices)


def _given(request: HttpRequest) -> dict[str, Any]:
    """A form also sends the filters that are not set."""
    return {name: value for name, value in request.GET.items() if value}


def _read(query: type[Serializer[Any]], request: HttpRequest) -> dict[str, Any]:
    try:
        return validated(query, _given(request))
    except ValidationError as error:
        raise BadRequest from error


def _read_filters(query: type[Serializer[Any]], request: HttpRequest) -> tuple[dict[str, Any], str]:
    """What a person can type wrongly gets its cause, above the page with no filters."""
    reading = query(data=_given(request))
    if reading.is_valid():
        return dict(reading.validated_data), ""
    name, (cause, *_) = next(iter(reading.errors.items()))
    return validated(query, {}), f"The filters were not applied. {name.capitalize()}: {cause}"


def _status(problem: str) -> int:
    return 400 if problem else 200
