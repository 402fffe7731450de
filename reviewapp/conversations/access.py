from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from reviewapp.accounts.access import signed_in_user
from reviewapp.common.errors import ConflictError, ExpiredError
from reviewapp.conversations.models.conversation import Conversation, ConversationQuerySet


def visible_conversations(request: HttpRequest) -> ConversationQuerySet:
    return Conversation.objects.visible_to(signed_in_user(request)).with_status()


def find_conversation(request: HttpRequest, pk: int) -> Conversation:
    return _with_text(find_kept(request, pk))


def find_briefly(request: HttpRequest, pk: int, *fields: str) -> Conversation:
    """With only these fields. Saves and polls come so often that each column counts."""
    kept = Conversation.objects.kept_for(signed_in_user(request))
    if joins := {field.rpartition("__")[0] for field in fields} - {""}:
        kept = kept.select_related(*joins)
    return _with_text(get_object_or_404(kept.only("text_expired_at", *fields), pk=pk))


def find_kept(request: HttpRequest, pk: int) -> Conversation:
    """Even if its text has expired."""
    kept = Conversation.objects.kept_for(signed_in_user(request))
    return get_object_or_404(kept.with_status(), pk=pk)


def _with_text(conversation: Conversation) -> Conversation:
    if conversation.text_expired_at:
        raise ExpiredError("Its text was deleted at the end of its retention time.")
    return conversation


def lack_of_audio(conversation: Conversation) -> ConflictError | None:
    cause = "Its audio was deleted at the end of its retention time."
    return ConflictError("expired", cause) if conversation.audio_expired_at else None


def require_audio_kept(conversation: Conversation) -> None:
    """Nothing can be played, and no word can be changed that nobody could check."""
    if lack := lack_of_audio(conversation):
        raise lack
