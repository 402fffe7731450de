import sqlite3
from datetime import timedelta

import psycopg
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import Error, OperationalError, connection, connections, transaction
from django.db.utils import DatabaseErrorWrapper

from reviewapp.common import disk, files
from reviewapp.common.outages import Outage, outage_behind
from reviewapp.common.services import file_storage
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.operations.stored import stored_names
from reviewapp.serving.periodic import remove_abandoned_files
from tests.factories import make_checked, make_conversation, patch, segments_of, upload_files


def test_a_disk_that_is_nearly_full_refuses_uploads_and_goes_on_taking_edits(
    api, scribe, stored_files, monkeypatch
):
    [segment, *_] = segments_of(api, make_checked(scribe))
    before, api.raise_request_exception = stored_files(), False
    monkeypatch.setattr(disk, "RESERVE_BYTES", 1 << 60)
    answer = api.post("/api/v1/conversations/", upload_files("Doctor: Another."))
    assert (answer.status_code, answer.json()["code"]) == (507, "disk_full")
    assert (stored_files(), Conversation.objects.count()) == (before, 1)
    assert patch(api, segment, "It is saved.").status_code == 200


def test_files_stay_if_the_database_went_away_since_it_may_have_committed(scribe):
    def store_and_lose_the_answer():
        with files.storing_files() as store, DatabaseErrorWrapper(connections["default"]):
            keys.extend(store("recordings", ContentFile(b"audio")) for _ in range(2))
            conversation.recording.upload_key = keys[0]
            conversation.recording.save()
            lost = connection.Database.OperationalError()
            lost.sqlite_errorcode = sqlite3.SQLITE_IOERR
            raise lost

    conversation, keys = make_conversation(scribe), []
    unknown = default_storage.save("recordings/00/of-another-database", ContentFile(b"audio"))
    with pytest.raises(Error):
        store_and_lose_the_answer()
    remove_abandoned_files()
    assert all(map(default_storage.exists, keys))
    remove_abandoned_files(age=timedelta())
    assert [*map(default_storage.exists, [*keys, unknown])] == [True, False, True]
    assert default_storage.listdir(files.ARRIVING) == ([], [])


@pytest.mark.django_db(transaction=True)
def test_ctrl_c_just_after_an_upload_is_committed_leaves_it_whole(scribe, monkeypatch):
    def interrupt(queue):
        raise KeyboardInterrupt

    monkeypatch.setattr("reviewapp.jobs.queueing.ring", interrupt)
    with pytest.raises(KeyboardInterrupt):
        make_conversation(scribe)
    remove_abandoned_files(age=timedelta())
    conversation = Conversation.objects.get()
    assert set(stored_names()) == {
        conversation.recording.upload_key,
        conversation.original.upload_key,
    }


@pytest.mark.django_db
def test_a_wrong_query_is_no_outage():
    with pytest.raises(Error) as raised, transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM nowhere")
    assert outage_behind(raised.value) is None


@pytest.mark.parametrize(
    ("cause", "outage"),
    [
        (psycopg.errors.DiskFull(), Outage.DISK_FULL),
        (psycopg.errors.AdminShutdown(), Outage.NO_DATABASE),
        (psycopg.errors.ProgramLimitExceeded(), None),
        (psycopg.errors.DeadlockDetected(), None),
    ],
)
def test_postgresql_is_out_only_for_what_no_query_could_help(cause, outage):
    error = OperationalError()
    error.__cause__ = cause
    assert outage_behind(error) == outage


@pytest.mark.parametrize(
    "url", ["s3://bucket", "https://s3.example.org", "https://a:b@host/bucket"]
)
def test_a_storage_address_names_its_server_and_bucket_and_no_password(url):
    with pytest.raises(ImproperlyConfigured, match="EARMARK_S3_URL"):
        file_storage(url)
