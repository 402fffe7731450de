"""Holds, releases and amendments."""

from collections.abc import Callable

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_access, log_access_once
from reviewapp.accounts.models import Action, Role, User
from reviewapp.common.api import validated, validated_query
from reviewapp.common.errors import ErrorSerializer
from reviewapp.conversations.access import find_conversation, visible_conversations
from reviewapp.review import amending, holds, qa, ruling
from reviewapp.review import qa_serializers as shapes
from reviewapp.review.api.writing import read_write
from reviewapp.review.feedback import holds_shown_to
from reviewapp.review.models import Hold, Release

_HOLD_OR_CONFLICT = {200: shapes.HoldSerializer, 409: ErrorSerializer}


@extend_schema(parameters=[shapes.WaitingQuery], responses=shapes.WaitingSerializer)
@api_view(["GET"])
def waiting(request: Request) -> Response:
    """For QA leads: what is held, soonest due first, and what needs them after its release."""
    page = validated_query(shapes.WaitingQuery, request)["page"]
    found = qa.waiting_for(signed_in_user(request), page)
    log_access(request, Action.LIST)
    return Response(shapes.WaitingSerializer(found).data)


@extend_schema(responses=shapes.HoldsSerializer)
@api_view(["GET"])
def listing(request: Request, pk: int) -> Response:
    """Its holds, with their feedback, and what finishing would do. Scribes get only their own."""
    conversation, user = find_conversation(request, pk), signed_in_user(request)
    log_access_once(request, Action.READ, pk)
    found = {
        "results": holds_shown_to(user, conversation),
        "if_finished": holds.foreseeable_reasons(conversation, user),
        "share": holds.share_of([user.pk]),
    }
    return Response(shapes.HoldsSerializer(found).data)


@extend_schema(request=shapes.CommentsSerializer, responses=_HOLD_OR_CONFLICT)
@api_view(["POST"])
def release(request: Request, pk: int) -> Response:
    """For QA leads: release it, once critical flags, unclear places and questions are settled."""
    return _end_hold(request, pk, ruling.release_hold)


@extend_schema(request=shapes.CommentsSerializer, responses=_HOLD_OR_CONFLICT)
@api_view(["POST"])
def give_back(request: Request, pk: int) -> Response:
    """For QA leads: return it to its scribe, with comments here or on its segments."""
    return _end_hold(request, pk, ruling.return_hold)


@extend_schema(request=shapes.RemarkingSerializer, responses=_HOLD_OR_CONFLICT)
@api_view(["PUT"])
def remark(request: Request, pk: int) -> Response:
    """For QA leads: comment on a segment. An empty text takes the comment back."""
    hold, fields = _find_hold(request, pk), validated(shapes.RemarkingSerializer, request.data)
    ruling.remark(hold, signed_in_user(request), fields["segment"], fields["text"])
    return _answer_with_hold(request, hold)


@extend_schema(responses=shapes.ReleasesSerializer)
@api_view(["GET"])
def releases(request: Request, pk: int) -> Response:
    """A conversation's releases, oldest first, with what each amendment changed."""
    rows = find_conversation(request, pk).releases
    log_access_once(request, Action.READ, pk)
    people = ("reviewed_by", "released_by", "acknowledged_by")
    return Response(shapes.ReleasesSerializer({"results": rows.select_related(*people)}).data)


@extend_schema(request=None, responses=shapes.ReleaseSerializer)
@api_view(["POST"])
def acknowledge(request: Request, pk: int) -> Response:
    """For QA leads: take a critical amendment off the list, once it has been passed on."""
    found = get_object_or_404(Release, pk=pk, conversation__in=visible_conversations(request))
    amending.acknowledge(found, signed_in_user(request))
    log_access(request, Action.EDIT, found.conversation_id)
    return Response(shapes.ReleaseSerializer(Release.objects.get(pk=pk)).data)


@extend_schema(responses=shapes.SharesSerializer)
@api_view(["GET"])
def shares(request: Request) -> Response:
    """For QA leads: the percentage of each scribe's work that is held for no other reason."""
    scribes = qa.scribes_with_shares(signed_in_user(request))
    return Response(shapes.SharesSerializer({"results": scribes}).data)


@extend_schema(request=shapes.PercentSerializer, responses=shapes.ShareSerializer)
@api_view(["PUT"])
def set_share(request: Request, pk: int) -> Response:
    """For QA leads: set a scribe's share. A trainee's is 100."""
    lead = signed_in_user(request)
    scribe = get_object_or_404(User, pk=pk, team=lead.team_id, role=Role.SCRIBE, is_active=True)
    holds.set_shares(lead, {scribe: validated(shapes.PercentSerializer, request.data)["percent"]})
    log_access(request, Action.CONFIGURE, detail="held shares")
    return Response(shapes.ShareSerializer(qa.scribes_with_shares(lead).get(pk=pk)).data)


def _find_hold(request: Request, pk: int) -> Hold:
    return get_object_or_404(Hold, pk=pk, conversation__in=visible_conversations(request))


def _end_hold(request: Request, pk: int, end: Callable[[Hold, User, str], None]) -> Response:
    hold = _find_hold(request, pk)
    comments = read_write(request, shapes.CommentsSerializer, hold.conversation_id)["comments"]
    end(hold, signed_in_user(request), comments)
    return _answer_with_hold(request, hold)


def _answer_with_hold(request: Request, hold: Hold) -> Response:
    log_access(request, Action.EDIT, hold.conversation_id)
    shown = holds_shown_to(signed_in_user(request), hold.conversation)
    return Response(shapes.HoldSerializer(shown.get(pk=hold.pk)).data)
