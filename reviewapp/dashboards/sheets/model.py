"""Whether the detector is any good: its versions, its calibration and its drift."""

from datetime import timedelta
from itertools import chain

from django.db.models import BooleanField, ExpressionWrapper, Q
from django.utils import timezone
from django.utils.dateformat import format as format_date

from detector.metrics.drift import EARLIER_DAYS, LEAST_CONVERSATIONS, RECENT_DAYS, find_drift
from reviewapp.dashboards import measures
from reviewapp.dashboards.columns import BINS, in_bin
from reviewapp.dashboards.measures import Measure, counts_for, figures, share
from reviewapp.dashboards.selection import Selection, Source, start_of
from reviewapp.dashboards.sums import Breakdown, add_up
from reviewapp.dashboards.tables import Figure, Row, Sheet, Table
from reviewapp.registry.models import ModelVersion

_OF_A_VERSION = (
    measures.CONVERSATIONS,
    measures.FLAG_RATE,
    *measures.DETECTOR,
    measures.CRITICAL_RECALL,
    measures.CLASSIFICATION_ERROR,
    measures.WRONG_SEGMENTS,
)
_DRIFTING = (measures.FLAG_RATE, measures.FLAGS_UPHELD)
_OF_A_PERIOD = (measures.CONVERSATIONS, *_DRIFTING)


def _of_bin(number: int) -> tuple[Measure, Measure]:
    words, expected, wrong = (in_bin(name, number) for name in ("words", "expected", "wrong"))
    return (
        share("expected", "Expected wrong", Source.KNOWN, expected, words, ""),
        share("wrong", "Found wrong", Source.KNOWN, wrong, words, "wrong_words"),
    )


_BY_BIN = [_of_bin(number) for number in BINS]
MODEL_COUNTS = tuple(counts_for(chain(_OF_A_VERSION, *_BY_BIN)))


def model(selection: Selection, found: Breakdown | None = None) -> Sheet:
    found = found or add_up(selection, MODEL_COUNTS, "model")
    versions = [
        Row(pk, name, figures(_OF_A_VERSION, found.of(pk), model=pk))
        for pk, name in ModelVersion.objects.filter(pk__in=found.keys)
        .order_by("-pk")
        .values_list("pk", "name")
    ]
    sums, step = found.whole(), 100 // len(BINS)
    calibration = []
    for at, pair in enumerate(_BY_BIN):
        row = figures(pair, sums, bin=at)
        mean = row["expected"]  # of the model's chances, so it has no interval and no cases
        row["expected"] = Figure(mean.column, mean.value, is_predicted=True)
        calibration.append(Row(at, f"{at * step} to {(at + 1) * step}%", row))
    return {
        "versions": Table("Versions compared", "Model", versions),
        "calibration": Table("Calibration", "Chance of error given", calibration),
    }


def drift(selection: Selection) -> Table:
    """The last days of the selection against those before. The recent row's note is the warning."""
    until = min(selection.filters.get("until", timezone.localdate()), timezone.localdate())
    cut = until - timedelta(days=RECENT_DAYS - 1)
    since = cut - timedelta(days=EARLIER_DAYS)
    is_recent = ExpressionWrapper(Q(released_at__gte=start_of(cut)), BooleanField())
    both = selection.narrowed(since=since, until=until)
    found = add_up(both, counts_for(_OF_A_PERIOD), is_recent)
    spans = {"earlier": (since, cut - timedelta(days=1)), "recent": (cut, until)}
    earlier, recent = (
        figures(_OF_A_PERIOD, found.of(key == "recent"), since=first, until=last)
        for key, (first, last) in spans.items()
    )
    warnings = []
    if all((row["conversations"].value or 0) >= LEAST_CONVERSATIONS for row in (earlier, recent)):
        for column in (measure.column for measure in _DRIFTING):
            then, now = earlier[column.key], recent[column.key]
            if change := find_drift(then.estimate, now.estimate):
                verb = "rose" if change.has_risen else "fell"
                warnings.append(f"{column.title} {verb} from {then.text} to {now.text}.")
    names = [" to ".join(format_date(day, "j M Y") for day in span) for span in spans.values()]
    rows = [Row("earlier", names[0], earlier), Row("recent", names[1], recent, " ".join(warnings))]
    return Table("Drift", "Released", rows)
