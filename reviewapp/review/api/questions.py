from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_access_once
from reviewapp.accounts.models import Action
from reviewapp.common.api import validated
from reviewapp.common.errors import ErrorSerializer
from reviewapp.conversations.access import find_conversation, visible_conversations
from reviewapp.review import questions
from reviewapp.review.api.writing import find_segment
from reviewapp.review.models import Addressee, Question


class AnswerSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=2000)


class AskingSerializer(AnswerSerializer):
    to = serializers.ChoiceField(Addressee.values)


class QuestionSerializer(AskingSerializer):
    id = serializers.IntegerField()
    segment = serializers.IntegerField(source="segment.successor.pk")
    author = serializers.CharField()
    asked_at = serializers.DateTimeField()
    answer = serializers.SerializerMethodField()
    answered_by = serializers.CharField(allow_null=True)
    answered_at = serializers.DateTimeField(allow_null=True)

    def get_answer(self, question: Question) -> str | None:
        return question.answer or None


class QuestionListSerializer(serializers.Serializer[Any]):
    results = QuestionSerializer(many=True)


@extend_schema(responses=QuestionListSerializer)
@api_view(["GET"])
def listing(request: Request, pk: int) -> Response:
    """A conversation's questions, oldest first."""
    asked = find_conversation(request, pk).questions
    log_access_once(request, Action.READ, pk)
    rows = asked.select_related("segment", "author", "answered_by")
    return Response(QuestionListSerializer({"results": rows}).data)


@extend_schema(request=AskingSerializer, responses={201: QuestionSerializer})
@api_view(["POST"])
def ask(request: Request, pk: int) -> Response:
    """Ask a QA lead or the clinician about this segment."""
    segment, user = find_segment(request, pk), signed_in_user(request)
    question = questions.ask(segment, user, **validated(AskingSerializer, request.data))
    log_access_once(request, Action.EDIT, segment.conversation_id)
    return Response(QuestionSerializer(question).data, status=201)


@extend_schema(request=AnswerSerializer, responses={200: QuestionSerializer, 409: ErrorSerializer})
@api_view(["PUT"])
def answer(request: Request, pk: int) -> Response:
    """Answer as a QA lead, or write down what the clinician said."""
    question = get_object_or_404(Question, pk=pk, conversation__in=visible_conversations(request))
    questions.answer(question, signed_in_user(request), **validated(AnswerSerializer, request.data))
    log_access_once(request, Action.EDIT, question.conversation_id)
    return Response(QuestionSerializer(question).data)
