"""Logs hold numbers, names from the code and our own words: never text that someone sent."""

import json
import logging
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any
from uuid import UUID, uuid4

from django.http import HttpRequest, HttpResponseBase

Field = str | int | float | None
View = Callable[[HttpRequest], HttpResponseBase]

_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_PROBES = ("healthz", "readyz", "api-metrics")
_REQUEST_NEWS = {
    "django.request": "The request failed",
    "django.security.DisallowedHost": "The request named another host than EARMARK_URL does",
}

_context: ContextVar[Mapping[str, Field]] = ContextVar("log_context")

logger = logging.getLogger("reviewapp.requests")


@contextmanager
def log_context(**named: Field) -> Iterator[None]:
    """Add these fields to every line that this thread logs meanwhile."""
    token = _context.set({**_context.get({}), **named})
    try:
        yield
    finally:
        _context.reset(token)


def fields(**named: Field) -> dict[str, Any]:
    """For a line's `extra`. Other extras are never written: libraries put whole requests there."""
    return {"earmark_fields": named}


def milliseconds_since(monotonic_start: float) -> int:
    return round(1000 * (time.monotonic() - monotonic_start))


def log_requests(get_response: View) -> View:
    """Give each request an id and a line, which names its route and never its address."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        started, request_id = time.monotonic(), _id_of(request)
        with log_context(request_id=request_id):
            response = get_response(request)
            _log(request, response.status_code, milliseconds_since(started))
        response["X-Request-ID"] = request_id
        return response

    return respond


def _id_of(request: HttpRequest) -> str:
    """A proxy's id is kept if it is a UUID, which has no room for words."""
    try:
        return str(UUID(request.headers.get("X-Request-ID", "")))
    except ValueError:
        return str(uuid4())


def _log(request: HttpRequest, status: int, duration_ms: int) -> None:
    match = request.resolver_match
    route = match.url_name if match else None
    if route in _PROBES and status == 200:
        return
    ids = [value for value in match.kwargs.values() if isinstance(value, int)] if match else []
    about = fields(
        method=request.method if request.method in _METHODS else "other",
        route=route,
        object_id=ids[0] if ids else None,
        status=status,
        duration_ms=duration_ms,
    )
    logger.log(logging.WARNING if status >= 500 else logging.INFO, "request", extra=about)


def without_addresses(record: logging.LogRecord) -> bool:
    """A filter for Django's lines about requests, which quote a path, a host or a file's name."""
    if record.name not in _REQUEST_NEWS and not record.name.startswith("django.security."):
        return True
    record.msg, record.args = _REQUEST_NEWS.get(record.name, "The request was refused"), ()
    return bool(record.exc_info)


class PrivateFormatter(logging.Formatter):
    """Logs an exception's place and type, but not its message, which can quote a patient."""

    def formatException(self, ei: Any) -> str:
        chain: list[BaseException] = []
        error = ei[1]
        while error and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\n".join(
            "".join(traceback.format_tb(error.__traceback__))
            + f"{type(error).__module__}.{type(error).__qualname__}"
            + (f": {error.strerror}" if isinstance(error, OSError) and error.errno else "")
            for error in reversed(chain)
        )

    def formatMessage(self, record: logging.LogRecord) -> str:
        pairs = (f"{name}={value}" for name, value in _fields_of(record).items())
        return " ".join([super().formatMessage(record), *pairs])

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another formatter may have cached the full text
        return super().format(record)


class JsonFormatter(PrivateFormatter):
    """One object on one line, for a log collector."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
            **_fields_of(record),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line)


def _fields_of(record: logging.LogRecord) -> dict[str, Field]:
    named = {**_context.get({}), **getattr(record, "earmark_fields", {})}
    return {name: value for name, value in named.items() if value is not None}
