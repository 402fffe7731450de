import pytest

from reviewapp.retention.sealing import unseal
from tests.factories import api_client, make_user


@pytest.fixture(autouse=True)
def stored_files(settings, tmp_path):
    """Each test has its own storage. Call this for the files that are in it."""
    settings.MEDIA_ROOT = tmp_path / "files"
    return lambda: sorted(path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file())


@pytest.fixture(autouse=True)
def flushable_log(request):
    """A test that commits is cleaned up by emptying every table, which seals the log again."""
    marker = request.node.get_closest_marker("django_db")
    commits = "transactional_db" in request.fixturenames or (
        marker and marker.kwargs.get("transaction")
    )
    if commits:
        request.getfixturevalue("transactional_db")
    yield
    if commits:
        unseal()


@pytest.fixture
def scribe(db):
    return make_user()


@pytest.fixture
def api(scribe):
    return api_client(scribe)
