from typing import Any

from django import template
from django.conf import settings
from django.urls import reverse

from reviewapp.accounts.sessions import seconds_left

register = template.Library()


@register.simple_tag(takes_context=True)
def session_data(context: template.RequestContext) -> dict[str, Any]:
    """What the page's script needs to sign out on time."""
    return {
        "user": context.request.user.pk,
        "idle_seconds": settings.EARMARK_IDLE_TIME.total_seconds(),
        "seconds_left": seconds_left(context.request),
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
        "urls": {"session": reverse("api-session"), "login": reverse("login")},
    }
