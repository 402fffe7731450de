"""Which models have learnt from a conversation. The answer outlives its deletion."""

from collections.abc import Collection

from reviewapp.conversations.models.recording import Split
from reviewapp.learning.models import Run
from reviewapp.registry.models import ModelVersion


def versions_that_learnt_from(
    team_id: int, conversation_ids: Collection[int]
) -> list[ModelVersion]:
    """Newest first. The gate only scores the validation split, so that teaches none."""
    wanted = set(conversation_ids)
    runs = Run.objects.filter(team_id=team_id).select_related("version")
    return [
        run.version
        for run in runs.defer("curves", "gate", "version__card")
        if run.version and any(pk in wanted for pk, split, _ in run.inputs if split == Split.TRAIN)
    ]
