"""What the buttons of the Models page do. Each answers with a message and the way back."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from reviewapp.accounts.access import signed_in_admin, signed_in_user
from reviewapp.accounts.access_log import log_access, log_access_once
from reviewapp.accounts.models import Action, User
from reviewapp.checks.choosing import check_unreviewed_again
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.access import find_conversation
from reviewapp.learning import exclusions, promoting, proposals, runs
from reviewapp.learning.forms import ClientForm, PromoteForm, RetrainForm, RollbackForm, RulesForm
from reviewapp.registry.forms import TermForm
from reviewapp.registry.versions import roll_back, versions_of
from reviewapp.registry.vocabulary import add_term

Change = Callable[..., tuple[str, str]]  # given the request, the admin and the URL's arguments


def _button(section: str) -> Callable[[Change], Callable[..., HttpResponse]]:
    """The change gives its message, shown in that section, and its words for the access log."""

    def decorate(change: Change) -> Callable[..., HttpResponse]:
        @require_POST
        @wraps(change)
        def view(request: HttpRequest, **arguments: int) -> HttpResponse:
            try:
                message, detail = change(request, signed_in_admin(request), **arguments)
            except ConflictError as error:
                messages.error(request, str(error), extra_tags=section)
            except ValidationError as error:
                messages.error(request, error.messages[0], extra_tags=section)
            else:
                log_access(request, Action.CONFIGURE, detail=detail)
                messages.success(request, message, extra_tags=section)
            return redirect(reverse("models", fragment=None if section == "top" else section))

        return view

    return decorate


def _read(form_class: type[forms.Form], request: HttpRequest) -> dict[str, Any]:
    form = form_class(request.POST)
    for name, problems in form.errors.items():
        raise ValidationError(f"{form[name].label}: {problems[0]}")
    return form.cleaned_data


@_button("top")
def retrain(request: HttpRequest, admin: User) -> tuple[str, str]:
    run = runs.start_run(admin.team_id, _read(RetrainForm, request)["model"], admin)
    return "", f"started {run}"  # the run shows itself


@_button("top")
def cancel(request: HttpRequest, admin: User, pk: int) -> tuple[str, str]:
    runs.cancel_run(get_object_or_404(runs.runs_of(admin.team_id), pk=pk))
    return "", f"cancelled run {pk}"


@_button("top")
def promote(request: HttpRequest, admin: User, pk: int) -> tuple[str, str]:
    version = get_object_or_404(versions_of(admin.team_id), pk=pk)
    promoting.promote(admin.team_id, version, admin, _read(PromoteForm, request)["reason"])
    return f"New checks will use {version}.", f"promoted {version}"


@_button("top")
def rollback(request: HttpRequest, admin: User) -> tuple[str, str]:
    version = roll_back(admin.team_id, admin, _read(RollbackForm, request)["serving"])
    return f"Rolled back. New checks will use {version}.", f"rolled back to {version}"


@_button("top")
def recheck(request: HttpRequest, admin: User) -> tuple[str, str]:
    count = check_unreviewed_again(admin.team_id)
    message = f"{count:,} unreviewed conversation{pluralize(count)} will be checked again."
    return message, "rechecked the unreviewed"


@_button("rules")
def rules(request: HttpRequest, admin: User) -> tuple[str, str]:
    given = _read(RulesForm, request)
    given["errors"] = given.pop("errors_among_them")
    runs.set_rules(admin.team_id, given.pop("needs_approval"), given)
    return "Saved.", "retraining rules"


@_button("proposals")
def decide_term(request: HttpRequest, admin: User) -> tuple[str, str]:
    term = _read(TermForm, request)
    if "dismiss" in request.POST:
        proposals.dismiss(admin.team_id, term["text"])
        return f"“{term['text']}” will not be proposed again.", "vocabulary"
    return f"Added “{add_term(admin.team_id, **term).text}” to the vocabulary.", "vocabulary"


@_button("exclusions")
def exclude_client(request: HttpRequest, admin: User) -> tuple[str, str]:
    name = exclusions.exclude_client(_read(ClientForm, request)["client"], admin).client
    count = exclusions.count_of_client(admin.team_id, name)
    message = f"“{name}” is excluded, with {count:,} conversation{pluralize(count)} so far."
    return message, "excluded a client"


@_button("exclusions")
def lift_exclusion(request: HttpRequest, admin: User, pk: int) -> tuple[str, str]:
    get_object_or_404(exclusions.exclusions_of(admin.team_id), pk=pk).delete()
    return "The exclusion is lifted.", "lifted an exclusion"


@require_http_methods(["GET", "HEAD", "POST"])
def never_train(request: HttpRequest, pk: int) -> HttpResponse:
    conversation = find_conversation(request, pk)
    if request.method == "POST":
        exclusions.exclude_conversation(conversation, signed_in_user(request))
        log_access(request, Action.CONFIGURE, pk, detail="never train")
        return redirect("never-train", pk)
    log_access_once(request, Action.READ, pk)
    context = {"conversation": conversation, "is_excluded": exclusions.is_excluded(conversation)}
    return render(request, "learning/never_train.html", context)
