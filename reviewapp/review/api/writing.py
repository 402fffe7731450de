"""What every write to a conversation has in common."""

from collections.abc import Callable, Collection
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_access_once
from reviewapp.accounts.models import Action
from reviewapp.common.api import validated
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.access import find_briefly, visible_conversations
from reviewapp.conversations.models.text import Segment
from reviewapp.review.claims import note_played
from reviewapp.review.editing import Write
from reviewapp.review.results import FIELDS_OF_CHANGES, changes_since, current_segment
from reviewapp.review.serializers import WriteSerializer


def find_segment(request: Request, pk: int) -> Segment:
    return get_object_or_404(Segment, pk=pk, conversation__in=visible_conversations(request))


def read_write(
    request: Request, serializer: type[WriteSerializer], conversation_id: int
) -> dict[str, Any]:
    """The request's fields. What it says was played is recorded, whatever becomes of the rest."""
    fields = validated(serializer, request.data)
    if played := fields.pop("played", None):
        note_played(conversation_id, signed_in_user(request), played)
    return fields


def read_text_write(
    request: Request, serializer: type[WriteSerializer], conversation_id: int
) -> tuple[Write, dict[str, Any]]:
    fields = read_write(request, serializer, conversation_id)
    details = {name: fields.pop(name) for name in ("origin", "client_id") if name in fields}
    return Write(conversation_id, signed_in_user(request), **details), fields


def answer_with_segment(
    request: Request, segment: Segment, action: Callable[[], object]
) -> Response:
    """The segment as it now is, whether the action went through or not."""
    try:
        action()
    except ConflictError as conflict:
        log_access_once(request, Action.READ, segment.conversation_id)
        return conflict.as_response(segment=current_segment(segment))
    log_access_once(request, Action.EDIT, segment.conversation_id)
    return Response(current_segment(segment))


def answer_with_changes(
    request: Request, pk: int, named: Collection[int], action: Callable[[], int]
) -> Response:
    """What the action changed or, if it was refused, the `named` segments as they now are."""
    try:
        stamp = action()
    except ConflictError as conflict:
        log_access_once(request, Action.READ, pk)
        conversation = find_briefly(request, pk, *FIELDS_OF_CHANGES)
        rows = [row.successor() for row in conversation.segments.filter(pk__in=named)]
        current = changes_since(conversation, conversation.stamp, [row.pk for row in rows])
        current["order"] = list(conversation.segments.current().values_list("pk", flat=True))
        return conflict.as_response(**current, segment=next(iter(current["segments"]), None))
    log_access_once(request, Action.EDIT, pk)
    return Response(changes_since(find_briefly(request, pk, *FIELDS_OF_CHANGES), stamp, named))
