import os

import pytest

from tests.compose import PROGRAMS, find_program


@pytest.fixture(scope="session", autouse=True)
def _programs():
    if missing := [name for name in (*PROGRAMS, "openssl", "weed") if not find_program(name)]:
        is_required = os.environ.get("EARMARK_TEST_DEPLOYMENT") == "required"
        (pytest.fail if is_required else pytest.skip)(f"not installed: {', '.join(missing)}")
