"""Storage in S3, on SeaweedFS."""

import io
import secrets
import zipfile

import pytest
from botocore.exceptions import EndpointConnectionError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import RequestFactory
from django.utils import timezone

from detector.audio.decoding import stream_samples
from detector.transcripts.reading import read_transcript
from reviewapp.common.files import arrivals_before, open_stored, storing_files
from reviewapp.common.outages import StorageError
from reviewapp.common.services import file_storage
from reviewapp.conversations.models.recording import Recording
from reviewapp.conversations.ranges import serve_with_ranges
from reviewapp.registry.current import detection_for
from reviewapp.registry.model_files import local_folder, storing_model
from reviewapp.registry.models import ModelVersion
from reviewapp.registry.umls import import_umls
from reviewapp.review.references import attach_reference
from tests.deployment.servers import BUCKET
from tests.factories import DIALOGUE, api_client, make_checked, make_user, tone
from tests.umls_rows import name_row, type_row


@pytest.fixture(autouse=True)
def _bucket(seaweed, certificates, settings, monkeypatch):
    own = {
        "AWS_CA_BUNDLE": str(certificates / "authority.pem"),
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    for name, value in (seaweed.credentials | own).items():
        monkeypatch.setenv(name, value)
    seaweed.wait_for_bucket()
    storage = file_storage(f"{seaweed.url}/{BUCKET}/{secrets.token_hex(4)}")
    settings.STORAGES = settings.STORAGES | {"default": storage}


@pytest.mark.parametrize(("asked", "size"), [("5000000-5000009", 10), ("5000000-", 2 << 20)])
def test_a_range_fetches_little_more_than_it_asks_for(asked, size):
    audio, fetched = secrets.token_bytes(10 << 20), []
    with storing_files() as store:
        key = store("playback", ContentFile(audio))
    default_storage.bucket.meta.client.meta.events.register(
        "after-call.s3.GetObject", lambda parsed, **_: fetched.append(parsed["ContentLength"])
    )
    request = RequestFactory().get("/", headers={"Range": f"bytes={asked}"})
    answer = serve_with_ranges(request, key, "audio/wav")
    assert b"".join(answer) == audio[5_000_000 : 5_000_000 + size]
    assert answer["Content-Range"] == f"bytes 5000000-{5_000_000 + size - 1}/{len(audio)}"
    assert size <= sum(fetched) <= size + (256 << 10)
    assert arrivals_before(timezone.now()) == []


@pytest.mark.django_db
def test_models_a_umls_and_the_label_export_need_no_local_file(tmp_path):
    admin = make_user("admin")
    (tmp_path / "card.json").write_text("{}")
    with storing_model(tmp_path) as keys:
        assert (
            local_folder(ModelVersion(team=admin.team, files=keys)) / "card.json"
        ).read_text() == "{}"
    (tmp_path / "names").write_text(name_row(1, "Zorbitis"))
    (tmp_path / "types").write_text(type_row(1, "T047"))
    import_umls(tmp_path / "names", tmp_path / "types")
    assert list(detection_for(admin.team_id).lexicon.mentions(["zorbitis"]))
    conversation = make_checked(admin)
    Recording.objects.update(split="train")
    attach_reference(conversation.pk, read_transcript(DIALOGUE.encode(), "reference"))
    exported = api_client(admin).get("/api/v1/labels/export/").getvalue()
    assert any(name.endswith(".wav") for name in zipfile.ZipFile(io.BytesIO(exported)).namelist())


def test_a_bucket_that_fails_part_way_is_not_taken_for_damaged_audio():
    def fail_later(params, **details):
        if int(params["Range"].removeprefix("bytes=").partition("-")[0]) > 1 << 20:
            raise EndpointConnectionError(endpoint_url="")

    with storing_files() as store:
        key = store("recordings", ContentFile(tone(seconds=120)))
    events = default_storage.bucket.meta.client.meta.events
    events.register("provide-client-params.s3.GetObject", fail_later)
    with pytest.raises(StorageError):
        list(stream_samples(open_stored(key), "audio"))


def test_a_missing_file_is_told_from_a_bucket_that_refuses(settings, monkeypatch):
    for question in ("open", "get_modified_time"):
        with pytest.raises(FileNotFoundError):
            getattr(default_storage, question)("playback/00/absent")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    settings.STORAGES = settings.STORAGES.copy()
    for question in ("open", "get_modified_time", "exists", "listdir"):
        with pytest.raises(StorageError):
            getattr(default_storage, question)("playback/00/absent")
