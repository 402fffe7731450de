"""Refusals that waitress makes from a request's headers, in the shape of the API's errors."""

import json
import socket
import time
from http import HTTPStatus
from typing import Any

from waitress.utilities import Error
from waitress.wasyncore import dispatcher

from detector.audio.decoding import MAX_AUDIO_BYTES
from detector.transcripts.reading import MAX_TRANSCRIPT_BYTES
from reviewapp.common.outages import Outage

_DRAIN_SECONDS = 600
_DRAIN_IDLE_SECONDS = 5


class _Refusal(Error):
    name: str
    detail: str

    def to_response(self, ident: str | None = None) -> Any:
        body = json.dumps({"detail": self.detail, "code": self.name}).encode()
        headers = [
            ("Cache-Control", "no-store"),
            ("Content-Security-Policy", "default-src 'none'"),
            ("Content-Type", "application/json"),
            ("WWW-Authenticate", "Token"),
        ]
        return f"{self.code} {self.reason}", headers, body


class TooLarge(_Refusal):
    code, reason, name = 413, "Content Too Large", "too_large"
    detail = (
        f"The upload is too large. The limit is {MAX_AUDIO_BYTES >> 30} GB in all, "
        f"of which a transcript may take {MAX_TRANSCRIPT_BYTES >> 20} MB."
    )


class SignInFirst(_Refusal):
    code, reason, name = 401, "Unauthorized", "not_authenticated"
    detail = "Sign in, or send a valid token, before you upload."


class Unavailable(_Refusal):
    def __init__(self, outage: Outage) -> None:
        super().__init__("")
        self.code, self.reason = outage.status, HTTPStatus(outage.status).phrase
        self.name, self.detail = outage.code, outage.detail


class Drain(dispatcher):
    """Throws away what a refused client goes on sending.

    Many read no answer until they have sent all, and a closed socket would lose them the cause.
    """

    def __init__(self, connection: socket.socket, sockets: Any) -> None:
        connection.shutdown(socket.SHUT_WR)
        super().__init__(connection.dup(), sockets)
        self.connected = True
        self._began_at = self._heard_at = time.monotonic()

    def writable(self) -> bool:
        """It has nothing to write, but this gets it called when its time is up."""
        deadline = min(self._began_at + _DRAIN_SECONDS, self._heard_at + _DRAIN_IDLE_SECONDS)
        return time.monotonic() > deadline

    def handle_read(self) -> None:
        self.recv(1024**2)
        self._heard_at = time.monotonic()

    def handle_write(self) -> None:
        self.close()

    def handle_close(self) -> None:
        self.close()
