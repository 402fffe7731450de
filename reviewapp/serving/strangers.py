"""Waitress stores a whole body before Django sees it. Only someone signed in may use the disk."""

from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.db import close_old_connections
from django.http import HttpRequest, parse_cookie
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from waitress.parser import HTTPRequestParser

from reviewapp.accounts.tokens import HashedTokenAuthentication
from reviewapp.common.disk import require_room
from reviewapp.common.outages import outage_behind
from reviewapp.serving.refusals import SignInFirst, Unavailable


class WaryParser(HTTPRequestParser):
    _has_asked = False

    def received(self, data: bytes) -> int:
        try:
            return self._take(data)
        except Exception as error:
            if not (outage := outage_behind(error)):
                raise
            self.error, self.completed = Unavailable(outage), True
            return len(data)

    def _take(self, data: bytes) -> int:
        consumed = super().received(data)
        size = max(self.content_length, self.body_bytes_received)  # a chunked body states none
        if size >= self.adj.inbuf_overflow and not (self.completed or self._has_asked):
            self._has_asked = True
            if not _is_signed_in(self.headers):
                self.error, self.completed = SignInFirst(""), True
            else:  # Django copies it before waitress lets go of it
                require_room(settings.FILE_UPLOAD_TEMP_DIR, 2 * size)
        return consumed


def _is_signed_in(headers: Any) -> bool:
    request = HttpRequest()
    request.META["HTTP_AUTHORIZATION"] = headers.get("AUTHORIZATION", "")
    cookies = parse_cookie(headers.get("COOKIE", ""))
    request.session = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
    close_old_connections()
    try:
        has_token = HashedTokenAuthentication().authenticate(Request(request)) is not None
    except AuthenticationFailed:
        return False
    return has_token or get_user(request).is_authenticated
