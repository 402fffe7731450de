"""Backups of a site in use, and restores by the real command into sites of their own."""

import io
import json
import stat
import tarfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from detector.entailment.card import SHIPPED_MODEL, read_card
from detector.errors import BadInputError
from detector.transcripts.reading import read_transcript
from reviewapp.accounts import second_step
from reviewapp.accounts.models import Team, User
from reviewapp.conversations.models.recording import Recording
from reviewapp.learning.promoting import promote
from reviewapp.learning.proposals import dismiss
from reviewapp.operations.backups import archive, encryption, tables
from reviewapp.operations.backups.restoring import restore, verify
from reviewapp.operations.backups.saving import back_up
from reviewapp.operations.schema import is_migrated
from reviewapp.operations.stored import named_keys, stored_names
from reviewapp.registry.model_files import add_version, storing_model
from reviewapp.retention.sealing import is_sealed
from reviewapp.review.deleting import delete_conversation
from reviewapp.review.references import attach_reference
from reviewapp.webhooks.actions import add_webhook
from tests.factories import DIALOGUE, flag, make_checked, make_conversation, make_user, tone
from tests.live_site import Site, new_site
from tests.reviewapp.reviewing import Reviewer
from tests.site_contents import contents, contents_of

OLDEST = Path(__file__).parents[1] / "data" / "backup_format_1.tar"
LOG = "accounts.AccessEvent"

pytestmark = pytest.mark.django_db(transaction=True)


def unwatched(done, total):
    pass


def meanwhile(action):
    """On another connection, and to its end: it would time out if the backup held a lock."""

    def act():
        try:
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(act).result()


def succeed(site, *arguments):
    done = site.run(*map(str, arguments))
    assert done.returncode == 0, done.stderr


@pytest.fixture
def key(tmp_path):
    encryption.write_new_key(tmp_path / "key")
    return tmp_path / "key"


@pytest.fixture
def admin():
    return make_user("admin")


def fill(admin):
    """Returns a reviewer who is at work, and the newest conversation."""
    taught = make_checked(admin, patient='Zoë "Q" \\ \t 王')
    Recording.objects.update(split="train")
    right = DIALOGUE.replace("civil court", "Symbicort").encode()
    attach_reference(taught.pk, read_transcript(right, "reference"))
    with storing_model(SHIPPED_MODEL) as files, transaction.atomic():
        version = add_version(admin.team_id, read_card(SHIPPED_MODEL), files, is_imported=True)
    promote(admin.team_id, version, admin, "To try it.")
    add_webhook(admin.team_id, url="https://records.example.org/", events=["conversation.released"])
    second_step.begin(admin)
    dismiss(admin.team_id, "Zorbexa")
    reviewer = Reviewer(admin, make_checked(admin, audio=tone(10, 500), flags={0: [flag(4, 2)]}))
    return reviewer, make_checked(admin, audio=tone(10, 600))


def test_a_backup_taken_during_use_restores_the_same_site_on_either_database(admin, key, tmp_path):
    reviewer, doomed = fill(admin)
    steps = iter(
        [
            lambda: reviewer.replace("civil court", "Symbicort"),
            lambda: delete_conversation(doomed.pk, admin),
        ]
    )
    path = tmp_path / "site.age"
    back_up(path, key, lambda done, total: meanwhile(next(steps, lambda: None)))
    expected = contents()
    assert "Symbicort" in expected["answers"][f"{reviewer.conversation.pk}/export/?to=txt"]
    assert any(name.endswith(".wav") for name in expected["answers"]["labels"])
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert path.read_bytes().startswith(encryption.MAGIC)

    actions = ["restore"]
    with new_site(tmp_path / "last") as last:  # each site has another secret key
        if connection.vendor == "postgresql":  # go there by way of SQLite
            home = tmp_path / "between"
            sqlite = Site(home, last.environment | {"EARMARK_HOME": str(home), "DATABASE_URL": ""})
            succeed(sqlite, "restore", path, "--key-file", key)
            succeed(sqlite, "backup", path, "--key-file", key)
            actions += ["back_up", "restore"]
        succeed(last, "restore", path, "--key-file", key)
        found = contents_of(last)

    log, longer = expected["rows"].pop(LOG), found["rows"].pop(LOG)
    assert longer[: len(log)] == log
    assert [line["action"] for line in longer[len(log) :]] == actions
    assert found == expected


def test_a_site_that_is_not_empty_is_refused(admin, stored_files):
    with pytest.raises(CommandError, match="this site is not empty"):
        call_command("restore", OLDEST)
    assert (User.objects.get(), stored_files()) == (admin, [])


def test_a_snapshot_sees_one_moment_and_holds_up_no_write(admin):
    conversation = make_conversation(admin)
    with tables.snapshot():
        before = named_keys()
        meanwhile(lambda: delete_conversation(conversation.pk, admin))
        assert named_keys() == before != set()
    assert named_keys() == set()


def test_what_is_deleted_inside_the_snapshot_is_left_out_whole(admin, tmp_path):
    make_conversation(admin)
    late = []

    def act(done, total):
        if done == 1:
            late.append(meanwhile(lambda: make_conversation(admin, audio=tone(1, 500))))
        elif done == 3:  # the snapshot names it, and has copied one of its two files
            meanwhile(lambda: delete_conversation(late[0].pk, admin))

    summary = back_up(tmp_path / "site.tar", None, act)
    assert summary.rows["conversations_conversation"] == 1
    assert (summary.file_count, summary.missing_files, len(summary.deleted_files)) == (2, [], 1)


def test_a_file_that_was_lost_before_is_reported_and_stops_no_backup(admin, tmp_path, capsys):
    default_storage.delete(make_conversation(admin).original.upload_key)
    call_command("backup", tmp_path / "site.tar")
    assert "The site lacked 1 file" in capsys.readouterr().out


def test_a_backup_that_lacks_a_file_never_replaces_one_that_may_have_it(admin, tmp_path):
    lost, path = make_conversation(admin).original.upload_key, tmp_path / "site.tar"
    back_up(path, None, unwatched)
    default_storage.delete(lost)
    with pytest.raises(CommandError, match="has lost files"):
        back_up(path, None, unwatched)
    assert verify(path, None).missing_files == []
    assert verify(tmp_path / "site.tar.incomplete", None).missing_files == [lost]


def test_the_oldest_backup_restores_into_a_site_that_is_newer_and_migrated():
    def ctrl_c():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):  # after the commit, it is too late to undo anything
        restore(OLDEST, None, lambda done, total: transaction.on_commit(ctrl_c))
    assert set(stored_names()) == named_keys() != set()
    assert "Keep her on the Symbicort" in contents()["answers"]["1/export/?to=txt"]
    assert (is_migrated(), is_sealed()) == (True, True)
    newcomer = make_conversation(User.objects.get())  # far past what the lost site went on to
    assert newcomer.pk > 1000
    assert newcomer.segments.first().pk > 1_000_000


def test_a_restore_that_is_stopped_leaves_the_site_as_it_was(stored_files):
    def stop(done, total):
        if done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        restore(OLDEST, None, stop)
    assert (stored_files(), Team.objects.count(), is_migrated(), is_sealed()) == ([], 0, True, True)


def test_a_backup_that_fails_leaves_the_last_one(admin, key, tmp_path):
    make_conversation(admin)
    path = tmp_path / "backups" / "site.age"
    path.parent.mkdir()
    back_up(path, key, unwatched)
    before = path.read_bytes()
    with pytest.raises(ZeroDivisionError):
        back_up(path, key, lambda done, total: 1 / 0)
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


def test_a_backup_never_replaces_another_kind_of_file(admin, key):
    with pytest.raises(CommandError, match="is not a backup"):
        call_command("backup", key, key_file=key)
    assert encryption.read_identities(key)


def test_only_the_secret_half_of_the_right_key_opens_a_backup(admin, tmp_path):
    secret, public, other, path = (tmp_path / name for name in ("secret", "public", "other", "b"))
    public.write_text(f"\ufeff{encryption.write_new_key(secret)}\r\n")
    encryption.write_new_key(other)
    back_up(path, public, unwatched)
    assert verify(path, secret).rows["accounts_user"] == 1
    causes = {None: "is encrypted", public: "public key", other: "not open", path: "not an age key"}
    for key_file, cause in causes.items():
        with pytest.raises(BadInputError, match=cause):
            verify(path, key_file)


@pytest.mark.parametrize("is_encrypted", [False, True])
@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(place=st.floats(0, 1), is_cut=st.booleans())
def test_any_cut_or_changed_byte_is_found(is_encrypted, key, tmp_path, place, is_cut):
    whole = io.BytesIO()
    with encryption.encrypting(whole, encryption.read_recipients(key)) as target:
        target.write(OLDEST.read_bytes())
    data = bytearray(whole.getvalue() if is_encrypted else OLDEST.read_bytes())
    at = int(place * (len(data) - 1))
    data[at:] = b"" if is_cut else bytes([data[at] ^ 1]) + data[at + 1 :]
    (tmp_path / "damaged").write_bytes(data)
    with pytest.raises(BadInputError):
        verify(tmp_path / "damaged", key)


@contextmanager
def refused_as_newer(path):
    with path.open("wb") as file:
        yield file
    with pytest.raises(CommandError, match="a newer Earmark made it"):
        call_command("restore", path)


def test_a_newer_backup_is_refused(tmp_path, monkeypatch):
    summary = verify(OLDEST, None)
    with refused_as_newer(tmp_path / "later migration") as file:
        later = [*summary.migrations, ["accounts", "9999_later"]]
        archive.Writer(file, "9").finish(replace(summary, migrations=later))
    with refused_as_newer(tmp_path / "later format") as file, monkeypatch.context() as later:
        later.setattr(archive, "FORMAT", archive.FORMAT + 1)
        archive.Writer(file, "9").finish(summary)


def test_any_tar_program_reads_a_backup(admin, tmp_path):
    key = make_conversation(admin).original.upload_key
    back_up(tmp_path / "site.tar", None, unwatched)
    with tarfile.open(tmp_path / "site.tar") as tar:
        assert json.load(tar.extractfile(archive.HEADER))["format"] == 1
        assert tar.extractfile(f"files/{key}").read() == DIALOGUE.encode()
