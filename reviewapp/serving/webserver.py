"""Waitress: it spools uploads to disk and sends audio without giving a slow client a thread."""

import signal
import socket
import time
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask
from waitress.utilities import RequestEntityTooLarge

from detector.audio.decoding import MAX_AUDIO_BYTES
from reviewapp.common.commands import RefusedError
from reviewapp.jobs.repeating import repeat
from reviewapp.serving.forking import forked
from reviewapp.serving.refusals import Drain, TooLarge
from reviewapp.serving.strangers import WaryParser

_THREADS = 8
_STALE_UPLOAD_SECONDS = 3600  # another web server may share the folder


def open_port() -> socket.socket:
    host, port = settings.EARMARK_HOST, settings.EARMARK_PORT
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        cause = f"port {port} on {host} cannot be used ({error.strerror})"
        raise RefusedError(f"{cause}; set EARMARK_PORT to another") from error
    return listener


def serve_requests(processes: int) -> None:
    """Run until SIGINT or SIGTERM, and then let the requests in progress finish."""
    application, listener = _with_bare_heads(get_wsgi_application()), open_port()
    import_module(settings.ROOT_URLCONF)  # once for all
    with forked(processes):
        _serve(application, listener)


def _serve(application: WSGIApplication, listener: socket.socket) -> None:
    server: Any = create_server(
        application,
        sockets=[listener],
        threads=_THREADS,
        connection_limit=1000,
        asyncore_use_poll=True,
        # With room for a transcript besides, audio just over its limit would have to arrive first.
        max_request_body_size=MAX_AUDIO_BYTES,
        recv_bytes=1024**2,
        url_scheme=urlsplit(settings.EARMARK_URL).scheme,
        outbuf_overflow=32 * 1024**2,  # so that no answer needs the disk, which may be full
        ident="Earmark",
        **_proxy_options(),
    )
    repeat(_STALE_UPLOAD_SECONDS / 2, lambda: remove_uploads(_STALE_UPLOAD_SECONDS))
    server.channel_class = _Channel
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    server.run()


def remove_uploads(older_than_seconds: float) -> None:
    """Those that a killed server left behind."""
    for leftover in Path(settings.FILE_UPLOAD_TEMP_DIR).glob("*.upload*"):
        with suppress(FileNotFoundError):
            if time.time() - leftover.stat().st_mtime >= older_than_seconds:
                leftover.unlink()


def _proxy_options() -> dict[str, Any]:
    """From anyone but the proxy, waitress drops these headers."""
    if not (proxy := settings.EARMARK_TRUSTED_PROXY):
        return {}
    return {"trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}


def _with_bare_heads(application: WSGIApplication) -> WSGIApplication:
    """Django and waitress each leave it to the other to drop the body of an answer to HEAD."""

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        body: Any = application(environ, start_response)
        if environ["REQUEST_METHOD"] != "HEAD":
            return body  # type: ignore[no-any-return]
        body.close()
        return []

    return answer


class _ErrorTask(ErrorTask):
    """Waitress refuses an oversized upload from its headers. Say why, as the API would."""

    def execute(self) -> None:
        request: Any = self.request
        if isinstance(request.error, RequestEntityTooLarge):
            request.error = TooLarge("")
        channel: Any = self.channel
        channel.has_refused = True
        super().execute()


class _Channel(HTTPChannel):
    error_task_class = _ErrorTask
    parser_class = WaryParser
    has_refused = False

    def handle_close(self) -> None:
        if self.has_refused and self.socket:
            with suppress(OSError):  # the client has gone
                Drain(self.socket, self._map)  # type: ignore[attr-defined]
        super().handle_close()

    def send_continue(self) -> None:
        """Waitress would invite a body that it has refused, and read 2 GB of it."""
        if self.request and not self.request.completed:
            super().send_continue()
