"""Signing in and out, and the links that make an account."""

from typing import Any

import segno
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from reviewapp.accounts import invitations, second_step, sessions, sso
from reviewapp.accounts.configuration import Provider
from reviewapp.accounts.lockout import turn_away
from reviewapp.accounts.models import User
from reviewapp.accounts.pages.forms import CodeForm, FirstAdminForm, NewPasswordForm, refusals_on
from reviewapp.accounts.signing_in import Destination, Halfway, admit, halfway, sign_in
from reviewapp.accounts.users import add_first_admin, opens_first_admin_page

_AFTER_SSO = "after_sso"


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def password(request: HttpRequest) -> HttpResponse:
    destination = Destination.of(request)
    given = {"username": request.POST.get("login"), **request.POST.dict()}
    form = AuthenticationForm(request, given if request.method == "POST" else None)
    if form.is_valid():
        return admit(request, form.get_user(), destination)
    is_back = request.user.is_authenticated and destination.user_id == str(request.user.pk)
    if is_back and not form.is_bound:  # they have signed in again in another tab
        return HttpResponseRedirect(destination.address or "/")
    context = {"form": form, "destination": destination, "has_sso": bool(settings.EARMARK_OIDC)}
    return render(request, "accounts/login.html", context)


@login_not_required
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    sessions.sign_out(request)
    if settings.EARMARK_OIDC:
        sso.note_sign_out(request)
    return redirect("login")


@login_not_required
@require_http_methods(["GET", "POST"])
def code(request: HttpRequest) -> HttpResponse:
    """Asks someone who is signing in for their code, or sets up a second step."""
    arriving = halfway(request)
    user = arriving.user if arriving else request.user
    form = CodeForm(request.POST or None)
    if arriving and second_step.has_second_step(arriving.user):
        return _ask_for_code(request, arriving, form)
    if isinstance(user, User) and (device := second_step.begun(user)):
        return _set_up(request, user, device, arriving, form)
    return redirect("account" if request.user.is_authenticated else "login")


def _ask_for_code(request: HttpRequest, arriving: Halfway, form: CodeForm) -> HttpResponse:
    if form.is_valid():
        with refusals_on(form):
            is_recovery = second_step.check_code(request, arriving.user, form.cleaned_data["code"])
            sign_in(request, arriving.user, "recovery code" if is_recovery else "password and code")
            if is_recovery:
                left = second_step.recovery_codes_left(arriving.user)
                messages.warning(request, f"You used a recovery code, and have {left} left.")
            return HttpResponseRedirect(arriving.address)
    return render(request, "accounts/code.html", {"form": form})


def _set_up(
    request: HttpRequest, user: User, device: Any, arriving: Halfway | None, form: CodeForm
) -> HttpResponse:
    if form.is_valid():
        with refusals_on(form):
            codes = second_step.confirm(request, user, form.cleaned_data["code"])
            if arriving:
                sign_in(request, user, "password and code")
            onward = arriving.address if arriving else reverse("account")
            return show_recovery_codes(request, codes, onward)
    secret = second_step.secret_of(device)
    context = {
        "form": form,
        "is_required": bool(arriving),
        "picture": segno.make(device.config_url).svg_data_uri(light="#fff", omitsize=True),
        "secret": " ".join(secret[at : at + 4] for at in range(0, len(secret), 4)),
    }
    return render(request, "accounts/set_up_code.html", context)


def show_recovery_codes(request: HttpRequest, codes: list[str], onward: str) -> HttpResponse:
    return render(request, "accounts/recovery_codes.html", {"codes": codes, "onward": onward})


@login_not_required
@require_http_methods(["GET", "POST"])
def first_admin(request: HttpRequest) -> HttpResponse:
    template = "accounts/first_admin.html"
    if not opens_first_admin_page(request.GET.get("token", "")):
        return render(request, template, {"form": None}, status=404)
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form, "password1"):
            name, chosen = form.cleaned_data["username"], form.cleaned_data["password1"]
            return admit(request, add_first_admin(request, name, chosen), Destination())
    return render(request, template, {"form": form})


@login_not_required
@require_http_methods(["GET", "POST"])
def join(request: HttpRequest) -> HttpResponse:
    token, form = request.GET.get("token", ""), NewPasswordForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form, "password1"):
            if user := invitations.accept(request, token, form.cleaned_data["password1"]):
                return admit(request, user, Destination())
    if invitation := invitations.opened_by(token).first():
        return render(request, "accounts/join.html", {"form": form, "invitation": invitation})
    cause = "It has been used, withdrawn or has expired. Ask your admin for a new one."
    return turn_away(request, "This link no longer works", cause, status=404)


@login_not_required
@require_GET
def leave_for_sso(request: HttpRequest) -> HttpResponse:
    """Reached by a link: the policy's `form-action` stops a form's redirect to another site."""
    provider, destination = _provider(), Destination.of(request)
    request.session[_AFTER_SSO] = [destination.address, destination.user_id]
    try:
        return sso.send_to(provider, request)
    except sso.NotAdmittedError as error:
        return _not_admitted(request, error)


@login_not_required
@require_GET
def return_from_sso(request: HttpRequest) -> HttpResponse:
    try:
        user = sso.receive_from(_provider(), request)
    except sso.NotAdmittedError as error:
        return _not_admitted(request, error)
    destination = Destination(*request.session.pop(_AFTER_SSO, ()))
    sign_in(request, user, "single sign-on")
    return HttpResponseRedirect(destination.address_for(user))


def _provider() -> Provider:
    if settings.EARMARK_OIDC is None:
        raise Http404
    return settings.EARMARK_OIDC


def _not_admitted(request: HttpRequest, error: sso.NotAdmittedError) -> HttpResponse:
    return turn_away(request, "You were not signed in", str(error), error.status)
