"""A person's authenticator app. It shares no code with the library that checks its answers."""

import time
from base64 import b32decode

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP

from reviewapp.accounts import second_step


def code_for(secret, steps_ahead=0):
    app = TOTP(b32decode(secret.replace(" ", "")), 6, SHA1(), 30)
    return app.generate(time.time() + 30 * steps_ahead).decode()


def turn_on(user):
    """Returns the secret and the recovery codes. The present code is then used up."""
    secret = second_step.secret_of(second_step.begin(user))
    return secret, second_step.confirm(None, user, code_for(secret))
