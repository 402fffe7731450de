"""What the model expects of each engine, before anyone has reviewed a word."""

from collections import Counter, defaultdict
from datetime import timedelta

from django.db.models import Count, F, Sum

from reviewapp.conversations.models.conversation import ConversationQuerySet
from reviewapp.dashboards.models import Detail, Label
from reviewapp.dashboards.selection import Selection, start_of
from reviewapp.dashboards.tables import Column, Figure, Row, Table

_CONVERSATIONS = Column("checked", "Conversations checked")
_RATE = Column("predicted_word_error_rate", "Predicted word error rate", "%", has_decimal=True)
_ENDS = ("accuracy", "accuracy_high", "accuracy_low")
_OF_A_RELEASE = {"scribe", "model", "reviewed", "evidence"}
_NOTE = "The filters on scribe, model, review and evidence do not apply here."


def predictions(selection: Selection) -> Table:
    """The model's misses on one engine may all lean one way, so intervals are averaged too."""
    sums = {f"{end}_sum": Sum(F(end) * F("accuracy_words")) for end in _ENDS}
    found = (
        _estimated(selection)
        .values("engine")
        .annotate(count=Count("pk"), words=Sum("accuracy_words"), **sums)
        .order_by("-count", "engine")
    )
    labels = Label.objects.filter(team_id=selection.team_id, detail=Detail.ENGINE)
    by_key = {label.key: label for label in labels}
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    summed = ("count", "words", *sums)
    for name, *values in found.values_list("engine", *summed):
        key = Label.key_of(name)
        by_key.setdefault(key, Label(name=name))
        totals[key].update(dict(zip(summed, values, strict=True)))
    rows = [_row(by_key[key], totals[key]) for key in sorted(totals)]
    note = _NOTE if _OF_A_RELEASE & selection.filters.keys() else ""
    return Table("Predicted by the model", "Engine", rows, note)


def _estimated(selection: Selection) -> ConversationQuerySet:
    rows = selection.conversations().filter(accuracy__isnull=False, rejection="")
    if since := selection.filters.get("since"):
        rows = rows.filter(created_at__gte=start_of(since))
    if until := selection.filters.get("until"):
        rows = rows.filter(created_at__lt=start_of(until + timedelta(days=1)))
    return rows


def _row(label: Label, sums: Counter[str]) -> Row:
    value, low, high = (1 - sums[f"{end}_sum"] / sums["words"] for end in _ENDS)
    figures = [
        Figure(_CONVERSATIONS, sums["count"]),
        Figure(_RATE, value, low, high, n=sums["words"], is_predicted=True),
    ]
    return Row(label.pk or "", label.title, {figure.column.key: figure for figure in figures})
