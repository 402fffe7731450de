"""What deleting a conversation by hand removes, and what it cannot."""

from dataclasses import dataclass

from django.http import Http404

from reviewapp.accounts.models import AccessEvent, Action, User
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.learning.provenance import versions_that_learnt_from
from reviewapp.registry.models import ModelVersion
from reviewapp.retention.legal_holds import legal_holds_on
from reviewapp.retention.models import LegalHold

OUT_OF_REACH = (
    "backups, and snapshots of the database or the storage",
    "files that were exported, and text that was copied",
    "the folder from which it was taken in",
    "words that were added to the vocabulary or to someone\u2019s text expansions",
)


@dataclass(frozen=True, slots=True)
class Reach:
    is_deleted: bool
    legal_holds: list[LegalHold]
    sharing_audio: list[int]  # the other conversations for which the recording stays
    models: list[ModelVersion]
    out_of_reach: tuple[str, ...] = OUT_OF_REACH


def reach_of_deletion(admin: User, pk: int) -> Reach:
    """Before the deletion or, going by the access log, after it."""
    conversation = Conversation.objects.kept_for(admin).filter(pk=pk).first()
    if conversation is None:
        lines = AccessEvent.objects.filter(conversation_id=pk, action=Action.DELETE)
        if admin.team_id not in lines.values_list("team", flat=True):
            raise Http404
        return Reach(True, [], [], versions_that_learnt_from(admin.team_id, [pk]))
    others = conversation.recording.conversations.filter(audio_expired_at=None).exclude(pk=pk)
    return Reach(
        False,
        list(legal_holds_on(admin.team_id, pk)),
        sorted(others.values_list("pk", flat=True)),
        versions_that_learnt_from(admin.team_id, [pk]),
    )
