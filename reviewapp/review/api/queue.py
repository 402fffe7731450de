from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.common.api import IdField, validated
from reviewapp.review import queue
from reviewapp.review.serializers import ConversationSerializer


class _Ordered(serializers.Serializer[Any]):
    order = serializers.ChoiceField(queue.Order.values, default=queue.Order.DUE.value)


class QueueQuerySerializer(_Ordered):
    view = serializers.ChoiceField(queue.View.values, default=queue.View.OPEN.value)
    search = serializers.CharField(default="", allow_blank=True, max_length=queue.MAX_PHRASE)
    page = serializers.IntegerField(default=1, min_value=1)


class QueueSerializer(serializers.Serializer[Any]):
    counts = serializers.DictField(child=serializers.IntegerField())
    pages = serializers.IntegerField()
    results = ConversationSerializer(many=True)


class LeavingSerializer(_Ordered):
    after = IdField(default=None, allow_null=True)
    held = serializers.BooleanField(default=False, help_text="For QA leads: a held conversation.")


class NextSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(allow_null=True)
    url = serializers.CharField(allow_null=True)


class AssignmentSerializer(serializers.Serializer[Any]):
    ids = serializers.ListField(child=IdField(), max_length=1000)
    to = serializers.CharField(allow_null=True, help_text="A user name, or null for nobody.")


class AssignedSerializer(serializers.Serializer[Any]):
    assigned = serializers.IntegerField()


@extend_schema(request=QueueQuerySerializer, responses=QueueSerializer)
@api_view(["POST"])
def search(request: Request) -> Response:
    """A page of the queue. This is a POST so that no search phrase is ever in a URL."""
    fields = validated(QueueQuerySerializer, request.data)
    page, counts = queue.page_of(signed_in_user(request), **fields)
    log_access(request, Action.LIST)
    found = {"counts": counts, "pages": page.paginator.num_pages, "results": page}
    return Response(QueueSerializer(found).data)


@extend_schema(request=LeavingSerializer, responses=NextSerializer)
@api_view(["POST"])
def take_next(request: Request) -> Response:
    """Claim the next conversation that is ready for you, giving up the one named in `after`."""
    fields = validated(LeavingSerializer, request.data)
    pk = queue.claim_next(signed_in_user(request), fields["order"], fields["after"], fields["held"])
    return Response({"id": pk, "url": pk and reverse("workspace", args=[pk])})


@extend_schema(request=AssignmentSerializer, responses=AssignedSerializer)
@api_view(["POST"])
def assign(request: Request) -> Response:
    """For QA leads: give unfinished conversations to a member of the team, or to nobody."""
    fields = validated(AssignmentSerializer, request.data)
    return Response({"assigned": queue.assign(signed_in_user(request), **fields)})
