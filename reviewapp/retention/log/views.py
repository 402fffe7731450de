"""The Access log page."""

from contextlib import suppress
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_access_once
from reviewapp.accounts.models import Action
from reviewapp.retention.log.forwarding import forwarding_state
from reviewapp.retention.log.searching import Search
from reviewapp.retention.log.serializers import LogPageQuery
from reviewapp.retention.reach import reach_of_deletion


@require_safe
def access_log(request: HttpRequest) -> HttpResponse:
    admin = signed_in_admin(request)
    asked = {name: value for name, value in request.GET.items() if value}
    query = LogPageQuery(data=asked)
    context: dict[str, Any] = {
        "asked": asked,
        "people": dict(admin.team.members.order_by("username").values_list("pk", "username")),
        "actions": sorted(Action.choices, key=lambda choice: choice[1]),
        "forwarding": forwarding_state(),
    }
    if not query.is_valid():
        context["problems"] = query.errors
        return render(request, "retention/log.html", context, status=400)
    log_access_once(request, Action.READ_LOG)
    fields = dict(query.validated_data)
    size = fields.pop("page_size")
    search = Search(admin.team_id, **fields)
    lines, before = search.page(size)
    filters = {name: value for name, value in fields.items() if name != "before"}
    export = reverse("api-export-log", query=filters)
    if search.person and lines:  # they may have moved to another team since
        first = lines[0]
        name = first.user if first.user_id == search.person else first.subject
        context["people"][search.person] = name
    if search.conversation:
        with suppress(Http404):
            context["reach"] = reach_of_deletion(admin, search.conversation)
    context |= {"search": search, "lines": lines, "before": before, "export": export}
    return render(request, "retention/log.html", context)
