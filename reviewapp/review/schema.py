"""Describes, for the OpenAPI schema, answers that are built by hand because they are large."""

from typing import Any

from rest_framework import serializers

from detector.lexicon.groups import Group, Severity
from detector.lexicon.landmarks import LandmarkKind
from reviewapp.common.errors import ErrorSerializer
from reviewapp.review.points import PointKind
from reviewapp.review.serializers import (
    RULINGS,
    AccuracySerializer,
    ProgressSerializer,
    RangesField,
    WarningSerializer,
)


class _Scored(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    text = serializers.CharField(allow_blank=True)
    start = serializers.FloatField(allow_null=True)
    end = serializers.FloatField(allow_null=True)
    p_error = serializers.FloatField(allow_null=True)
    p_medical_error = serializers.FloatField(allow_null=True)


class WordSerializer(_Scored):
    p_gap_before = serializers.FloatField(allow_null=True)
    edited = serializers.BooleanField()


class PlaceSerializer(serializers.Serializer[Any]):
    first_word = serializers.IntegerField()
    word_count = serializers.IntegerField()
    verdict = serializers.ChoiceField(RULINGS, allow_null=True)


class _Marked(PlaceSerializer):
    group = serializers.ChoiceField([group.value for group in Group], allow_null=True)


class FlagSerializer(_Marked):
    id = serializers.IntegerField()
    start = serializers.FloatField(allow_null=True)
    end = serializers.FloatField(allow_null=True)
    severity = serializers.ChoiceField([severity.value for severity in Severity])
    reason = serializers.CharField()
    suggestions = serializers.ListField(child=serializers.CharField(allow_blank=True))
    look_alike = serializers.BooleanField()
    rechecked = serializers.BooleanField()


class MentionSerializer(_Marked):
    kind = serializers.ChoiceField([kind.value for kind in LandmarkKind])
    text = serializers.CharField()


class PointSerializer(_Marked):
    start = serializers.FloatField(allow_null=True)
    end = serializers.FloatField(allow_null=True)
    kind = serializers.ChoiceField(PointKind.values)
    severity = serializers.ChoiceField([severity.value for severity in Severity], allow_null=True)
    flag = serializers.IntegerField(allow_null=True)
    original = serializers.CharField(allow_null=True, allow_blank=True)


class SegmentSerializer(_Scored):
    version = serializers.IntegerField()
    stamp = serializers.IntegerField()
    rechecking = serializers.BooleanField()
    confirmed = serializers.BooleanField()
    speaker = serializers.CharField(allow_null=True)
    predicted_error_rate = serializers.FloatField(allow_null=True)
    words = WordSerializer(many=True)
    flags = FlagSerializer(many=True)
    terms = MentionSerializer(many=True)
    doubts = PlaceSerializer(many=True)
    points = PointSerializer(many=True, help_text="For a QA lead to rule on, while it is held.")


class ResultSerializer(serializers.Serializer[Any]):
    duration = serializers.FloatField(allow_null=True)
    warnings = WarningSerializer(many=True)
    estimated_accuracy = AccuracySerializer(allow_null=True)
    cursor = serializers.IntegerField()
    segments = SegmentSerializer(many=True)


class ChangesSerializer(serializers.Serializer[Any]):
    segments = SegmentSerializer(many=True)
    order = serializers.ListField(child=serializers.IntegerField(), allow_null=True)


class NewsSerializer(ChangesSerializer):
    cursor = serializers.IntegerField()
    conversation = ProgressSerializer()


class SegmentConflictSerializer(ErrorSerializer):
    segment = SegmentSerializer()


class ChangesConflictSerializer(ErrorSerializer, ChangesSerializer):
    pass


class PassageSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    speaker = serializers.CharField(allow_null=True)
    text = serializers.CharField(allow_blank=True)


class RevisionSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    author = serializers.CharField(allow_null=True)
    at = serializers.DateTimeField()
    origin = serializers.CharField()
    before = PassageSerializer(many=True)
    after = PassageSerializer(many=True)


class DifferenceSerializer(serializers.Serializer[Any]):
    original = PassageSerializer(many=True)
    current = PassageSerializer(many=True)


class HistorySerializer(serializers.Serializer[Any]):
    revisions = RevisionSerializer(many=True)
    comparison = DifferenceSerializer(many=True)


class ProgressListSerializer(serializers.Serializer[Any]):
    results = ProgressSerializer(many=True)


class ListeningSerializer(serializers.Serializer[Any]):
    heard = RangesField()
    played = RangesField()


class HeardSerializer(serializers.Serializer[Any]):
    heard_percent = serializers.IntegerField()
