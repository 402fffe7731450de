"""How a model comes to serve: through the gate, with an admin's approval, or against the gate."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from reviewapp.accounts.models import User
from reviewapp.learning.discarding import discard_old_refusals
from reviewapp.learning.models import Rules, Run
from reviewapp.registry.model_files import require_files
from reviewapp.registry.models import Cause, ModelVersion
from reviewapp.registry.versions import lock_models, serve_version, serving_version


def conclude(run: Run, gate: dict[str, Any]) -> None:
    """Call this in the transaction that stores the run's version."""
    assert run.version
    assert run.champion
    for side, version in (("champion", run.champion), ("challenger", run.version)):
        gate[side] |= {"name": version.name}
    reason, promoted = gate["reason"], False
    if gate["passed"] and run.champion != serving_version(run.team_id):
        reason += " It was not promoted, because another model began to serve meanwhile."
    elif gate["passed"] and Rules.of(run.team_id).needs_approval:
        reason += " It waits for an admin's approval."
    elif gate["passed"]:
        serve_version(run.team_id, run.version, Cause.GATE, None, reason)
        promoted = True
    run.change(gate=gate, reason=reason, promoted=promoted)
    discard_old_refusals(run.team_id)


def has_earned_its_place(team_id: int, version: ModelVersion) -> bool:
    """Whether it passed the gate against the model that serves now."""
    run = Run.objects.filter(version=version, champion=serving_version(team_id)).first()
    return run is not None and run.passed


@transaction.atomic
def promote(team_id: int, version: ModelVersion, author: User | None, reason: str) -> None:
    lock_models(team_id)
    if version == serving_version(team_id):
        return
    require_files(version)
    is_earned = has_earned_its_place(team_id, version)
    if not (is_earned or reason.strip()):
        cause = f"{version} has not passed the gate against the serving model, so give a reason."
        raise ValidationError({"reason": cause})
    serve_version(team_id, version, Cause.APPROVAL if is_earned else Cause.OVERRIDE, author, reason)
