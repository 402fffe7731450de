"""The queue page. A search phrase travels only in the body of a POST."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from reviewapp.accounts.access import require_role, signed_in_user
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action, Role
from reviewapp.checks.findings import is_mismatched
from reviewapp.conversations.access import visible_conversations
from reviewapp.review import queue
from reviewapp.review.api.queue import AssignmentSerializer


@require_http_methods(["GET", "HEAD", "POST"])
def conversation_list(request: HttpRequest) -> HttpResponse:
    user, place = signed_in_user(request), _place(request)
    phrase = request.POST.get("search", "").replace("\0", "")[: queue.MAX_PHRASE]
    page, counts = queue.page_of(user, **place, search=phrase, page=request.GET.get("page"))
    log_access(request, Action.LIST)
    context = {
        **place,
        "page": page,
        "returned": queue.returned_among(page),
        "mismatched": {row.pk for row in page if is_mismatched(row)},
        "phrase": phrase,
        "max_phrase": queue.MAX_PHRASE,
        "views": [(view, counts[view]) for view in queue.View],
        "orders": list(queue.Order),
        "assignees": queue.colleagues(user) if user.is_lead else [],
        "is_first_visit": not any(counts.values()) and not visible_conversations(request).exists(),
    }
    return render(request, "review/list.html", context)


@require_POST
def take_next(request: HttpRequest) -> HttpResponse:
    user, place = signed_in_user(request), _place(request)
    held = user.is_lead and place["view"] == queue.View.HELD
    if pk := queue.claim_next(user, place["order"], held=held):
        return redirect("workspace", pk)
    messages.success(request, "Nothing is ready for you right now.")
    return _back_to_the_queue(request)


@require_POST
def assign(request: HttpRequest) -> HttpResponse:
    user, to = signed_in_user(request), request.POST.get("to") or None
    require_role(user, Role.QA)
    choice = AssignmentSerializer(data={"ids": request.POST.getlist("ids"), "to": to})
    try:
        if not choice.is_valid():
            raise ValidationError("Choose some conversations, and someone in your team.")
        count = queue.assign(user, **choice.validated_data)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    else:
        messages.success(
            request, f"{count} conversation{pluralize(count)} given to {to or 'nobody'}."
        )
    return _back_to_the_queue(request)


def _place(request: HttpRequest) -> dict[str, str]:
    view, order = request.GET.get("view", ""), request.GET.get("order", "")
    return {
        "view": view if view in queue.View.values else queue.View.OPEN.value,
        "order": order if order in queue.Order.values else queue.Order.DUE.value,
    }


def _back_to_the_queue(request: HttpRequest) -> HttpResponse:
    return redirect(reverse("conversation-list", query=_place(request)))
