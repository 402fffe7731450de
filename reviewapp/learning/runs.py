"""Starting and cancelling runs, and the rules that they go by."""

import secrets
from dataclasses import asdict

from django.db import transaction
from django.utils import timezone

from detector.training.needs import NEEDED
from reviewapp.accounts.models import User
from reviewapp.common.errors import ConflictError
from reviewapp.jobs.models import JobKind
from reviewapp.jobs.queueing import call_off, enqueue
from reviewapp.learning.labels.counting import lack_of_labels
from reviewapp.learning.models import Rules, Run, RunQuerySet
from reviewapp.learning.withdrawing import remove_stale_work
from reviewapp.registry.versions import lock_models

MAX_SEED = 2**31 - 1


def runs_of(team_id: int) -> RunQuerySet:
    runs = Run.objects.filter(team_id=team_id).defer("inputs")
    return runs.select_related("job", "version", "champion", "started_by")


def start_run(team_id: int, kind: str, author: User | None, seed: int | None = None) -> Run:
    needed = Rules.of(team_id).needed
    if lack := lack_of_labels(team_id, kind, needed):
        raise ConflictError("too_few_labels", lack)
    with transaction.atomic():
        lock_models(team_id)
        if runs_of(team_id).active().exists():
            raise ConflictError("running", "A run is under way. Wait for it, or cancel it.")
        return Run.objects.create(
            team_id=team_id,
            job=enqueue(JobKind.TRAIN),
            kind=kind,
            seed=secrets.randbelow(MAX_SEED) if seed is None else seed,
            needed=asdict(needed),
            started_by=author,
        )


@transaction.atomic
def cancel_run(run: Run) -> None:
    """Its worker loses the lease, and so stops at its next step and stores nothing."""
    lock_models(run.team_id)
    run.refresh_from_db(fields=["cancelled_at"])
    if run.cancelled_at:
        return
    if not call_off(run.job):
        raise ConflictError("ended", "This run has ended.")
    run.change(cancelled_at=timezone.now())
    run.label_sets.clear()
    transaction.on_commit(remove_stale_work)


@transaction.atomic
def set_rules(team_id: int, needs_approval: bool | None, amounts: dict[str, float]) -> None:
    lock_models(team_id)
    rules, usual = Rules.of(team_id), asdict(NEEDED)
    rules.needs_approval = rules.needs_approval if needs_approval is None else needs_approval
    chosen = rules.own_amounts | amounts
    rules.own_amounts = {name: value for name, value in chosen.items() if value != usual[name]}
    rules.save()
