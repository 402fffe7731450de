"""The API's answers."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from reviewapp.dashboards.tables import Figure, Row
from reviewapp.review.qa_serializers import HoldSerializer


class FigureSerializer(serializers.Serializer[Figure]):
    value = serializers.FloatField(
        allow_null=True, help_text="Null without enough data. A share runs from 0 to 1."
    )
    low = serializers.FloatField(allow_null=True, help_text="The 95% interval.")
    high = serializers.FloatField(allow_null=True)
    count = serializers.IntegerField(allow_null=True, help_text="The cases that were seen.")
    n = serializers.IntegerField(allow_null=True, help_text="Among how many.")
    basis = serializers.ChoiceField(
        ["observed", "estimated", "predicted"],
        allow_null=True,
        help_text="Estimated: weighted from audits. Predicted: by the model, and not measured.",
    )
    cases = serializers.SerializerMethodField(help_text="The address of the cases behind it.")

    def get_cases(self, figure: Figure) -> str | None:
        address: str | None = self.context["links"].to_cases(figure)
        return address


class HeardAsSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(help_text="Empty where the term was left out.")
    times = serializers.IntegerField()


class DashboardRowSerializer(serializers.Serializer[Row]):
    id = serializers.CharField(
        help_text="For an engine, model, scribe or term, its filter's value."
    )
    name = serializers.CharField()
    note = serializers.CharField(help_text="A term's group, or a warning of drift.")
    figures = serializers.DictField(child=FigureSerializer())
    heard_as = HeardAsSerializer(many=True)


class DashboardTableSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    note = serializers.CharField(help_text="Where it counts less than was asked for.")
    rows = DashboardRowSerializer(many=True)


class SheetSerializer(serializers.Serializer[Any]):
    tables = serializers.DictField(child=DashboardTableSerializer())


class MyWorkSerializer(SheetSerializer):
    feedback = HoldSerializer(many=True, help_text="The latest from QA leads, whatever the dates.")


class ScoresSerializer(serializers.Serializer[Any]):
    precision = serializers.FloatField(allow_null=True)
    recall = serializers.FloatField(allow_null=True)
    f1 = serializers.FloatField(allow_null=True)


class GroupFiguresSerializer(serializers.Serializer[Row]):
    group = serializers.CharField(source="name")
    mentions = serializers.SerializerMethodField(help_text="Heard in full or audited.")
    errors = serializers.SerializerMethodField(help_text="Likewise.")  # type: ignore[assignment]
    engine = serializers.SerializerMethodField()
    detector = serializers.SerializerMethodField()
    figures = serializers.DictField(child=FigureSerializer())

    def get_mentions(self, row: Row) -> int:
        return int(row.figures["mentions"].value or 0)

    def get_errors(self, row: Row) -> int:
        return int(row.figures["errors"].value or 0)

    @extend_schema_field(ScoresSerializer)
    def get_engine(self, row: Row) -> dict[str, float | None]:
        return _scores(row, "engine")

    @extend_schema_field(ScoresSerializer)
    def get_detector(self, row: Row) -> dict[str, float | None]:
        return _scores(row, "detector")


def _scores(row: Row, whose: str) -> dict[str, float | None]:
    return {name: row.figures[f"{whose}_{name}"].value for name in ("precision", "recall", "f1")}


class GroupsSerializer(serializers.Serializer[Any]):
    groups = GroupFiguresSerializer(many=True, help_text="The five semantic groups.")
    other = GroupFiguresSerializer(help_text="Errors and flags that involve no medical term.")
    all = GroupFiguresSerializer()
    headline = serializers.DictField(child=FigureSerializer())


class ExcerptSerializer(serializers.Serializer[Any]):
    before = serializers.CharField()
    written = serializers.CharField()
    after = serializers.CharField()
    said = serializers.CharField(allow_null=True, help_text="Null where `written` is right.")
    start_ms = serializers.IntegerField()
    end_ms = serializers.IntegerField()
    group = serializers.CharField()
    severity = serializers.CharField()
    is_flagged = serializers.BooleanField()
    is_left = serializers.BooleanField(help_text="An audit found it in the released text.")


class CaseSerializer(serializers.Serializer[Any]):
    conversation = serializers.IntegerField(source="fact.conversation_id")
    audit = serializers.IntegerField(source="fact.audit_id", allow_null=True)
    released_at = serializers.DateTimeField(source="fact.released_at")
    excerpt = ExcerptSerializer(allow_null=True, help_text="Null in a list of conversations.")


class CasesSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    next = serializers.CharField(allow_null=True)
    results = CaseSerializer(many=True)


class FilterChoiceSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()


class FilterChoicesSerializer(serializers.Serializer[Any]):
    filters = serializers.DictField(child=FilterChoiceSerializer(many=True))
