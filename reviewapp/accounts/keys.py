"""What is made from random secrets."""

import hashlib
import hmac

from reviewapp.accounts.models import User


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()  # 256 random bits need no slow hash


def unsent_key(user: User, subject: str) -> str:
    """Encrypts what this person's browser has yet to send of one conversation or audit.

    Only its own page carries the key, so what is left of a deleted one can never be read.
    """
    return hmac.new(
        user.browser_secret.encode(), f"{user.pk} {subject}".encode(), "sha256"
    ).hexdigest()
