from typing import Any

from rest_framework import serializers

from reviewapp.accounts.models import Action, Via
from reviewapp.common.api import IdField
from reviewapp.common.pagination import MAX_PAGE_SIZE
from reviewapp.dashboards.queries import DatesQuery


class LogQuery(serializers.Serializer[Any]):
    person = IdField(required=False, help_text="The id of who did it, or to whom it was done.")
    action = serializers.ChoiceField(Action.choices, required=False)
    conversation = IdField(required=False)

    def get_fields(self) -> dict[str, serializers.Field[Any, Any, Any, Any]]:
        dates = DatesQuery().get_fields()
        dates["since"].help_text = "The first day, in the site's time zone."
        return super().get_fields() | dates

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return DatesQuery().validate(attrs)


class LogPageQuery(LogQuery):
    before = IdField(required=False, help_text="Only lines older than the one with this id.")
    page_size = serializers.IntegerField(default=50, min_value=1, max_value=MAX_PAGE_SIZE)


class LogLineSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    at = serializers.DateTimeField()
    action = serializers.ChoiceField(Action.choices)
    user_id = serializers.IntegerField(allow_null=True)
    user = serializers.CharField(allow_null=True)
    conversation = serializers.IntegerField(allow_null=True)
    subject_id = serializers.IntegerField(allow_null=True)
    subject = serializers.CharField(allow_null=True, help_text="The person who was acted on.")
    detail = serializers.CharField(allow_blank=True)
    via = serializers.ChoiceField(Via.values, allow_blank=True)
    address = serializers.CharField(allow_null=True)
    team_id = serializers.IntegerField(allow_null=True, help_text="Null on a line of the site.")


class LogPageSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    results = LogLineSerializer(many=True)


class ForwardingSerializer(serializers.Serializer[Any]):
    to = serializers.CharField(allow_null=True, help_text="Null where forwarding is off.")
    waiting = serializers.IntegerField(default=0, help_text="Lines still to send, at most.")
    sent_at = serializers.DateTimeField(allow_null=True)
    error = serializers.CharField(default="", allow_blank=True, help_text="Of the last try.")
