"""The QA lead's list. Their review of one conversation takes place in the workspace."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.conversations.access import visible_conversations
from reviewapp.review import amending, holds, qa
from reviewapp.review.models import Release


@require_safe
def waiting(request: HttpRequest) -> HttpResponse:
    lead = signed_in_user(request)
    context = {
        "waiting": qa.waiting_for(lead, request.GET.get("page")),
        "scribes": qa.scribes_with_shares(lead),
    }
    log_access(request, Action.LIST)
    return render(request, "review/qa.html", context)


@require_POST
def acknowledge(request: HttpRequest, pk: int) -> HttpResponse:
    release = get_object_or_404(Release, pk=pk, conversation__in=visible_conversations(request))
    amending.acknowledge(release, signed_in_user(request))
    log_access(request, Action.EDIT, release.conversation_id)
    messages.success(request, "The amendment is acknowledged.")
    return redirect("qa")


@require_POST
def set_shares(request: HttpRequest) -> HttpResponse:
    lead = signed_in_user(request)
    scribes = {f"share-{scribe.pk}": scribe for scribe in qa.scribes_with_shares(lead)}
    form = forms.Form(request.POST)
    for name in scribes.keys() & request.POST.keys():
        form.fields[name] = forms.IntegerField(min_value=0, max_value=100)
    if form.is_valid():
        holds.set_shares(lead, {scribes[name]: share for name, share in form.cleaned_data.items()})
        log_access(request, Action.CONFIGURE, detail="held shares")
        messages.success(request, "The shares are saved. They apply from the next finish.")
    else:
        messages.error(request, "Nothing was saved. A share is a whole number from 0 to 100.")
    return redirect("qa")
