"""The pages of audits. A form's answer comes back as a message on the page that it was on."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe
from rest_framework.exceptions import ValidationError

from reviewapp.accounts.access import signed_in_lead, signed_in_user
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.keys import unsent_key
from reviewapp.accounts.models import Action
from reviewapp.audits import auditing, findings, inputs
from reviewapp.audits.access import find_audit, find_draw, find_own, find_result
from reviewapp.audits.assigning import is_for_another_lead, order_whole, take_next, waiting_for
from reviewapp.audits.configuring import change_settings
from reviewapp.audits.drawing import draw_windows, stop_draw
from reviewapp.audits.models import Audit, Ruling
from reviewapp.audits.overview import HOURS, overview_for
from reviewapp.audits.planning import plan_draw
from reviewapp.audits.serializers import AuditSheetSerializer
from reviewapp.common.api import validated
from reviewapp.common.errors import ConflictError, answer_error
from reviewapp.review.models import Profile


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    log_access(request, Action.LIST)
    context = overview_for(signed_in_user(request), request.GET.get("page"))
    return render(request, "audits/overview.html", context)


@require_safe
def plan(request: HttpRequest) -> HttpResponse:
    """The part of the overview that changes as the effort is typed."""
    team_id, effort = signed_in_lead(request).team_id, inputs.EffortSerializer(data=request.GET)
    found = plan_draw(team_id, **effort.validated_data) if effort.is_valid() else None
    return render(request, "audits/parts/plan.html", {"plan": found, "hours": HOURS})


@require_POST
def draw(request: HttpRequest) -> HttpResponse:
    with _refusals_as_messages(request):
        made = draw_windows(
            signed_in_lead(request), **validated(inputs.EffortSerializer, request.POST)
        )
        messages.success(request, f"Drew {made.drawn} window{pluralize(made.drawn)}.")
    return redirect("audits")


@require_POST
def stop(request: HttpRequest, pk: int) -> HttpResponse:
    stop_draw(find_draw(request, pk), signed_in_user(request))
    messages.success(request, "The draw is stopped. The windows that are done still count.")
    return redirect("audits")


@require_POST
def whole(request: HttpRequest) -> HttpResponse:
    with _refusals_as_messages(request):
        order_whole(signed_in_lead(request), **inputs.read_whole_audit(request, request.POST))
        messages.success(request, "The conversation waits for its audit.")
    return redirect("audits")


@require_POST
def configure(request: HttpRequest) -> HttpResponse:
    with _refusals_as_messages(request):
        change_settings(signed_in_lead(request), **inputs.read_settings(request, request.POST))
        log_access(request, Action.CONFIGURE, detail="audit rules")
        messages.success(request, "The settings are saved.")
    return redirect("audits")


@require_POST
def next_audit(request: HttpRequest) -> HttpResponse:
    return redirect(take_next(signed_in_user(request)) or "audits")


@require_safe
@ensure_csrf_cookie
def sheet(request: HttpRequest, pk: int) -> HttpResponse:
    audit, user = find_own(request, pk), signed_in_user(request)
    if audit.finished_at:
        messages.success(request, "You have finished that audit.")
        return redirect("audits")
    profile, seen = Profile.of(user), AuditSheetSerializer(audit).data
    own = ("audio", "peaks", "played", "sheet", "submit")
    urls = {name: reverse(f"api-audit-{name}", args=[pk]) for name in own}
    urls |= {name: reverse(f"api-{name}") for name in ("complete", "preferences")}
    data = {
        "sheet": seen,
        "conversation": {},  # the auditor is not told which it is
        "unsent_key": unsent_key(user, f"audit {pk}"),
        "heard": seen["played"],
        "played": seen["played"],
        "user": {"id": user.pk},
        "in_hand": list(waiting_for(user).filter(auditor=user).values_list("pk", flat=True)),
        "preferences": profile.preferences,
        "expansions": profile.expansions,
        "urls": urls | {"next": reverse("api-audit-next"), "audits": reverse("audits")},
    }
    context = {
        "audit": audit,
        "data": data,
        "heard": {"heard_percent": audit.heard_percent},  # all that the player is told
        "waiting": waiting_for(user).count(),
        "limit": inputs.MAX_LINE_CHARACTERS,
    }
    return render(request, "audits/sheet.html", context)


@require_safe
def result(request: HttpRequest, pk: int) -> HttpResponse:
    audit, user = find_result(request, pk), signed_in_user(request)
    found = list(audit.findings.select_related("ruled_by"))
    can_rule = user.is_lead and any(f.ruling != Ruling.AMENDED for f in found)
    can_rule = can_rule and not audit.conversation.audio_expired_at
    is_own = user.is_lead and is_for_another_lead(audit, user)
    context = {"audit": audit, "findings": found, "can_rule": can_rule, "is_own": is_own}
    return render(request, "audits/result.html", context)


@require_POST
def rule(request: HttpRequest, pk: int) -> HttpResponse:
    audit, user = find_audit(request, pk), signed_in_lead(request)
    if "findings" not in request.POST:
        messages.error(request, "Tick at least one error.")
        return redirect("audit-result", pk)
    with _refusals_as_messages(request):
        fields = validated(inputs.FindingRulingSerializer, request.POST)
        findings.rule(audit, user, fields["findings"], fields["ruling"])
        log_access(request, Action.EDIT, audit.conversation_id)
        outcome = _outcome(audit, fields["ruling"])
        if not audit.findings.filter(ruling="").exists():
            return _on_to_the_next(request, outcome)
        messages.success(request, outcome)
    return redirect("audit-result", pk)


@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    audit = find_audit(request, pk)
    with _refusals_as_messages(request):
        auditing.withdraw(pk, signed_in_user(request))
        log_access(request, Action.EDIT, audit.conversation_id)
        if audit.finished_at:
            return _on_to_the_next(request, "The audit is withdrawn.")
        messages.success(request, "The audit is withdrawn.")
    return redirect("audits")


def _on_to_the_next(request: HttpRequest, outcome: str) -> HttpResponse:
    following = findings.next_to_rule_on(signed_in_user(request))
    # The outcome is read above another patient's errors, and must not be taken for theirs.
    messages.success(request, f"Previous audit: {outcome}" if following else outcome)
    return redirect(following or "audits")


def _outcome(audit: Audit, ruling: str) -> str:
    if ruling != Ruling.AMENDED:
        return "The release is left as it is."
    is_critical = audit.conversation.releases.latest("number").critical_changes
    reminder = " The change is critical: pass it on, then acknowledge it under QA."
    return "The release is amended." + reminder * bool(is_critical)


@contextmanager
def _refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except (ConflictError, ValidationError) as error:
        answer = answer_error(error, {})
        assert answer
        messages.error(request, answer.data["detail"])
