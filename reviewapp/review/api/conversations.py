"""A conversation as a whole: its state, and the start and end of its review."""

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_access, log_access_once
from reviewapp.accounts.models import Action
from reviewapp.common.api import validated
from reviewapp.common.errors import ErrorSerializer
from reviewapp.conversations.access import (
    find_briefly,
    find_conversation,
    find_kept,
    visible_conversations,
)
from reviewapp.conversations.listening import heard_spans, played_spans
from reviewapp.review import claims, schema
from reviewapp.review.api.writing import read_write
from reviewapp.review.deleting import delete_and_log
from reviewapp.review.intake import take_in_demo
from reviewapp.review.results import FIELDS_OF_CHANGES, changes_since, current_result, history_of
from reviewapp.review.serializers import (
    FIELDS_OF_PROGRESS,
    ChangesQuery,
    ConversationSerializer,
    PlayedSerializer,
    ProgressQuery,
    ProgressSerializer,
    RejectionSerializer,
    WriteSerializer,
)

_PROGRESS = ProgressSerializer()  # one for all polls, since building its fields is slow
_CONVERSATION_OR_CONFLICT = {200: ConversationSerializer, 409: ErrorSerializer}


class OneConversation(APIView):
    @extend_schema(responses=ConversationSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A conversation's details and status."""
        response = _conversation(request, pk)
        log_access_once(request, Action.READ, pk)
        return response

    @extend_schema(responses={204: None, 409: ErrorSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        """For admins: delete it, and its recording unless another conversation shares that."""
        delete_and_log(request, find_kept(request, pk).pk)
        return Response(status=204)


@extend_schema(parameters=[ProgressQuery], responses=schema.ProgressListSerializer)
@api_view(["GET"])
def progress(request: Request) -> Response:
    """The status of some conversations, for polling."""
    ids = validated(ProgressQuery, request.query_params)["id"]
    conversations = visible_conversations(request).filter(pk__in=ids)
    return Response({"results": ProgressSerializer(conversations, many=True).data})


@extend_schema(responses=schema.ResultSerializer)
@api_view(["GET"])
def result(request: Request, pk: int) -> Response:
    """The current text with its scores and flags. Scores are null until the first check."""
    conversation = find_conversation(request, pk)
    log_access(request, Action.READ, pk)
    return Response(current_result(conversation))


@extend_schema(parameters=[ChangesQuery], responses=schema.NewsSerializer)
@api_view(["GET"])
def changes(request: Request, pk: int) -> Response:
    """What is new since the `cursor` of the result, or of the last answer from here."""
    conversation = find_briefly(request, pk, *FIELDS_OF_CHANGES, *FIELDS_OF_PROGRESS)
    news = changes_since(conversation, validated(ChangesQuery, request.query_params)["since"])
    if news["segments"]:
        log_access_once(request, Action.READ, pk)
    state = _PROGRESS.to_representation(conversation)
    return Response(news | {"cursor": conversation.stamp, "conversation": state})


@extend_schema(responses=schema.HistorySerializer)
@api_view(["GET"])
def history(request: Request, pk: int) -> Response:
    """Who changed what, newest first, and where the text now differs from the original."""
    conversation = find_conversation(request, pk)
    log_access_once(request, Action.READ, pk)
    return Response(history_of(conversation))


class Claim(APIView):
    @extend_schema(request=None, responses=_CONVERSATION_OR_CONFLICT)
    def post(self, request: Request, pk: int) -> Response:
        """Hold the conversation, so that nobody else edits it and no check recuts it."""
        claims.claim(find_conversation(request, pk).pk, signed_in_user(request))
        log_access_once(request, Action.READ, pk)
        return _conversation(request, pk)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Give up your claim, if you have one."""
        claims.let_go(find_conversation(request, pk).pk, signed_in_user(request))
        return Response(status=204)


@extend_schema(request=WriteSerializer, responses=_CONVERSATION_OR_CONFLICT)
@api_view(["POST"])
def finish(request: Request, pk: int) -> Response:
    """End the review. What is left open is recorded."""
    read_write(request, WriteSerializer, find_conversation(request, pk).pk)
    claims.finish_review(pk, signed_in_user(request))
    log_access(request, Action.EDIT, pk)
    return _conversation(request, pk)


@extend_schema(request=RejectionSerializer, responses=_CONVERSATION_OR_CONFLICT)
@api_view(["POST"])
def reject(request: Request, pk: int) -> Response:
    """End the review because the job cannot be done."""
    fields = read_write(request, RejectionSerializer, find_conversation(request, pk).pk)
    claims.reject(pk, signed_in_user(request), **fields)
    log_access(request, Action.EDIT, pk)
    return _conversation(request, pk)


@extend_schema(request=None, responses=_CONVERSATION_OR_CONFLICT)
@api_view(["POST"])
def reopen(request: Request, pk: int) -> Response:
    """Take a finished or rejected conversation back into review, held by you."""
    claims.reopen(find_conversation(request, pk).pk, signed_in_user(request))
    log_access(request, Action.EDIT, pk)
    return _conversation(request, pk)


@extend_schema(request=None, responses=_CONVERSATION_OR_CONFLICT)
@api_view(["POST"])
def retry(request: Request, pk: int) -> Response:
    """Queue a failed check again."""
    claims.retry_check(find_conversation(request, pk))
    log_access_once(request, Action.READ, pk)
    return _conversation(request, pk)


class Played(APIView):
    @extend_schema(responses=schema.ListeningSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """What anyone has heard, and what you have played, as [start, end] pairs in seconds."""
        conversation = find_conversation(request, pk)
        own = played_spans(conversation, signed_in_user(request))
        listening = {"heard": heard_spans(conversation), "played": own}
        return Response(schema.ListeningSerializer(listening).data)

    @extend_schema(request=PlayedSerializer, responses=schema.HeardSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Record what a person has played, as [start, end] pairs in seconds."""
        find_briefly(request, pk)
        spans_ms = validated(PlayedSerializer, request.data)["ranges"]
        conversation = claims.note_played(pk, signed_in_user(request), spans_ms)
        return Response({"heard_percent": conversation.heard_percent})


@extend_schema(request=None, responses={201: ConversationSerializer})
@api_view(["POST"])
def demo(request: Request) -> Response:
    """Add the demo consultation, which has synthetic voices and some errors to find."""
    pk = take_in_demo(signed_in_user(request)).pk
    log_access(request, Action.UPLOAD, pk)
    return _conversation(request, pk, status=201)


def _conversation(request: Request, pk: int, status: int = 200) -> Response:
    return Response(ConversationSerializer(find_conversation(request, pk)).data, status=status)
