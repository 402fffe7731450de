from typing import Any

from rest_framework import serializers

from detector.entailment.card import KINDS
from reviewapp.common.api import IdField
from reviewapp.learning.models import RUN_KINDS, Exclusion, Run, RunState
from reviewapp.learning.runs import MAX_SEED
from reviewapp.registry.models import Cause, ModelVersion
from reviewapp.registry.vocabulary import MAX_TERM_CHARACTERS

MAX_REASON_CHARACTERS = 1000
MOST_NEEDED = 10_000_000

_Plain = serializers.Serializer[Any]


def _name_of(source: str) -> serializers.CharField:
    return serializers.CharField(source=source, allow_null=True, read_only=True)


class ModelVersionSerializer(_Plain):
    id = serializers.IntegerField()
    name = serializers.CharField()
    kind = serializers.CharField()
    serving = serializers.SerializerMethodField()
    discarded = serializers.BooleanField(source="is_discarded", help_text="It can never serve.")
    run = serializers.IntegerField(source="run.pk", allow_null=True)
    card = serializers.DictField()
    created_at = serializers.DateTimeField()

    def get_serving(self, version: ModelVersion) -> bool:
        return bool(version == self.context["serving"])


class PromoteSerializer(_Plain):
    reason = serializers.CharField(default="", allow_blank=True, max_length=MAX_REASON_CHARACTERS)


class RollbackSerializer(_Plain):
    serving = IdField(default=None, help_text="Refuse unless this version is the one that serves.")


class PromotionSerializer(_Plain):
    version = _name_of("version.name")
    cause = serializers.ChoiceField(Cause.values)
    reason = serializers.CharField()
    author = _name_of("author.username")
    created_at = serializers.DateTimeField()


class QueuedSerializer(_Plain):
    queued = serializers.IntegerField()


class StartRunSerializer(_Plain):
    model = serializers.ChoiceField(RUN_KINDS, default=KINDS[0])
    seed = serializers.IntegerField(default=None, min_value=0, max_value=MAX_SEED)


class RunSerializer(_Plain):
    id = serializers.IntegerField()
    model = serializers.CharField(source="kind")
    state = serializers.CharField(help_text=f"One of {', '.join(RunState.values)}.")
    stage = serializers.CharField()
    progress = serializers.FloatField(source="job.progress")
    error = serializers.CharField(source="job.error")
    curves = serializers.DictField(help_text="By name, each as [round, loss] pairs.")
    seed = serializers.IntegerField()
    needed = serializers.DictField()
    started_by = _name_of("started_by.username")
    created_at = serializers.DateTimeField(source="job.created_at")
    finished_at = serializers.DateTimeField(source="job.finished_at", allow_null=True)
    version = _name_of("version.name")
    version_id = serializers.IntegerField(allow_null=True)
    passed = serializers.BooleanField()
    promoted = serializers.BooleanField()
    reason = serializers.CharField()
    champion = serializers.DictField(source="gate.champion", allow_null=True)
    challenger = serializers.DictField(source="gate.challenger", allow_null=True)
    gains = serializers.DictField(source="gate.gains", allow_null=True)
    checks = serializers.ListField(source="gate.checks", allow_null=True)
    amounts = serializers.DictField(source="gate.amounts", allow_null=True)


class RunInputSerializer(_Plain):
    conversation = serializers.IntegerField()
    split = serializers.CharField()
    sha256 = serializers.CharField(allow_null=True, help_text="Null for its unreviewed words.")


def describe_inputs(run: Run) -> list[dict[str, Any]]:
    return [dict(zip(RunInputSerializer().fields, row, strict=True)) for row in run.inputs]


class AmountsSerializer(_Plain):
    labels = serializers.IntegerField(required=False, min_value=1, max_value=MOST_NEEDED)
    errors = serializers.IntegerField(required=False, min_value=1, max_value=MOST_NEEDED)  # type: ignore[assignment]
    validation_minutes = serializers.FloatField(required=False, min_value=0, max_value=MOST_NEEDED)
    validation_recordings = serializers.IntegerField(
        required=False, min_value=2, max_value=MOST_NEEDED
    )


class RulesSerializer(_Plain):
    needs_approval = serializers.BooleanField(required=False)
    needed = AmountsSerializer(required=False)


class LabelCountsSerializer(_Plain):
    labels = serializers.IntegerField()
    errors = serializers.IntegerField()  # type: ignore[assignment]
    medical_errors = serializers.IntegerField()


class SplitCountsSerializer(LabelCountsSerializer):
    split = serializers.CharField()
    conversations = serializers.IntegerField()
    blind_minutes = serializers.FloatField(help_text="Audited or heard in full.")
    clip_minutes = serializers.FloatField(help_text="Whose whole text is known.")


class GatheredSerializer(_Plain):
    splits = SplitCountsSerializer(many=True)
    since_last_run = LabelCountsSerializer(help_text="In the training split.")
    uncounted = serializers.IntegerField(help_text="Conversations whose changes are not in yet.")
    training_shortfall = serializers.CharField(allow_null=True)
    validation_shortfall = serializers.CharField(allow_null=True)


class GapLabelSerializer(_Plain):
    position = serializers.IntegerField(help_text="Among the engine's words, from 0.")
    is_error = serializers.BooleanField()
    group = serializers.CharField(allow_null=True)
    origin = serializers.CharField()
    author = serializers.IntegerField(allow_null=True)
    by_lead = serializers.BooleanField()
    blind_chance = serializers.FloatField()


class WordLabelSerializer(GapLabelSerializer):
    text = serializers.CharField()


class SegmentLabelSerializer(_Plain):
    first_word = serializers.IntegerField()
    word_count = serializers.IntegerField()
    has_error = serializers.BooleanField()
    has_medical_error = serializers.BooleanField(allow_null=True)


class ConversationLabelsSerializer(_Plain):
    split = serializers.CharField()
    excluded = serializers.BooleanField()
    audio_expired_at = serializers.DateTimeField(allow_null=True)
    labels_expired_at = serializers.DateTimeField(allow_null=True)
    words = WordLabelSerializer(many=True)
    gaps = GapLabelSerializer(many=True)
    segments = SegmentLabelSerializer(many=True)


class ExclusionSerializer(serializers.Serializer[Exclusion]):
    id = serializers.IntegerField(read_only=True)
    client = serializers.CharField(max_length=200)
    conversations = serializers.ListField(
        source="conversation_ids", child=serializers.IntegerField(), read_only=True
    )
    author = _name_of("author.username")
    created_at = serializers.DateTimeField(read_only=True)


class ProposalSerializer(_Plain):
    text = serializers.CharField(max_length=MAX_TERM_CHARACTERS)
    times = serializers.IntegerField(read_only=True)
    conversations = serializers.IntegerField(read_only=True)
