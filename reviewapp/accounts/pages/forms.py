from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError

from reviewapp.accounts import tokens
from reviewapp.accounts.configuration import MAX_TEAM_NAME
from reviewapp.accounts.models import Role
from reviewapp.common.errors import ConflictError

_A_NAME = {"autocomplete": "off", "autocapitalize": "none"}
_LIVES = {7: "A week", 30: "30 days", tokens.DEFAULT_DAYS: "90 days", tokens.MAX_DAYS: "A year"}


@contextmanager
def refusals_on(form: forms.BaseForm, otherwise: str = NON_FIELD_ERRORS) -> Iterator[None]:
    """Shows an action's refusal beside the field that it names, or else beside `otherwise`."""
    try:
        yield
    except ConflictError as error:
        form.add_error(None, str(error))
    except ValidationError as error:
        for name, problems in error.update_error_dict({}).items():
            field = name if name in form.fields else otherwise
            form.add_error(field, ValidationError(problems))


def _password(label: str, kind: str) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": f"{kind}-password"})
    return forms.CharField(label=label, strip=False, widget=widget)


class NewPasswordForm(forms.Form):
    password1 = _password("New password", "new")
    password2 = _password("New password again", "new")

    def clean(self) -> dict[str, Any]:
        if self.data.get("password1") != self.data.get("password2"):
            self.add_error("password2", "The two passwords differ.")
        return self.cleaned_data


class FirstAdminForm(NewPasswordForm):
    username = forms.CharField(
        widget=forms.TextInput({"autocomplete": "username", "autofocus": True})
    )


class PasswordForm(forms.Form):
    password = _password("Your password", "current")


class ChangePasswordForm(PasswordForm, NewPasswordForm):
    pass


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=32,
        # In plain sight, but like a password it is not written back into the box.
        widget=forms.PasswordInput(
            {"type": "text", "autocomplete": "one-time-code", "autofocus": True}
        ),
    )


class TokenForm(forms.Form):
    name = forms.CharField(
        label="What it is for",
        max_length=tokens.MAX_NAME,
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    days = forms.TypedChoiceField(
        label="Lasts", choices=_LIVES, coerce=int, initial=tokens.DEFAULT_DAYS
    )


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role)


class InvitationForm(RoleForm):
    username = forms.CharField(widget=forms.TextInput(_A_NAME))


class TeamForm(forms.Form):
    name = forms.CharField(label="New team", max_length=MAX_TEAM_NAME)
    admin = forms.CharField(label="Username of its first admin", widget=forms.TextInput(_A_NAME))
