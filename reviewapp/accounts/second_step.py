"""A code from an authenticator app after the password, with recovery codes. From django-otp."""

import math
from base64 import b32encode
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import get_random_string
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from reviewapp.accounts import lockout
from reviewapp.accounts.access_log import log_change
from reviewapp.accounts.keys import digest
from reviewapp.accounts.models import Action, User
from reviewapp.common.errors import ConflictError

HAS_SECOND_STEP = Exists(TOTPDevice.objects.filter(user=OuterRef("pk"), confirmed=True))

_RECOVERY_CODES = 10
_RECOVERY_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that looks like another
_APP_CODE_DIGITS = 6
_TIME_TO_SET_UP = timedelta(minutes=30)
_WRONG = "That code is wrong, or has been used."


def has_second_step(user: User) -> bool:
    return bool(TOTPDevice.objects.filter(user=user, confirmed=True).exists())


def recovery_codes_left(user: User) -> int:
    return int(StaticToken.objects.filter(device__user=user).count())


@transaction.atomic
def begin(user: User) -> TOTPDevice:
    """A new secret, which counts for nothing until a code has confirmed it."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if has_second_step(user):
        raise ConflictError("has_second_step", "Your second step is on already.")
    TOTPDevice.objects.filter(user=user).delete()
    return TOTPDevice.objects.create(user=user, confirmed=False)


def begun(user: User) -> TOTPDevice | None:
    since = timezone.now() - _TIME_TO_SET_UP
    return TOTPDevice.objects.filter(user=user, confirmed=False, created_at__gt=since).first()


def secret_of(device: TOTPDevice) -> str:
    """As it is typed into an app."""
    return b32encode(device.bin_key).decode()


@transaction.atomic
def confirm(request: HttpRequest, user: User, code: str) -> list[str]:
    """Turns the second step on, and returns the recovery codes."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    device = begun(user)
    if device is None:
        raise ConflictError("not_begun", "Begin setting up the second step again.")
    if not device.verify_token(_tidy(code)):
        raise ValidationError({"code": "That code is wrong. Check your phone's clock."})
    device.confirmed = True
    device.save()
    log_change(request, Action.ADD_SECOND_STEP, subject=user)
    return _new_recovery_codes(user)


def check_code(request: HttpRequest, user: User, code: str) -> bool:
    """Uses up a code of either kind, and returns whether it was a recovery code."""
    if not lockout.may_try(request, user):
        raise ValidationError({"code": _WRONG})
    code = _tidy(code)
    is_recovery = len(code) != _APP_CODE_DIGITS
    kind, given = (StaticDevice, _hashed(user, code)) if is_recovery else (TOTPDevice, code)
    with transaction.atomic():
        device = kind.objects.select_for_update().get(user=user, confirmed=True)
        is_allowed, pause = device.verify_is_allowed()  # each wrong code doubles the pause
        if device.verify_token(given):
            return is_recovery
    if not is_allowed:
        seconds = math.ceil((pause["locked_until"] - timezone.now()).total_seconds())
        raise ValidationError({"code": f"Wait {max(seconds, 1)} s before the next try."})
    lockout.count_failure(request, user)
    raise ValidationError({"code": _WRONG})


@transaction.atomic
def renew_recovery_codes(request: HttpRequest, user: User) -> list[str]:
    if not has_second_step(user):
        raise ConflictError("no_second_step", "Your second step is off.")
    log_change(request, Action.NEW_RECOVERY_CODES, subject=user)
    return _new_recovery_codes(user)


@transaction.atomic
def remove(request: HttpRequest | None, user: User) -> None:
    if has_second_step(user):
        log_change(request, Action.REMOVE_SECOND_STEP, subject=user)
    for kind in (TOTPDevice, StaticDevice):
        kind.objects.filter(user=user).delete()


def forget_wrong_codes(user: User) -> None:
    for kind in (TOTPDevice, StaticDevice):
        for device in kind.objects.select_for_update().filter(user=user):
            device.throttle_reset()


def _new_recovery_codes(user: User) -> list[str]:
    device, _ = StaticDevice.objects.select_for_update().get_or_create(user=user)
    device.token_set.all().delete()
    codes = [get_random_string(12, _RECOVERY_LETTERS) for _ in range(_RECOVERY_CODES)]
    StaticToken.objects.bulk_create(
        StaticToken(device=device, token=_hashed(user, code)) for code in codes
    )
    return [f"{code[:4]}-{code[4:8]}-{code[8:]}" for code in codes]


def _hashed(user: User, code: str) -> str:
    """As much as django-otp's column holds. No key goes into it, so it survives a restore."""
    return digest(f"{user.pk} {code}")[:16]


def _tidy(code: str) -> str:
    return "".join(code.replace("-", "").lower().split())
