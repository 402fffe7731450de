import shutil

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from detector.entailment.card import SHIPPED_MODEL, read_card
from detector.errors import BadInputError
from reviewapp.accounts.models import AccessEvent
from reviewapp.checks.choosing import version_that_checked
from reviewapp.common.files import storing_files
from reviewapp.jobs.models import Job, JobKind, JobState
from reviewapp.jobs.queueing import enqueue
from reviewapp.learning.models import Run
from reviewapp.learning.promoting import conclude
from reviewapp.registry.importing import import_model
from reviewapp.registry.model_files import add_version, local_folder
from reviewapp.registry.models import ModelVersion
from reviewapp.registry.versions import serving_version, shipped_version
from tests.factories import api_client, make_checked, make_user, post


@pytest.fixture
def admin(db):
    return make_user("admin")


@pytest.fixture
def api(admin):
    return api_client(admin)


@pytest.fixture
def trained(admin):
    """Ends a run with a verdict of the gate, which real training could not be told to reach."""

    def end(passed, champion=None):
        with storing_files() as store:
            files = {"card.json": store("models", ContentFile(b"{}"))}
        run = Run.objects.create(
            team=admin.team,
            job=enqueue(JobKind.TRAIN),
            kind="aligned",
            seed=0,
            needed={},
            champion=champion or serving_version(admin.team_id),
            version=add_version(admin.team_id, read_card(SHIPPED_MODEL), files),
        )
        conclude(run, {"passed": passed, "reason": "So it is.", "champion": {}, "challenger": {}})
        return run

    return end


def history(api):
    changes = api.get("/api/v1/models/promotions/").json()["results"]
    return [(change["version"], change["cause"], change["author"]) for change in changes[::-1]]


def test_a_site_can_ask_for_approval_first(api, admin, trained):
    api.patch("/api/v1/retraining/", {"needs_approval": True}, format="json")
    run = trained(passed=True)
    assert (run.promoted, history(api)) == (False, [])
    assert post(api, f"models/{run.version_id}/promote").json()["serving"]
    assert history(api) == [("aligned-v1", "approval", admin.username)]


def test_going_against_the_gate_needs_a_reason(api, admin, trained):
    path = f"models/{trained(passed=False).version_id}/promote"
    assert post(api, path, reason=" ").status_code == 400
    assert post(api, path, reason="Our new engine").status_code == 200
    [change] = api.get("/api/v1/models/promotions/").json()["results"]
    assert (change["cause"], change["reason"]) == ("override", "Our new engine")
    assert AccessEvent.objects.get(action="configure").detail == "promoted aligned-v1"


def test_old_refused_models_lose_their_weights_unless_they_have_served(
    api, trained, django_capture_on_commit_callbacks
):
    tried = trained(passed=False)
    post(api, f"models/{tried.version_id}/promote", reason="A trial")
    post(api, "models/rollback")
    with django_capture_on_commit_callbacks(execute=True):
        runs = [tried, *(trained(passed=False) for _ in range(6))]
    gone = [run for run in runs if not default_storage.exists(run.version.files["card.json"])]
    assert gone == [runs[1]]
    assert post(api, f"models/{runs[1].version_id}/promote", reason="Why not").status_code == 409


def test_a_deleted_model_leaves_no_copy_and_a_rollback_passes_over_it(
    api, trained, django_capture_on_commit_callbacks
):
    first, second, third = (trained(passed=True).version for _ in range(3))
    Job.objects.update(state=JobState.DONE)
    copies = [local_folder(first), local_folder(second)]
    with pytest.raises(CommandError, match="is serving"):
        call_command("model", "delete", third.name)
    with django_capture_on_commit_callbacks(execute=True):
        call_command("model", "delete", second.name)
    assert [copy.exists() for copy in copies] == [True, False]
    assert not default_storage.exists(second.files["card.json"])
    assert post(api, "models/rollback").json()["name"] == first.name
    assert post(api, "models/rollback").json()["name"] == shipped_version().name


def test_the_shipped_model_takes_over_the_conversations_of_a_deleted_one(admin, trained):
    conversation, version = make_checked(admin), trained(passed=False).version
    conversation.checks.update(model_version=version)
    Job.objects.update(state=JobState.DONE)
    assert version_that_checked(conversation) == version
    call_command("model", "delete", version.name)
    assert version_that_checked(conversation) == shipped_version()


def test_a_model_that_a_run_or_another_model_needs_is_not_deleted(admin, trained):
    base, heir = trained(passed=False).version, trained(passed=False).version
    ModelVersion.objects.filter(pk=heir.pk).update(base=base)
    Run.objects.update(champion=heir)
    for version, cause in ((base, f"base of {heir}"), (heir, "Wait for the run")):
        with pytest.raises(CommandError, match=cause):
            call_command("model", "delete", version.name)
    Job.objects.update(state=JobState.DONE)
    for version in (heir, base):
        call_command("model", "delete", version.name)
    assert all(version.is_discarded for version in admin.team.model_versions.all())


def test_a_pass_against_a_model_that_no_longer_serves_is_no_pass(api, trained):
    trained(passed=True)
    late = trained(passed=True, champion=shipped_version())
    assert not late.promoted
    assert post(api, f"models/{late.version_id}/promote").status_code == 400


def test_each_rollback_goes_one_further_back_and_a_repeated_click_does_not(api, admin, trained):
    _, second = trained(passed=True), trained(passed=True)
    assert post(api, "models/rollback", serving=second.version_id).json()["name"] == "aligned-v1"
    assert post(api, "models/rollback", serving=second.version_id).json()["code"] == "stale"
    assert post(api, "models/rollback").json()["name"] == shipped_version().name
    assert post(api, "models/rollback").json()["code"] == "no_earlier_model"
    assert [cause for _, cause, _ in history(api)] == ["gate", "gate", "rollback", "rollback"]


def test_an_added_model_is_stored_without_files_that_could_run_code(admin, tmp_path):
    folder = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    (folder / "extra.pkl").write_bytes(b"")
    copy = local_folder(import_model(admin.team_id, folder))
    assert {path.name: path.read_bytes() for path in copy.iterdir()} == {
        path.name: path.read_bytes() for path in SHIPPED_MODEL.iterdir()
    }
    (folder / "wrong.txt.gz").write_bytes(b"cut short")
    with pytest.raises(BadInputError, match="missing or damaged"):
        import_model(admin.team_id, folder)
