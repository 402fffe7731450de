"""One's own account."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from reviewapp.accounts import second_step, tokens
from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.lockout import confirm_password
from reviewapp.accounts.pages.doorway import show_recovery_codes
from reviewapp.accounts.pages.forms import ChangePasswordForm, PasswordForm, TokenForm, refusals_on
from reviewapp.accounts.users import change_password

_STEP_TASKS = ("turn-on", "turn-off", "new-codes")


@require_http_methods(["GET", "HEAD", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    """Its forms post here, since a new key or code is shown in the answer and never stored."""
    user, task = signed_in_user(request), request.POST.get("task")
    password_form = ChangePasswordForm(request.POST if task == "password" else None)
    step_form = PasswordForm(request.POST if task in _STEP_TASKS else None, auto_id="step_%s")
    token_form = TokenForm(request.POST if task == "token" else None)
    context: dict[str, Any] = {}
    if password_form.is_valid():
        with refusals_on(password_form, "password1"):
            given = password_form.cleaned_data
            change_password(request, given["password"], given["password1"])
            messages.success(request, "Your password is changed. Other browsers are signed out.")
            return redirect("account")
    if step_form.is_valid():
        with refusals_on(step_form):
            confirm_password(request, user, step_form.cleaned_data["password"])
            return _change_second_step(request, task)
    if token_form.is_valid():
        _, context["key"] = tokens.grant(request, user, **token_form.cleaned_data)
        token_form = TokenForm()
    context |= {
        "password_form": password_form,
        "step_form": step_form,
        "token_form": token_form,
        "has_second_step": second_step.has_second_step(user),
        "is_required": settings.EARMARK_REQUIRE_SECOND_STEP,
        "codes_left": second_step.recovery_codes_left(user),
        "tokens": user.tokens.all(),
    }
    is_refused = password_form.errors or step_form.errors or token_form.errors
    return render(request, "accounts/account.html", context, status=400 if is_refused else 200)


def _change_second_step(request: HttpRequest, task: str | None) -> HttpResponse:
    user = signed_in_user(request)
    if task == "turn-on":
        second_step.begin(user)
        return redirect("second-step")
    if task == "new-codes":
        codes = second_step.renew_recovery_codes(request, user)
        return show_recovery_codes(request, codes, request.path)
    second_step.remove(request, user)
    messages.success(request, "Your second step is off.")
    return redirect("account")


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    user = signed_in_user(request)
    owner = tokens.revoke_one(request, pk).user
    messages.success(request, "The token is revoked.")
    return redirect("account") if owner == user else redirect("person", owner.pk)
