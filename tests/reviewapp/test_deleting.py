import pytest
from django.apps import apps
from django.db import connection, transaction
from django.urls import reverse

from reviewapp.accounts.models import AccessEvent, Role
from reviewapp.conversations.models.deletion import DeletedPair
from reviewapp.conversations.recordings import prepare_playback
from reviewapp.jobs.leases import LeaseEndedError, take_next_job
from reviewapp.jobs.models import Job, JobKind, JobState, Queue
from reviewapp.learning.models import Run
from reviewapp.registry.models import ModelVersion
from reviewapp.retention.models import Removal
from reviewapp.retention.removals import finish_removals
from reviewapp.review.deleting import delete_conversation
from tests.factories import (
    api_client,
    flag,
    make_checked,
    make_conversation,
    make_user,
    patch,
    post,
    rule,
    segments_of,
)
from tests.reviewapp.planting import (
    OTHER_DETAILS,
    PATIENT_DETAILS,
    planted,
    traces,
    traces_on_disk,
    worked_through,
)

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def delete():
    admin = api_client(make_user(Role.ADMIN))
    return lambda conversation: admin.delete(f"/api/v1/conversations/{conversation.pk}/")


def test_a_marker_in_every_field_is_then_nowhere_in_the_database_or_the_data_folder(
    scribe, delete, stored_files
):
    marker = "Marrowgate"  # no other test's, since they share the data folder
    conversation = planted(scribe, marker, PATIENT_DETAILS + OTHER_DETAILS)
    worked_through(conversation, marker)
    derived = {"Snapshot", "Casebook", "Finding", "LabelSet", "hearings", "features"}
    assert traces(marker) > derived
    assert traces_on_disk(marker) or connection.vendor != "sqlite"

    assert delete(conversation).status_code == 204

    assert (traces(marker), traces_on_disk(marker), stored_files()) == (set(), [], [])


def test_files_that_a_crash_left_behind_go_within_the_minute(scribe, stored_files):
    conversation, admin = make_checked(scribe), make_user(Role.ADMIN)
    with transaction.atomic():
        delete_conversation(conversation.pk, admin)
        connection.run_on_commit.clear()  # the process dies as soon as it has committed
    assert stored_files()
    finish_removals()
    assert (stored_files(), Removal.objects.count()) == ([], 0)


def test_the_models_that_learnt_from_it_are_named_before_and_after(scribe, client):
    conversation, admin = make_checked(scribe), make_user(Role.ADMIN)
    version = ModelVersion.objects.create(team=scribe.team, name="aligned-7", card={})
    Run.objects.create(
        team=scribe.team,
        job=Job.objects.create(kind=JobKind.TRAIN, state=JobState.DONE),
        seed=1,
        needed={},
        version=version,
        inputs=[[conversation.pk, "train", ""]],
    )
    client.force_login(admin)
    page, reach = (reverse(name, args=[conversation.pk]) for name in ("delete", "api-deletion"))

    assert "aligned-7" in client.get(page).text
    assert "aligned-7" in client.post(page, follow=True).text
    assert "aligned-7" in client.get(reverse("access-log"), {"conversation": conversation.pk}).text
    after = client.get(reach).json()
    assert (after["is_deleted"], after["models"]) == (
        True,
        [{"id": version.pk, "name": "aligned-7"}],
    )
    assert api_client(make_user(Role.ADMIN, "Other")).get(reach).status_code == 404


def test_deleting_leaves_only_the_log_and_hashes(api, scribe, delete, stored_files):
    conversation = make_checked(scribe, flags={0: [flag(4, 2)]}, patient="Quillfeather")
    first, second = segments_of(api, conversation)
    work = [
        rule(api, first, first["flags"][0]),
        patch(api, second, "Quillfeather has no pain."),
        post(api, f"segments/{first['id']}/questions", to="qa", text="Is it Quillfeather?"),
        post(api, f"conversations/{conversation.pk}/reject", reason="other", note="Quillfeather"),
    ]
    assert [answer.status_code for answer in work] == [200, 200, 201, 200]

    assert delete(conversation).status_code == 204

    emptied = ["jobs", "conversations", "checks", "review"]
    models = [model for app in emptied for model in apps.get_app_config(app).get_models()]
    assert [model for model in models if model.objects.exists()] == [DeletedPair]
    assert stored_files() == []
    assert AccessEvent.objects.filter(action="delete", conversation_id=conversation.pk).exists()


def test_a_shared_recording_goes_with_its_last_conversation(api, scribe, delete, stored_files):
    first, second = make_checked(scribe), make_checked(scribe, "Another engine's words.")
    delete(first)
    assert api.get(f"/api/v1/conversations/{second.pk}/audio/").getvalue().startswith(b"RIFF")
    delete(second)
    assert stored_files() == []


def test_a_worker_whose_lease_is_gone_leaves_no_file(scribe, stored_files):
    make_conversation(scribe)
    before, lease = stored_files(), take_next_job(Queue.PLAYBACK)
    Job.objects.update(token=None)
    with pytest.raises(LeaseEndedError):
        prepare_playback(lease)
    assert stored_files() == before
