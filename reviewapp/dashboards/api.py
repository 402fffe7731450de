"""The dashboard's figures and cases, for programs."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as fields
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.access import signed_in_lead, signed_in_user
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.common.api import validated_query
from reviewapp.common.errors import ErrorSerializer
from reviewapp.dashboards import queries, serializers
from reviewapp.dashboards.choices import choices_for
from reviewapp.dashboards.links import Links
from reviewapp.dashboards.reading import read_cases, read_feedback, read_sheet
from reviewapp.dashboards.selection import Selection
from reviewapp.dashboards.sheets.overview import overview
from reviewapp.dashboards.sheets.team import scribes
from reviewapp.dashboards.spreadsheet import as_csv

_CASES_OR_NO_TERM = {200: serializers.CasesSerializer, 404: ErrorSerializer}


class FiguresQuery(queries.SheetQuery):
    to = fields.ChoiceField(["json", "csv"], default="json")


@extend_schema(parameters=[queries.FiltersQuery], responses=serializers.GroupsSerializer)
@api_view(["GET"])
def groups(request: Request) -> Response:
    """Each semantic group's errors, from audio that was heard in full or audited."""
    user = signed_in_lead(request)
    selection = queries.selection_of(user, validated_query(queries.FiltersQuery, request))
    sheet = overview(selection)
    *medical, other, every = sheet["groups"].rows
    headline = sheet["headline"].rows[0].figures
    found = {"groups": medical, "other": other, "all": every, "headline": headline}
    return Response(serializers.GroupsSerializer(found, context=_context(selection)).data)


@extend_schema(
    parameters=[FiguresQuery],
    responses={(200, "application/json"): serializers.SheetSerializer, (200, "text/csv"): str},
)
@api_view(["GET"])
def figures(request: Request) -> HttpResponseBase:
    """The tables of one view of the dashboard, or with `view=report` of all."""
    user, query = signed_in_lead(request), validated_query(FiguresQuery, request)
    selection = queries.selection_of(user, query)
    sheet = read_sheet(request, selection, query)
    if query["to"] == "json":
        answer = serializers.SheetSerializer({"tables": sheet}, context=_context(selection))
        return Response(answer.data)
    log_access(request, Action.EXPORT)
    days = (query.get("since"), query.get("until") or timezone.localdate())
    name = f"earmark-{query['view']}-{'-to-'.join(str(day) for day in days if day)}.csv"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(as_csv(sheet), content_type="text/csv; charset=utf-8", headers=headers)


@extend_schema(parameters=[queries.CasesQuery], responses=_CASES_OR_NO_TERM)
@api_view(["GET"])
def cases(request: Request) -> Response:
    """The places behind a figure, the last found first. Each figure gives its own address here."""
    user, query = signed_in_lead(request), validated_query(queries.CasesQuery, request)
    return _cases(request, queries.selection_of(user, query), query)


@extend_schema(responses=serializers.FilterChoicesSerializer)
@api_view(["GET"])
def filters(request: Request) -> Response:
    """The ids that each filter takes."""
    choices = choices_for(signed_in_lead(request).team_id).items()
    named = {key: [{"id": pk, "name": name} for pk, name in pairs] for key, pairs in choices}
    return Response({"filters": named})


@extend_schema(parameters=[queries.DatesQuery], responses=serializers.MyWorkSerializer)
@api_view(["GET"])
def my_work(request: Request) -> Response:
    """The caller's own row of the team's tables, and what leads have told them."""
    query = validated_query(queries.DatesQuery, request)
    sheet = scribes(queries.own_selection(signed_in_user(request), query))
    links = Links(reverse("api-my-cases"), query, is_own=True)
    found = {"tables": sheet, "feedback": read_feedback(request)}
    return Response(serializers.MyWorkSerializer(found, context={"links": links}).data)


@extend_schema(parameters=[queries.OwnCasesQuery], responses=_CASES_OR_NO_TERM)
@api_view(["GET"])
def my_cases(request: Request) -> Response:
    """The places behind the caller's own figures."""
    query = validated_query(queries.OwnCasesQuery, request)
    return _cases(request, queries.own_selection(signed_in_user(request), query), query)


def _cases(request: Request, selection: Selection, query: Mapping[str, Any]) -> Response:
    found = read_cases(request, selection, queries.asked_in(signed_in_user(request), query))
    links = Links(request.build_absolute_uri(request.path), request.query_params.dict())
    following = found.next and links.to(links.cases_url, **found.next)
    page = {"count": found.count, "next": following, "results": found.items}
    return Response(serializers.CasesSerializer(page).data)


def _context(selection: Selection) -> dict[str, Links]:
    return {"links": Links(reverse("api-dashboard-cases"), selection.filters)}
