import os

import pytest

from tests.compose import PROGRAMS, find_program
from tests.deployment.servers import Seaweed, make_certificates


@pytest.fixture(scope="session", autouse=True)
def _programs():
    if missing := [name for name in (*PROGRAMS, "openssl", "weed") if not find_program(name)]:
        is_required = os.environ.get("EARMARK_TEST_DEPLOYMENT") == "required"
        (pytest.fail if is_required else pytest.skip)(f"not installed: {', '.join(missing)}")


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    make_certificates(folder := tmp_path_factory.mktemp("tls") / "certificates")
    return folder


@pytest.fixture(scope="session")
def seaweed(tmp_path_factory, certificates):
    with Seaweed().running(tmp_path_factory.mktemp("s3") / "data", certificates) as seaweed:
        yield seaweed
