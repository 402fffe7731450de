"""The Webhooks page."""

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.webhooks import actions, deliveries
from reviewapp.webhooks.access import find_delivery, find_webhook
from reviewapp.webhooks.models import CONVERSATION_EVENTS, MAX_URL_CHARACTERS

_JUST_ADDED = "new_webhook"


class WebhookForm(forms.Form):
    url = forms.CharField(
        max_length=MAX_URL_CHARACTERS,
        widget=forms.URLInput({"placeholder": "https://records.example.org/earmark"}),
    )
    events = forms.MultipleChoiceField(
        choices=CONVERSATION_EVENTS,
        initial=[event for event, _ in CONVERSATION_EVENTS],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one."},
    )


@require_http_methods(["GET", "HEAD", "POST"])
def webhooks(request: HttpRequest) -> HttpResponse:
    team_id = signed_in_admin(request).team_id
    form = WebhookForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            webhook = actions.add_webhook(team_id, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            log_access(request, Action.CONFIGURE, detail=f"added webhook {webhook.pk}")
            request.session[_JUST_ADDED] = webhook.pk
            return _back_to(webhook.pk)
    context = {
        "form": form,
        "webhooks": actions.webhooks_of(team_id),
        "just_added": request.session.pop(_JUST_ADDED, None),
    }
    return render(request, "webhooks/webhooks.html", context, status=400 if form.errors else 200)


@require_POST
def send_test(request: HttpRequest, pk: int) -> HttpResponse:
    actions.send_test(find_webhook(request, pk))
    return _back_to(pk)


@require_POST
def redeliver(request: HttpRequest, pk: int) -> HttpResponse:
    delivery = find_delivery(request, pk)
    deliveries.redeliver(delivery)
    return _back_to(delivery.webhook_id)


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    find_webhook(request, pk).delete()
    log_access(request, Action.CONFIGURE, detail=f"removed webhook {pk}")
    messages.success(request, "The webhook was removed.")
    return redirect("webhooks")


def _back_to(webhook_id: int) -> HttpResponse:
    return redirect(reverse("webhooks", fragment=f"webhook-{webhook_id}"))
