"""The Settings page."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.registry import vocabulary
from reviewapp.registry.current import detection_for
from reviewapp.registry.forms import KINDS, ListForm, SearchForm, SensitivityForm, TermForm
from reviewapp.registry.models import UmlsImport
from reviewapp.registry.sensitivity import describe_sensitivity, set_sensitivity

_PAGE_SIZE = 20
_SEARCH = "vocabulary_search"  # the phrase is kept in the session, since URLs reach logs
_KIND_NAMES = {kind: name for name, kind in KINDS.items()}


@require_safe
def settings(request: HttpRequest) -> HttpResponse:
    return _page(request)


@require_POST
def sensitivity(request: HttpRequest) -> HttpResponse:
    team_id, form = signed_in_admin(request).team_id, SensitivityForm(request.POST)
    if not form.is_valid():
        return _page(request, status=400)
    level = form.cleaned_data["sensitivity"]
    set_sensitivity(team_id, level)
    return _changed(request, f"New checks will use {level} sensitivity.", "sensitivity")


@require_POST
def add_term(request: HttpRequest) -> HttpResponse:
    team_id, form = signed_in_admin(request).team_id, TermForm(request.POST)
    if form.is_valid():
        try:
            term = vocabulary.add_term(team_id, **form.cleaned_data)
        except ValidationError as error:
            form.add_error("text", error)
        else:
            return _changed(request, f"Added “{term.text}”.", "vocabulary")
    return _page(request, status=400, term_form=form)


@require_POST
def add_list(request: HttpRequest) -> HttpResponse:
    team_id, form = signed_in_admin(request).team_id, ListForm(request.POST, request.FILES)
    if form.is_valid():
        text, file, kind = (form.cleaned_data[name] for name in ("text", "file", "kind"))
        try:
            if file is None:
                added, updated = vocabulary.add_list(team_id, text, "The list", kind)
            else:
                added, updated = vocabulary.add_file(team_id, file, kind)
        except ValidationError as error:
            form.add_error("text" if file is None else "file", error)
        else:
            also = f", and updated {updated:,}" if updated else ""
            return _changed(request, f"Added {added:,} term{pluralize(added)}{also}.", "vocabulary")
    return _page(request, status=400, list_form=form)


@require_POST
def search(request: HttpRequest) -> HttpResponse:
    signed_in_admin(request)
    form = SearchForm(request.POST)
    request.session[_SEARCH] = form.cleaned_data["phrase"] if form.is_valid() else ""
    return redirect(reverse("settings", query={"view": "found"}, fragment="vocabulary"))


@require_POST
def remove_term(request: HttpRequest, pk: int) -> HttpResponse:
    term = get_object_or_404(vocabulary.find_terms(signed_in_admin(request).team_id), pk=pk)
    vocabulary.remove_term(term)
    return _changed(request, f"Removed “{term.text}”.", "vocabulary")


def _changed(request: HttpRequest, message: str, section: str) -> HttpResponse:
    log_access(request, Action.CONFIGURE, detail=section)
    messages.success(request, message, extra_tags=section)
    return redirect(reverse("settings", query=request.GET, fragment=section))


def _page(request: HttpRequest, status: int = 200, **forms: Any) -> HttpResponse:
    team_id = signed_in_admin(request).team_id
    phrase = request.session.get(_SEARCH, "") if request.GET.get("view") == "found" else ""
    pages = Paginator(vocabulary.find_terms(team_id, phrase), _PAGE_SIZE)
    page = pages.get_page(request.GET.get("page"))
    context = describe_sensitivity(team_id) | {
        "term_form": TermForm(),
        "list_form": ListForm(),
        "phrase": phrase,
        "page": page,
        "terms": [(term, _KIND_NAMES[term.kind]) for term in page],
        "known": detection_for(team_id).lexicon.get(phrase) if phrase and not page else None,
        "umls": UmlsImport.objects.first(),
    }
    return render(request, "registry/settings.html", context | forms, status=status)
