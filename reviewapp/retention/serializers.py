from typing import Any

from rest_framework import serializers

from reviewapp.common.api import IdField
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
