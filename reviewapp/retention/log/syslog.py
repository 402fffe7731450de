"""Lines of the access log as syslog messages (RFC 5424), each framed by its length (RFC 5425)."""

import json
import socket
import ssl
from urllib.parse import urlsplit

from django.conf import settings

from reviewapp.retention.log.searching import Line

_PRIORITY = 13 * 8 + 6  # the facility "log audit", the severity "informational"
_SECONDS = 20


def send(lines: list[Line]) -> None:
    """Syslog acknowledges nothing. But a receiver that closes after we do has read it all."""
    target = urlsplit(settings.EARMARK_LOG_FORWARD)
    frames = b"".join(map(_frame, lines))
    with socket.create_connection((target.hostname, target.port), _SECONDS) as plain:
        if target.scheme == "tcp":
            plain.sendall(frames)
            plain.shutdown(socket.SHUT_WR)
            while plain.recv(4096):
                pass
            return
        with _tls().wrap_socket(plain, server_hostname=target.hostname) as secure:
            secure.sendall(frames)
            try:
                secure.unwrap()
            except ssl.SSLEOFError:
                # A receiver may close without TLS's own farewell. But Python reports a reset the
                # same way, as after a refused client certificate, and then there is no peer.
                secure.getpeername()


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
