"""Lines of the access log as syslog messages (RFC 5424), each framed by its length (RFC 5425)."""

import json
import socket
import ssl
from contextlib import suppress
from urllib.parse import urlsplit

from django.conf import settings

from reviewapp.retention.log.searching import Line

_PRIORITY = 13 * 8 + 6  # the facility "log audit", the severity "informational"
_SECONDS = 20
_READ_BYTES = 65536


def send(lines: list[Line]) -> None:
    """Syslog acknowledges nothing. But a receiver that closes after we do has read it all."""
    target = urlsplit(settings.EARMARK_LOG_FORWARD)
    frames = b"".join(map(_frame, lines))
    with socket.create_connection((target.hostname, target.port), _SECONDS) as plain:
        if target.scheme == "tcp":
            _send_to_the_end(plain, frames)
        else:
            _send_over_tls(plain, frames, target.hostname)


def _send_to_the_end(plain: socket.socket, data: bytes) -> bytes:
    """Returns the first that the receiver said before it closed."""
    plain.sendall(data)
    plain.shutdown(socket.SHUT_WR)
    said = b""
    while more := plain.recv(_READ_BYTES):
        said = (said + more)[:_READ_BYTES]
    return said


def _send_over_tls(plain: socket.socket, frames: bytes, host: str | None) -> None:
    """A refused client certificate is told late, and a TLS socket takes that for a farewell."""
    incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
    secure = _tls().wrap_bio(incoming, outgoing, server_hostname=host)
    while True:
        with suppress(ssl.SSLWantReadError):
            secure.do_handshake()
            break
        plain.sendall(outgoing.read())
        if not incoming.write(plain.recv(_READ_BYTES)):
            incoming.write_eof()
    while frames:
        frames = frames[secure.write(frames) :]
    with suppress(ssl.SSLWantReadError):
        secure.unwrap()
    incoming.write(_send_to_the_end(plain, outgoing.read()))
    with suppress(ssl.SSLWantReadError, ssl.SSLZeroReturnError):
        secure.read()  # raises the receiver's alert, if it sent one


def _tls() -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=settings.EARMARK_LOG_FORWARD_CA or None)
    if settings.EARMARK_LOG_FORWARD_CERT:
        context.load_cert_chain(settings.EARMARK_LOG_FORWARD_CERT)
    return context


def _frame(line: Line) -> bytes:
    at, host = line.at.isoformat(), urlsplit(settings.EARMARK_URL).hostname
    body = json.dumps(line._asdict() | {"at": at})
    message = f"<{_PRIORITY}>1 {at} {host} earmark - {line.action} - {body}".encode()
    return b"%d %b" % (len(message), message)
