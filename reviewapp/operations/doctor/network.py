"""The site's address, and whether patient data crosses a network unencrypted."""

import socket
import ssl
import time
from collections.abc import Iterator
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import Tags, run_checks
from django.db import connection

from reviewapp.operations.doctor.findings import Finding, counted, fault, ok, warning

_RENEW_DAYS = 14
_SHORT_LIVED_DAYS = 30  # a shorter one is renewed by a program, hours before it ends


def address() -> Iterator[Finding]:
    url = urlsplit(settings.EARMARK_URL)
    host = url.hostname or ""
    if url.scheme == "https":
        yield _certificate(host, url.port or 443)
        for problem in run_checks(tags=[Tags.security], include_deployment_checks=True):
            if not problem.is_silenced():
                yield warning(problem.msg, "Change the setting that it names.")
    elif not _is_loopback(host):
        advice = "Put a TLS proxy in front, and set EARMARK_URL to its https:// address."
        yield fault(f"{settings.EARMARK_URL} sends patient data unencrypted.", advice)
    elif not _is_loopback(settings.EARMARK_HOST):
        message = f"The site listens on {settings.EARMARK_HOST}, but its address is {url.netloc}."
        yield warning(message, "Set EARMARK_URL to the https:// address that people use.")
    else:
        yield ok(f"{settings.EARMARK_URL} is for this machine only.")


def connections() -> Iterator[Finding]:
    findings = []
    if connection.vendor == "postgresql":
        connection.ensure_connection()
        link = connection.connection
        if _is_remote(link.info.host) and not link.pgconn.ssl_in_use:
            advice = "Add ?sslmode=verify-full to DATABASE_URL."
            findings += [warning("The database is reached without TLS.", advice)]
    broker = urlsplit(settings.CELERY_BROKER_URL)
    if broker.scheme == "redis" and _is_remote(broker.hostname or ""):
        advice = "Use rediss:// in CELERY_BROKER_URL."
        findings += [warning("The broker is reached without TLS.", advice)]
    bucket = urlsplit(settings.STORAGES["default"].get("OPTIONS", {}).get("endpoint_url") or "")
    if bucket.scheme == "http" and _is_remote(bucket.hostname or ""):
        findings += [warning("Storage is reached without TLS.", "Use an https:// endpoint.")]
    yield from findings or [ok("None leaves this machine or its containers without TLS.")]


def _certificate(host: str, port: int) -> Finding:
    try:
        with (
            socket.create_connection((host, port), timeout=5) as plain,
            ssl.create_default_context().wrap_socket(plain, server_hostname=host) as secure,
        ):
            certificate = secure.getpeercert() or {}
    except ssl.SSLCertVerificationError as error:
        advice = "Give the proxy a valid one. For your own authority, set SSL_CERT_FILE."
        return warning(f"The certificate of {host} is refused: {error.verify_message}.", advice)
    except OSError as error:
        message = f"{host}:{port} gives no TLS answer here ({type(error).__name__})."
        return warning(message, "Check EARMARK_URL and the proxy, unless a firewall explains it.")
    start, end = (ssl.cert_time_to_seconds(str(certificate[n])) for n in ("notBefore", "notAfter"))
    days = int(end - time.time()) // 86400
    if days < _RENEW_DAYS and end - start >= _SHORT_LIVED_DAYS * 86400:
        return warning(f"The certificate of {host} ends in {counted(days, 'day')}.", "Renew it.")
    return ok(f"{host} has a valid certificate.")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def _is_remote(host: str) -> bool:
    """A path is a socket, and a name with no dot is taken for a container's."""
    return not (host.startswith("/") or _is_loopback(host)) and ("." in host or ":" in host)
