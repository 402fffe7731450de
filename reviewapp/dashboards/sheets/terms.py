"""The terms that an engine misses, and what it writes in their place."""

from collections import defaultdict
from datetime import date

from django.db.models import Count, Exists, Min, OuterRef, QuerySet
from django.utils import timezone
from django.utils.dateformat import format as format_date

from reviewapp.dashboards.columns import EVERY_GROUP, GROUP_NAMES
from reviewapp.dashboards.measures import MENTIONS, counts_for, figures, share
from reviewapp.dashboards.models import REVIEWS, Mishearing, Term, TermCount
from reviewapp.dashboards.selection import Evidence, Selection, Source
from reviewapp.dashboards.sums import FEW_CLUSTERS, Breakdown, add_up
from reviewapp.dashboards.tables import Column, Figure, HeardAs, Row, Sheet, Table

RARE_BELOW = 10  # conversations
USUAL_LIMIT, MORE_TERMS, MOST_TERMS = 12, 50, 200
MOST_CONVERSATIONS = 5_000  # heard in full: a frequent term has a row for nearly each

_WORDINGS = 4
_SHORTENED = "Mentions and the share missed are of the work released from {} on."
_MISHEARD = Column("misheard", "Times misheard", opens="mishearings")
_MEASURES = (
    MENTIONS,
    share("miss_rate", "Share missed", Source.KNOWN, "term_misses", "mentions", "missed_terms"),
)


def terms(selection: Selection, group: str = EVERY_GROUP, limit: int = USUAL_LIMIT) -> Sheet:
    mishearings = selection.mishearings()
    known = Term.objects.filter(team_id=selection.team_id)
    if group != EVERY_GROUP:
        known = known.filter(group=group)
        mishearings = mishearings.filter(term__in=known)
    times = dict(mishearings.values_list("term").annotate(times=Count("*")))
    conversations = TermCount.objects.filter(term=OuterRef("pk"), stratum__in=REVIEWS)
    is_common = Exists(conversations[RARE_BELOW - 1 :])
    rare_ids = set(known.filter(~is_common).values_list("pk", flat=True))
    ranked = sorted(times, key=lambda pk: (-times[pk], pk))
    frequent, rare = ranked[:limit], [pk for pk in ranked[limit:] if pk in rare_ids][:limit]
    by_id = known.in_bulk(frequent + rare)
    heard_as = _heard_as(selection.mishearings().filter(term__in=by_id))

    def rows(ids: list[int], **dates: date) -> list[Row]:
        found = _mentions(selection.narrowed(**dates), ids, is_cut=bool(dates))
        return [
            Row(
                term.pk,
                term.text,
                {"misheard": Figure(_MISHEARD, times[term.pk], place={"term": term.pk})}
                | figures(_MEASURES, found.of(term.pk), term=term.pk, **dates),
                note=GROUP_NAMES[term.group],
                heard_as=heard_as[term.pk][:_WORDINGS],
            )
            for term in filter(None, map(by_id.get, ids))
        ]

    dates = _latest_dates(selection)
    note = _SHORTENED.format(format_date(dates["since"], "j M Y")) if dates else ""
    return {
        "frequent": Table("Most often misheard", "Term", rows(frequent, **dates), note),
        "rare": Table("Rare terms misheard", "Term", rows(rare)),
    }


def _mentions(selection: Selection, ids: list[int], is_cut: bool) -> Breakdown:
    counts = TermCount.objects.filter(selection.condition("fact__"), term__in=ids)
    if is_cut:
        # Ids grow with time, so this lets the index skip the rows of earlier facts.
        # Without the count, PostgreSQL would look for the least id by walking from the first.
        known = selection.facts().filter(stratum__in=selection.strata(Source.KNOWN))
        first = known.aggregate(first=Min("pk", default=0), n=Count("*"))["first"]
        counts = counts.filter(fact__gte=first)
    return add_up(selection, counts_for(_MEASURES), "term", clusters=FEW_CLUSTERS, rows=counts)


def _latest_dates(selection: Selection) -> dict[str, date]:
    """A filter that keeps about MOST_CONVERSATIONS heard in full, where the selection has more."""
    if selection.filters.get("evidence") == Evidence.AUDITS:
        return {}
    times = selection.facts(Source.FULL_REVIEWS).values_list("released_at", flat=True)
    cut = times.order_by("-released_at")[MOST_CONVERSATIONS:].first()
    return {"since": timezone.localdate(cut)} if cut else {}


def _heard_as(mishearings: QuerySet[Mishearing]) -> defaultdict[int, list[HeardAs]]:
    wordings = defaultdict(list)
    found = mishearings.values_list("term", "heard_as").annotate(times=Count("*"))
    for term, text, times in sorted(found, key=lambda row: (-row[2], row[1])):
        wordings[term].append(HeardAs(text, times))
    return wordings
