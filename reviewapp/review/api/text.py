"""Edits and verdicts. Each claims the conversation if that is free."""

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_access_once
from reviewapp.accounts.models import Action
from reviewapp.conversations.access import find_briefly
from reviewapp.review import editing, schema, serializers, verdicts
from reviewapp.review.api.writing import (
    answer_with_changes,
    answer_with_segment,
    find_segment,
    read_text_write,
    read_write,
)
from reviewapp.review.editing import Edit
from reviewapp.review.results import current_segment

_SEGMENT_OR_CONFLICT = {200: schema.SegmentSerializer, 409: schema.SegmentConflictSerializer}
_CHANGES_OR_CONFLICT = {200: schema.ChangesSerializer, 409: schema.ChangesConflictSerializer}


class OneSegment(APIView):
    @extend_schema(responses=schema.SegmentSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The segment or, if it was recut, the one that has its first word."""
        segment = find_segment(request, pk)
        log_access_once(request, Action.READ, segment.conversation_id)
        return Response(current_segment(segment))

    @extend_schema(request=serializers.EditSerializer, responses=_SEGMENT_OR_CONFLICT)
    def patch(self, request: Request, pk: int) -> Response:
        """Give a segment new text or another speaker."""
        segment = find_segment(request, pk)
        write, fields = read_text_write(
            request, serializers.EditSerializer, segment.conversation_id
        )
        return answer_with_segment(
            request, segment, lambda: editing.edit_segments(write, [Edit(pk, **fields)])
        )


@extend_schema(request=serializers.EditsSerializer, responses=_CHANGES_OR_CONFLICT)
@api_view(["POST"])
def edits(request: Request, pk: int) -> Response:
    """Edit several segments as one revision: all of them, or none."""
    find_briefly(request, pk)
    write, fields = read_text_write(request, serializers.EditsSerializer, pk)
    wanted = [Edit(**edit) for edit in fields["edits"]]
    named = [edit.segment for edit in wanted]
    return answer_with_changes(request, pk, named, lambda: editing.edit_segments(write, wanted))


@extend_schema(request=serializers.SplitSerializer, responses=_CHANGES_OR_CONFLICT)
@api_view(["POST"])
def split(request: Request, pk: int) -> Response:
    """Start a new segment at the word with index `at`, or an empty one after the last."""
    conversation_id = find_segment(request, pk).conversation_id
    write, fields = read_text_write(request, serializers.SplitSerializer, conversation_id)
    at = fields.pop("at")
    return answer_with_changes(
        request, conversation_id, [pk], lambda: editing.split_segment(write, Edit(pk, **fields), at)
    )


@extend_schema(request=serializers.MergeSerializer, responses=_CHANGES_OR_CONFLICT)
@api_view(["POST"])
def merge(request: Request, pk: int) -> Response:
    """Join the next segment to this one, which keeps its id and speaker."""
    conversation_id = find_segment(request, pk).conversation_id
    write, fields = read_text_write(request, serializers.MergeSerializer, conversation_id)
    first, second = Edit(pk, fields["version"]), Edit(fields["next"], fields["next_version"])
    return answer_with_changes(
        request,
        conversation_id,
        [pk, second.segment],
        lambda: editing.merge_segments(write, first, second),
    )


@extend_schema(request=serializers.RestoreSerializer, responses=_CHANGES_OR_CONFLICT)
@api_view(["POST"])
def restore(request: Request, pk: int) -> Response:
    """Go back to just after a revision, or with null to the original, as a new revision."""
    find_briefly(request, pk)
    write, fields = read_text_write(request, serializers.RestoreSerializer, pk)
    revision_id, segment_id = fields["revision"], fields.get("segment")
    return answer_with_changes(
        request, pk, [], lambda: editing.restore_text(write, revision_id, segment_id)
    )


@extend_schema(request=serializers.VerdictSerializer, responses=_SEGMENT_OR_CONFLICT)
@api_view(["PUT"])
def verdict(request: Request, pk: int) -> Response:
    """Keep some words, say that you can't tell, or withdraw either."""
    segment, user = find_segment(request, pk), signed_in_user(request)
    fields = read_write(request, serializers.VerdictSerializer, segment.conversation_id)
    return answer_with_segment(request, segment, lambda: verdicts.rule(segment, user, **fields))


@extend_schema(request=serializers.ConfirmationSerializer, responses=_SEGMENT_OR_CONFLICT)
@api_view(["PUT"])
def confirmation(request: Request, pk: int) -> Response:
    """Say that you have heard the whole segment and that it is right."""
    segment, user = find_segment(request, pk), signed_in_user(request)
    fields = read_write(request, serializers.ConfirmationSerializer, segment.conversation_id)
    return answer_with_segment(request, segment, lambda: verdicts.confirm(segment, user, **fields))
