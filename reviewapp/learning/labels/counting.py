"""How much a team has gathered, and whether that is enough."""

from typing import Any

from django.db.models import Count, Max, QuerySet, Sum

from detector.entailment.card import ADAPTED
from detector.training.needs import (
    Amounts,
    speech_shortfall,
    training_shortfall,
    validation_shortfall,
)
from reviewapp.conversations.models.recording import Split
from reviewapp.learning.labels.keeping import current_sets, outdated, update_labels
from reviewapp.learning.models import LabelSet, Rules, Run

_MINUTE_MS = 60_000
_COUNTS = ("labels", "errors", "medical_errors")
_BETWEEN_COUNTS = 10  # conversations
_MOST_FOR_TRAINING = 2000  # conversations; a run holds all of their words in memory


def in_split(sets: QuerySet[LabelSet], split: Split) -> QuerySet[LabelSet]:
    return sets.filter(conversation__recording__split=split)


def for_training(sets: QuerySet[LabelSet]) -> QuerySet[LabelSet]:
    newest = in_split(sets, Split.TRAIN).order_by("-conversation_id")[:_MOST_FOR_TRAINING]
    return LabelSet.objects.filter(pk__in=newest.values("pk"))


def for_the_gate(sets: QuerySet[LabelSet]) -> QuerySet[LabelSet]:
    return in_split(sets, Split.VALIDATION).filter(blind_ms__gt=0)


def gathered(sets: QuerySet[LabelSet]) -> Amounts:
    training = _totals(for_training(sets))
    return Amounts(training["labels"], training["errors"], *_heard(for_the_gate(sets)))


def shortfall(kind: str, sets: QuerySet[LabelSet], needed: Amounts) -> str | None:
    """What these labels lack for a run of this kind."""
    lack = None
    if kind == ADAPTED:
        known = for_training(sets).filter(clip_ms__gt=0)
        lack = speech_shortfall(*_heard(known, "clip_ms"))
    return lack or training_shortfall(gathered(sets), needed)


def lack_of_labels(team_id: int, kind: str, needed: Amounts) -> str | None:
    """Works out only as many conversations' labels as it takes to know."""

    def lack() -> str | None:
        sets = current_sets(team_id).exclude(conversation__in=outdated(team_id))
        return shortfall(kind, sets, needed)

    if lack():
        waiting = outdated(team_id).filter(recording__split=Split.TRAIN)
        for count, _ in enumerate(update_labels(waiting), 1):
            if count % _BETWEEN_COUNTS == 0 and not lack():
                return None
    return lack()


def describe_labels(team_id: int) -> dict[str, Any]:
    sets, needed = current_sets(team_id), Rules.of(team_id).needed
    amounts, uncounted = gathered(sets), outdated(team_id).count()
    return {
        "splits": [{"split": split.value} | _totals(in_split(sets, split)) for split in Split],
        "since_last_run": _since_last_run(team_id, for_training(sets)),
        "uncounted": uncounted,
        "training_shortfall": None if uncounted else training_shortfall(amounts, needed),
        "validation_shortfall": None if uncounted else validation_shortfall(amounts, needed),
    }


def _since_last_run(team_id: int, sets: QuerySet[LabelSet]) -> dict[str, int]:
    """What conversations have gained, less what they had when that run learnt from them."""
    last = Run.objects.filter(team_id=team_id).exclude(version=None).only("pk").first()
    new = sets.exclude(runs=last) if last else sets
    old = LabelSet.objects.filter(runs=last, conversation__in=new.values("conversation"))
    now, then = _totals(new), _totals(old if last else old.none())
    return {name: max(0, now[name] - then[name]) for name in _COUNTS}


def _heard(sets: QuerySet[LabelSet], column: str = "blind_ms") -> tuple[float, int]:
    """Minutes and recordings. One that has several transcripts counts once, by its best heard."""
    each = sets.values("conversation__recording").annotate(most=Max(column))
    found = each.aggregate(ms=Sum("most", default=0), recordings=Count("most"))
    return found["ms"] / _MINUTE_MS, found["recordings"]


def _totals(sets: QuerySet[LabelSet]) -> dict[str, Any]:
    sums = {f"all_{name}": Sum(name, default=0) for name in (*_COUNTS, "clip_ms")}
    found = sets.aggregate(conversations=Count("pk"), **sums)
    return {
        "conversations": found["conversations"],
        **{name: found[f"all_{name}"] for name in _COUNTS},
        "blind_minutes": round(_heard(sets)[0], 1),
        "clip_minutes": round(found["all_clip_ms"] / _MINUTE_MS, 1),
    }
