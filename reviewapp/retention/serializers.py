from typing import Any

from rest_framework import serializers

from reviewapp.accounts.models import Action, Via
from reviewapp.common.api import IdField
from reviewapp.common.pages import MAX_PAGE_SIZE
from reviewapp.dashboards.queries import DatesQuery
from reviewapp.retention.clocks import Delay
from reviewapp.retention.models import MAX_DAYS, MAX_REASON_CHARACTERS, Part

_OLDEST = "The ids of the oldest ten."


def _days(if_none: str, required: bool) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=1,
        max_value=MAX_DAYS,
        allow_null=required,
        required=required,
        help_text=f"Days from the last release or the rejection. With none, {if_none}.",
    )


class ClocksSerializer(serializers.Serializer[Any]):
    audio_days = _days("as long as the text", required=True)
    text_days = _days("for ever", required=True)
    labels_days = _days("as long as the text", required=True)


class ClocksQuery(serializers.Serializer[Any]):
    audio_days = _days("as long as the text", required=False)
    text_days = _days("for ever", required=False)
    labels_days = _days("as long as the text", required=False)


class KeptSerializer(serializers.Serializer[Any]):
    delay = serializers.ChoiceField(Delay.choices)
    count = serializers.IntegerField()
    conversations = serializers.ListField(child=IdField(), help_text=_OLDEST)


class OutlookSerializer(serializers.Serializer[Any]):
    part = serializers.ChoiceField(Part.values)
    days = serializers.IntegerField(allow_null=True, help_text="In effect. Null is for ever.")
    due = serializers.IntegerField(help_text="How many conversations lose it within the hour.")
    conversations = serializers.ListField(child=IdField(), help_text=_OLDEST)
    kept = KeptSerializer(many=True, help_text="Past their time, but not deleted.")


class RetentionSerializer(ClocksSerializer):
    outlook = OutlookSerializer(many=True)


class LegalHoldSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    conversation = IdField(
        source="conversation_id", allow_null=True, help_text="Null is the whole team."
    )
    reason = serializers.CharField(max_length=MAX_REASON_CHARACTERS)
    placed_by = serializers.CharField(read_only=True)
    placed_at = serializers.DateTimeField(read_only=True)


class TrainedModelSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()


class ReachSerializer(serializers.Serializer[Any]):
    is_deleted = serializers.BooleanField()
    legal_holds = LegalHoldSerializer(many=True, help_text="While there is one, DELETE gets 409.")
    sharing_audio = serializers.ListField(
        child=IdField(), help_text="The conversations for which the recording stays."
    )
    models = TrainedModelSerializer(many=True, help_text="Trained on it. They stay as they are.")
    out_of_reach = serializers.ListField(child=serializers.CharField())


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
