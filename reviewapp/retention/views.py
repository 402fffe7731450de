"""The Retention page, and deleting by hand."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.access import find_kept
from reviewapp.retention import legal_holds
from reviewapp.retention.clocks import outlook, set_clocks
from reviewapp.retention.forms import ClocksForm, LegalHoldForm
from reviewapp.retention.models import Part, Policy
from reviewapp.retention.reach import reach_of_deletion
from reviewapp.review.deleting import delete_and_log


@require_http_methods(["GET", "HEAD", "POST"])
def retention(request: HttpRequest) -> HttpResponse:
    """New clocks are saved only from the page that shows what they would delete."""
    team_id = signed_in_admin(request).team_id
    if request.method != "POST":
        return _page(request)
    form = ClocksForm(request.POST)
    if not form.is_valid():
        return _page(request, status=400, clocks=form)
    if "confirmed" in request.POST:
        set_clocks(request, **form.cleaned_data)
        messages.success(request, "The clocks are saved.")
        return redirect("retention")
    parts = outlook(Policy(team_id, **form.cleaned_data))
    context = {"clocks": form, "outlook": parts, "deletes": any(part.due for part in parts)}
    return render(request, "retention/preview.html", context)


@require_POST
def place_legal_hold(request: HttpRequest) -> HttpResponse:
    signed_in_admin(request)
    form = LegalHoldForm(request.POST)
    if form.is_valid():
        fields = form.cleaned_data
        try:
            legal_holds.place_legal_hold(request, fields["conversation"], fields["reason"])
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return redirect(reverse("retention", fragment="legal-holds"))
    return _page(request, status=400, new_hold=form)


@require_POST
def lift_legal_hold(request: HttpRequest, pk: int) -> HttpResponse:
    legal_holds.lift_legal_hold(request, pk)
    messages.success(request, "The legal hold is lifted.")
    return redirect("retention")


def _page(request: HttpRequest, status: int = 200, **forms: Any) -> HttpResponse:
    policy = Policy.of(signed_in_admin(request).team_id)
    days = {part.days_field: getattr(policy, part.days_field) for part in Part}
    context = {
        "clocks": ClocksForm(initial=days),
        "outlook": outlook(policy) if any(days.values()) else [],
        "new_hold": LegalHoldForm(initial={"conversation": request.GET.get("conversation")}),
        "legal_holds": legal_holds.legal_holds_of(policy.team_id),
    }
    return render(request, "retention/retention.html", context | forms, status=status)


@require_http_methods(["GET", "POST"])
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    conversation, admin, status = find_kept(request, pk), signed_in_admin(request), 200
    if request.method == "POST":
        try:
            delete_and_log(request, pk)
        except ConflictError:
            status = 409  # the page below names the legal hold
        else:
            messages.success(request, "The conversation was deleted.")
            if models := reach_of_deletion(admin, pk).models:
                names = ", ".join(model.name for model in models)
                messages.warning(request, f"These models keep what they learnt from it: {names}.")
            return redirect("conversation-list")
    log_access(request, Action.READ, pk)
    context = {"conversation": conversation, "reach": reach_of_deletion(admin, pk)}
    return render(request, "retention/delete.html", context, status=status)
