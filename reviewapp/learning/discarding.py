"""Deleting a model's weights, which hold what patients said. Its card and figures stay."""

from django.db import transaction

from reviewapp.common.errors import ConflictError
from reviewapp.learning.models import Run
from reviewapp.registry.model_files import discard
from reviewapp.registry.models import ModelVersion
from reviewapp.registry.versions import lock_models, serving_version

_REFUSED_KEPT = 5


def discard_old_refusals(team_id: int) -> None:
    """An adapted model's weights also add 120 MB to every backup."""
    refused = ModelVersion.objects.filter(team_id=team_id, run__gate__passed=False, promotions=None)
    for version in refused.defer("card")[_REFUSED_KEPT:]:
        if not version.is_discarded:
            discard(version)


@transaction.atomic
def discard_on_request(team_id: int, version: ModelVersion) -> None:
    lock_models(team_id)
    if cause := _why_needed(team_id, version):
        raise ConflictError("in_use", f"{version} {cause}.")
    discard(version)


def _why_needed(team_id: int, version: ModelVersion) -> str | None:
    if version.team_id is None:
        return "comes with Earmark, and has learnt nothing from this site"
    if version == serving_version(team_id):
        return "is serving. Roll back, or promote another"
    if Run.objects.active().filter(champion=version).exists():
        return "is what a run is measured against. Wait for the run, or cancel it"
    if heirs := ModelVersion.objects.filter(base=version).exclude(files={}):
        return f"is the base of {', '.join(map(str, heirs))}. Delete those first"
    return None
