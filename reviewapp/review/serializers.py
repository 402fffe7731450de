"""The API's JSON: what it accepts, and what it says of a conversation."""

import math
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from detector.audio.decoding import MAX_AUDIO_HOURS
from detector.checking.result import WarningCode
from reviewapp.common.api import IdField
from reviewapp.conversations.listening import Span
from reviewapp.conversations.models.conversation import (
    ACCURACY_FIELDS,
    DETAIL_FIELDS,
    Conversation,
    Rejection,
    Status,
)
from reviewapp.conversations.models.text import MAX_SEGMENT_CHARACTERS, Origin
from reviewapp.conversations.models.verdict import Decision

MAX_EDITS = 5000
RULINGS = (Decision.KEEP.value, Decision.CANT_TELL.value)


class RangesField(serializers.ListField):
    """[start, end] pairs in seconds outside, and in milliseconds inside."""

    def __init__(self, **options: Any) -> None:
        pair = serializers.ListField(child=serializers.FloatField(), min_length=2, max_length=2)
        super().__init__(child=pair, max_length=1000, **options)

    def to_internal_value(self, data: Any) -> list[Span]:
        ranges = super().to_internal_value(data)
        if not all(0 <= start <= end <= MAX_AUDIO_HOURS * 3600 + 1 for start, end in ranges):
            raise serializers.ValidationError("A range is [start, end] in seconds, start first.")
        return [(math.floor(start * 1000), math.ceil(end * 1000)) for start, end in ranges]

    def to_representation(self, data: list[Span]) -> list[list[float]]:
        return [[start / 1000, end / 1000] for start, end in data]


class WriteSerializer(serializers.Serializer[Any]):
    played = RangesField(required=False, help_text="Recorded first, as by `played/`.")


class _TextWrite(WriteSerializer):
    client_id = serializers.UUIDField(required=False)


class _Retyping(_TextWrite):
    origin = serializers.ChoiceField(
        [Origin.TYPED.value, Origin.SUGGESTION.value, Origin.STYLE.value], required=False
    )


class _Spoken(serializers.Serializer[Any]):
    version = serializers.IntegerField()
    speaker = serializers.CharField(
        required=False, allow_blank=True, allow_null=True, max_length=100
    )

    def validate_speaker(self, speaker: str | None) -> str:
        return " ".join((speaker or "").split())


class _Wording(_Spoken):
    text = serializers.CharField(
        required=False, allow_blank=True, max_length=MAX_SEGMENT_CHARACTERS
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "text" not in attrs and "speaker" not in attrs:
            raise serializers.ValidationError({"text": "Give a text, a speaker or both."})
        return attrs


class EditSerializer(_Retyping, _Wording):
    pass


class SegmentEditSerializer(_Wording):
    segment = IdField()


class EditsSerializer(_Retyping):
    edits = serializers.ListField(child=SegmentEditSerializer(), min_length=1, max_length=MAX_EDITS)

    def validate_edits(self, edits: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if len({edit["segment"] for edit in edits}) < len(edits):
            raise serializers.ValidationError("Name each segment once.")
        return edits


class SplitSerializer(_TextWrite, _Spoken):
    at = serializers.IntegerField(min_value=0)


class MergeSerializer(_TextWrite):
    version = serializers.IntegerField()
    next = IdField()
    next_version = serializers.IntegerField()


class RestoreSerializer(_TextWrite):
    revision = IdField(allow_null=True)
    segment = IdField(required=False, allow_null=True)


class VerdictSerializer(WriteSerializer):
    word_ids = serializers.ListField(
        child=IdField(allow_null=True), min_length=1, max_length=MAX_SEGMENT_CHARACTERS
    )
    is_gap = serializers.BooleanField(default=False)
    decision = serializers.ChoiceField(RULINGS, allow_null=True)

    def validate_decision(self, decision: str | None) -> Decision | None:
        return Decision(decision) if decision else None


class ConfirmationSerializer(WriteSerializer):
    version = serializers.IntegerField()
    confirmed = serializers.BooleanField()


class RejectionSerializer(WriteSerializer):
    reason = serializers.ChoiceField(Rejection.choices)
    note = serializers.CharField(default="", allow_blank=True, max_length=2000)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["reason"] == Rejection.OTHER and not attrs["note"]:
            raise serializers.ValidationError({"note": "Say what is wrong."})
        return attrs


class PlayedSerializer(serializers.Serializer[Any]):
    ranges = RangesField()


class ProgressQuery(serializers.Serializer[Any]):
    id = serializers.ListField(child=IdField(), max_length=100)


class ChangesQuery(serializers.Serializer[Any]):
    since = serializers.IntegerField(min_value=0, max_value=2**31 - 1)


class OpenFlagsSerializer(serializers.Serializer[Any]):
    critical = serializers.IntegerField(source="open_critical")
    major = serializers.IntegerField(source="open_major")
    minor = serializers.IntegerField(source="open_minor")


class WarningSerializer(serializers.Serializer[Any]):
    code = serializers.ChoiceField([code.value for code in WarningCode])
    message = serializers.CharField()


class AccuracySerializer(serializers.Serializer[Any]):
    """The model's estimate of one less the word error rate of the transcript as it arrived."""

    value = serializers.FloatField(help_text="From 0 to 1.")
    low = serializers.FloatField(help_text="The 95% interval.")
    high = serializers.FloatField()
    words = serializers.IntegerField(help_text="How many seem to have been said.")


FIELDS_OF_PROGRESS = (
    *("review_state", "rejection", "release_number", "checked_at", "audio_expired_at"),
    *("awaits_draft", "heard_ms", "warnings", "cant_tell", "open_questions"),
    *("open_critical", "open_major", "open_minor", *ACCURACY_FIELDS),
    *("check_job__state", "check_job__error", "check_job__progress"),
    *("recording__duration_ms", "recording__playback_key"),
    *("recording__prepare_job__state", "recording__prepare_job__error"),
)


class ProgressSerializer(serializers.ModelSerializer[Conversation]):
    """The part of a conversation that changes by itself. Reading it is not logged."""

    status = serializers.ChoiceField(Status.choices)
    status_label = serializers.CharField(source="status.label")
    error = serializers.CharField(allow_null=True)
    progress = serializers.FloatField()
    audio_ready = serializers.BooleanField()
    duration = serializers.SerializerMethodField()
    heard_percent = serializers.IntegerField()
    open_flags = OpenFlagsSerializer(source="*")
    warnings = WarningSerializer(many=True, allow_null=True)
    estimated_accuracy = AccuracySerializer(allow_null=True)

    class Meta:
        model = Conversation
        fields: tuple[str, ...] = (
            "id",
            "status",
            "status_label",
            "error",
            "progress",
            "checked_at",
            "audio_ready",
            "audio_expired_at",
            "awaits_draft",
            "duration",
            "heard_percent",
            "open_flags",
            "cant_tell",
            "open_questions",
            "warnings",
            "estimated_accuracy",
            "release_number",
        )

    @extend_schema_field(serializers.FloatField(allow_null=True))
    def get_duration(self, conversation: Conversation) -> float | None:
        duration_ms = conversation.recording.duration_ms
        return None if duration_ms is None else duration_ms / 1000


class ConversationSerializer(ProgressSerializer):
    """A conversation, without its text."""

    claimed_by = serializers.CharField(source="holder", allow_null=True)
    assigned_to = serializers.CharField(allow_null=True)
    rejection = serializers.SerializerMethodField()

    class Meta(ProgressSerializer.Meta):
        fields = (
            *ProgressSerializer.Meta.fields,
            *DETAIL_FIELDS,
            "created_at",
            "changed_at",
            "finished_at",
            "claimed_by",
            "assigned_to",
            "rejection",
        )

    def get_rejection(self, conversation: Conversation) -> str | None:
        return conversation.rejection or None
