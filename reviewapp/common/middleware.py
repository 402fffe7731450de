import secrets
from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from reviewapp.common.api import MAX_ID
from reviewapp.common.logs import View

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; "
    "img-src 'self' data:; font-src 'self'; media-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def protect_patient_data(get_response: View) -> View:
    """Keep responses out of caches, and keep pages from talking to anyone else."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        nonce = secrets.token_urlsafe(16)
        request.csp_nonce = nonce  # type: ignore[attr-defined]
        response = get_response(request)
        response["Content-Security-Policy"] = _POLICY.format(nonce=nonce)
        response["Cross-Origin-Resource-Policy"] = "same-origin"
        if not request.path.startswith(str(settings.STATIC_URL)):  # Earmark's own code and fonts
            response["Cache-Control"] = "no-store"
        return response

    return respond


class RefuseUnstorableAddresses(MiddlewareMixin):
    """A NUL or an id past 64 bits would fail in the database, whichever view passed it on."""

    def process_view(
        self, request: HttpRequest, view: View, args: Any, kwargs: dict[str, Any]
    ) -> None:
        if "%00" in request.get_full_path():
            raise BadRequest
        if any(isinstance(value, int) and value > MAX_ID for value in kwargs.values()):
            raise Http404
