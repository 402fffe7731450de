"""Runs the OpenID Connect provider beside this file."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import requests

from tests.ports import free_ports

_CLIENT_ID, _CLIENT_SECRET = "earmark", "a-secret-for-tests"


@contextmanager
def running_provider(site_url):
    """Gives its issuer. To a browser, `localhost` is another site than 127.0.0.1."""
    (port,) = free_ports(1)
    script, callback = Path(__file__).with_suffix(".mjs"), f"{site_url}/accounts/sso/callback/"
    command = ["node", script, str(port), _CLIENT_ID, _CLIENT_SECRET, callback]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "listening\n" in process.stdout
            yield f"http://localhost:{port}"
        finally:
            process.terminate()


def authorise(url, subject, **claims):
    """Signs in at the provider, and gives the address to which it then sends the browser."""
    with requests.Session() as browser:
        form, given = browser.get(url).url, {"sub": subject, "claims": json.dumps(claims)}
        resumed = browser.post(form, given, allow_redirects=False).headers["Location"]
        return browser.get(resumed, allow_redirects=False).headers["Location"]


def environment_for(issuer, groups):
    return {
        "EARMARK_OIDC_ISSUER": issuer,
        "EARMARK_OIDC_CLIENT_ID": _CLIENT_ID,
        "EARMARK_OIDC_CLIENT_SECRET": _CLIENT_SECRET,
        "EARMARK_OIDC_GROUPS": groups,
    }
