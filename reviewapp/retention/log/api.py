from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_access_once
from reviewapp.accounts.models import Action
from reviewapp.common.api import validated_query
from reviewapp.retention.log import serializers as shapes
from reviewapp.retention.log.forwarding import forwarding_state
from reviewapp.retention.log.searching import Search
from reviewapp.retention.log.spreadsheet import as_csv


@extend_schema(parameters=[shapes.LogPageQuery], responses=shapes.LogPageSerializer)
@api_view(["GET"])
def lines(request: Request) -> Response:
    """For admins: the team's access log, newest first. Follow `next`; there is no count."""
    team_id = signed_in_admin(request).team_id
    query = validated_query(shapes.LogPageQuery, request)
    size = query.pop("page_size")
    log_access_once(request, Action.READ_LOG)
    found, before = Search(team_id, **query).page(size)
    following = before and replace_query_param(request.build_absolute_uri(), "before", before)
    return Response(shapes.LogPageSerializer({"next": following, "results": found}).data)


@extend_schema(parameters=[shapes.LogQuery], responses={(200, "text/csv"): str})
@api_view(["GET"])
def export(request: Request) -> StreamingHttpResponse:
    """For admins: every line that matches, as CSV."""
    team_id = signed_in_admin(request).team_id
    return as_csv(request, Search(team_id, **validated_query(shapes.LogQuery, request)))


@extend_schema(responses=shapes.ForwardingSerializer)
@api_view(["GET"])
def forwarding(request: Request) -> Response:
    """For admins: how far the log has been forwarded."""
    signed_in_admin(request)
    return Response(shapes.ForwardingSerializer(forwarding_state() or {}).data)
