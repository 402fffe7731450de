"""The list of conversations and its filters. Those that name a person travel in a POST."""

from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Q
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.common.api import validated_query, validated_strictly
from reviewapp.common.pagination import PageQuery
from reviewapp.conversations.access import visible_conversations
from reviewapp.conversations.models.conversation import Conversation, Status
from reviewapp.conversations.statuses import CONDITION_OF_STATUS, changed_since
from reviewapp.review.api.uploads import Uploading
from reviewapp.review.serializers import ConversationSerializer


def _exactly(**options: Any) -> serializers.CharField:
    return serializers.CharField(required=False, max_length=255, **options)


class FilterSerializer(serializers.Serializer[Any]):
    """A field's source is its lookup."""

    status = serializers.ListField(
        child=serializers.ChoiceField(Status.values),
        required=False,
        min_length=1,
        help_text="Any of these.",
    )
    engine = _exactly(source="engine__iexact")
    specialty = _exactly(source="specialty__iexact")
    external_id = _exactly(help_text="If yours are record numbers, use `conversations/search/`.")
    released = serializers.BooleanField(required=False, help_text="Whether it has ever been.")
    changed_since = serializers.DateTimeField(required=False)
    created_since = serializers.DateTimeField(required=False, source="created_at__gte")
    created_before = serializers.DateTimeField(required=False, source="created_at__lt")
    finished_since = serializers.DateTimeField(required=False, source="finished_at__gte")
    finished_before = serializers.DateTimeField(required=False, source="finished_at__lt")
    due_since = serializers.DateTimeField(required=False, source="due_at__gte")
    due_before = serializers.DateTimeField(required=False, source="due_at__lt")


class ListQuery(FilterSerializer, PageQuery):
    pass


class ConversationSearchSerializer(FilterSerializer):
    external_id = _exactly()
    patient = _exactly()
    encounter = _exactly()
    clinician = _exactly()
    client = _exactly()
    assigned_to = _exactly(source="assigned_to__username")


class _Listing(GenericAPIView[Conversation]):
    serializer_class = ConversationSerializer

    def page_of(self, filters: dict[str, Any]) -> Response:
        conditions = [_condition(name, value) for name, value in filters.items()]
        page = self.paginate_queryset(visible_conversations(self.request).filter(*conditions))
        log_access(self.request, Action.LIST)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class Conversations(Uploading, _Listing):
    @extend_schema(parameters=[ListQuery], responses=ConversationSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your team's conversations, newest first."""
        filters = validated_query(ListQuery, request)
        del filters["page"], filters["page_size"]
        return self.page_of(filters)


class ConversationSearch(_Listing):
    @extend_schema(
        request=ConversationSearchSerializer, responses=ConversationSerializer(many=True)
    )
    def post(self, request: Request) -> Response:
        """The same list, by details that must stay out of URLs. Each must match exactly."""
        validated_query(PageQuery, request)
        return self.page_of(validated_strictly(ConversationSearchSerializer, request.data))


def _condition(name: str, value: Any) -> Q:
    match name:
        case "status":
            return reduce(or_, (CONDITION_OF_STATUS[status] for status in set(value)))
        case "released":
            return Q(release_number__gt=0) if value else Q(release_number=0)
        case "changed_since":
            return changed_since(value)
    return Q(**{name: value})
