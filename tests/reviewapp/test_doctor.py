import json
import os
import time
from contextlib import suppress
from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from reviewapp.accounts import second_step
from reviewapp.accounts.models import User
from reviewapp.common.files import storing_files
from reviewapp.jobs.models import Presence
from reviewapp.jobs.presence import Pulse
from reviewapp.operations.doctor import files, services
from reviewapp.operations.readiness import PROCESSES
from reviewapp.operations.stored import stored_names
from reviewapp.retention.sealing import unseal
from tests.factories import make_checked, make_conversation, make_user, prepare_audio, reloaded

pytestmark = pytest.mark.django_db


@pytest.fixture
def doctor(capsys, django_capture_on_commit_callbacks):
    """Gives what is said at a level, by check."""

    def run(*options, level="fault"):
        for name in PROCESSES:
            Pulse(name).beat()
        capsys.readouterr()
        with django_capture_on_commit_callbacks(execute=True), suppress(SystemExit):
            call_command("doctor", "--json", *options)
        found = [f for f in json.loads(capsys.readouterr().out)["findings"] if f["level"] == level]
        assert level == "ok" or all(finding["advice"] for finding in found)
        return {f["check"]: " ".join([f["message"], *f["items"]]) for f in found}

    return run


def orphan(hours_old):
    with storing_files() as store:
        key = store("recordings", ContentFile(b"left behind"))
    os.utime(default_storage.path(key), (time.time() - 3600 * hours_old,) * 2)
    return key


def test_a_sound_site_has_no_fault(doctor, scribe):
    second_step.begin(scribe)  # its secret is in a column called `key`
    make_checked(scribe)
    assert doctor("--checksums") == {}
    assert "Rows name 4 files" in doctor(level="ok")["files"]


def test_a_fault_is_explained_and_ends_with_status_1(capsys):
    Pulse("checks").beat()
    with pytest.raises(SystemExit, match="1"):
        call_command("doctor")
    assert "Nothing is running for: playback, rechecks, training" in capsys.readouterr().out


def test_a_site_that_is_stopped_is_at_fault_only_once_work_waits(scribe):
    assert [finding.level for finding in services.workers()] == ["warning"]
    make_conversation(scribe)
    assert [finding.level for finding in services.workers()] == ["fault"]


def test_faults_of_the_set_up_are_each_found(doctor, settings):
    settings.EARMARK_URL = "http://earmark.example.org"
    ahead = timezone.now() + timedelta(minutes=5)
    Presence.objects.create(id=uuid4(), queue="checks", started_at=ahead, seen_at=ahead)
    unseal()
    settings.MEDIA_ROOT.write_text("a file, where a folder should be")
    assert {"address", "clock", "access_log", "storage"} <= doctor().keys()


def test_checks_that_need_the_tables_wait_for_a_missing_migration(doctor):
    MigrationRecorder.Migration.objects.filter(app="webhooks").delete()
    assert list(doctor()) == ["migrations"]
    assert doctor(level="warning")["files"] == "Skipped."


def test_a_lost_or_changed_upload_is_a_fault_that_repair_cannot_hide(doctor, scribe):
    conversation = make_checked(scribe)
    default_storage.delete(conversation.original.upload_key)
    with default_storage.open(conversation.recording.upload_key, "r+b") as file:
        file.write(b"rot")
    faults = doctor("--repair", "--checksums")
    assert conversation.original.upload_key in faults["files"]
    assert conversation.recording.upload_key in faults["checksums"]


def test_repair_remakes_what_is_derived(doctor, scribe):
    conversation = make_checked(scribe)
    recording = conversation.recording
    recording.hearings.create(encoder="any", key=f"hearings/00/{'0' * 32}", size_bytes=1)
    default_storage.delete(recording.peaks_key)
    assert recording.peaks_key in doctor()["files"]
    assert doctor("--repair") == {}
    prepare_audio()
    assert (reloaded(conversation).status, recording.hearings.count()) == ("ready", 0)
    assert "Rows name 4 files" in doctor(level="ok")["files"]


def test_repair_removes_old_orphans_and_nothing_else(doctor, scribe):
    make_conversation(scribe)
    old, new = orphan(hours_old=2), orphan(hours_old=0)
    default_storage.save("notes.txt", ContentFile(b"someone's own"))
    found = files.survey()
    assert (found.orphans, found.foreign) == (sorted([old, new]), ["notes.txt"])
    before = set(stored_names())
    assert doctor("--repair") == {}
    assert before - set(stored_names()) == {old}


def test_an_upload_under_way_is_no_orphan_however_slow(scribe):
    with storing_files() as store:
        key = store("recordings", ContentFile(b"on its way"))
        os.utime(default_storage.path(key), (0, 0))
        list(files.repair())
        assert default_storage.exists(key)


def test_repair_leaves_storage_alone_beside_the_wrong_database(doctor):
    key = orphan(hours_old=2)
    assert key in doctor("--repair")["files"]
    assert default_storage.exists(key)


def test_repair_leaves_files_that_came_after_the_database_was_last_used(doctor):
    make_user(team="Moved away")
    User.objects.update(created_at=timezone.now() - timedelta(days=2))
    key = orphan(hours_old=2)
    assert key in doctor("--repair")["files"]
    assert default_storage.exists(key)
