"""The cases behind a figure, a page at a time. Counts say which casebooks to open."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db.models import Count, Expression, F, QuerySet, Sum, Value

from reviewapp.dashboards.cases import CONTEXT_WORDS, Case, Mark
from reviewapp.dashboards.columns import EVERY_GROUP, FACTS, GROUP_NAMES, in_bin, in_group
from reviewapp.dashboards.models import Fact, Term, TermCount
from reviewapp.dashboards.selection import Selection, weighs_something
from reviewapp.dashboards.shows import SHOWS, Show

PAGE_SIZE = 25

_OWN_FIELDS = ("conversation", "engine", "scribe", "audit", "released_at", "audio_ms", "heard_ms")


@dataclass(frozen=True, slots=True)
class Asked:
    show: str
    group: str = EVERY_GROUP
    term: Term | None = None
    bin: int | None = None
    at: int | None = None  # the fact that the page starts in,
    skip: int = 0  # and how many of its cases were on earlier pages

    @property
    def kind(self) -> Show:
        return SHOWS[self.show]

    def takes(self, case: Case) -> bool:
        group = self.term.group if self.term else self.group
        return (
            case.has(self.kind.has)
            and not case.marks & self.kind.lacks
            and group in (EVERY_GROUP, case.group)
            and (self.term is None or self.term.text == case.term)
            and self.bin in (None, case.bin)
        )


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A case among its neighbouring words."""

    before: str
    written: str
    after: str
    said: str | None
    start_ms: int
    end_ms: int
    group: str
    severity: str
    is_flagged: bool
    is_left: bool  # it was still there in the released text that an audit heard


@dataclass(frozen=True, slots=True)
class Item:
    fact: Fact
    excerpt: Excerpt | None  # without one, the item is the whole conversation or audit


@dataclass(frozen=True, slots=True)
class Found:
    count: int
    items: list[Item]
    next: dict[str, int] | None  # where the next page starts


def find_cases(selection: Selection, asked: Asked) -> Found:
    holders = _holders(selection, asked)
    total = holders.aggregate(total=Sum("held", default=0))["total"]
    rest = holders if asked.at is None else holders.filter(holder__lte=asked.at)
    places = list(islice(_places(rest, asked), PAGE_SIZE + 1))
    shown = {pk for pk, _ in places[:PAGE_SIZE]}
    related = ["conversation", "engine", "scribe", "audit", *["casebook"] * bool(asked.kind.has)]
    facts = selection.facts().select_related(*related).only(*related, *_OWN_FIELDS).in_bulk(shown)
    excerpts = {pk: _excerpts(fact, asked) for pk, fact in facts.items()}
    items = [
        Item(facts[pk], excerpt)
        for pk, at in places[:PAGE_SIZE]
        for excerpt in excerpts.get(pk, [])[at : at + 1]  # none if it was deleted this moment
    ]
    following = ({"at": pk, "skip": at} for pk, at in places[PAGE_SIZE:])
    return Found(total, items, next(following, None))


def _holders(selection: Selection, asked: Asked) -> QuerySet[Any, Any]:
    """Rows with `holder`, the id of a fact, and `held`, how many of the cases it has."""
    source = asked.kind.source
    rows: QuerySet[Any, Any]
    if asked.term is None:
        rows = selection.facts(source).annotate(holder=F("pk"), held=_count(asked))
        if asked.kind.has:  # retention deletes the cases and keeps the counts
            rows = rows.filter(casebook__isnull=False)
    elif source is None:
        rows = selection.mishearings().filter(term=asked.term)
        rows = rows.values(holder=F("fact")).annotate(held=Count("*"))
    else:
        selected = selection.condition("fact__") & weighs_something("fact__")
        held = F("term_misses" if asked.kind.lacks else "mentions")
        rows = TermCount.objects.filter(selected, stratum__in=selection.strata(source))
        rows = rows.filter(term=asked.term).annotate(holder=F("fact"), held=held)
    return rows.filter(held__gt=0)


def _count(asked: Asked) -> F | Expression:
    if asked.kind.count == FACTS:
        return Value(1)
    first, *others = (
        F(in_group(name, asked.group) if asked.bin is None else in_bin(name, asked.bin))
        for name in asked.kind.columns
    )
    if not others:
        return first
    return first - others[0] if "-" in asked.kind.count else first + others[0]


def _places(holders: QuerySet[Any, Any], asked: Asked) -> Iterator[tuple[int, int]]:
    """Each case as its fact and its number there, the last written fact first."""
    for pk, held in holders.order_by("-holder").values_list("holder", "held")[: PAGE_SIZE + 2]:
        for number in range(asked.skip if pk == asked.at else 0, held):
            yield pk, number


def _excerpts(fact: Fact, asked: Asked) -> list[Excerpt] | list[None]:
    if not asked.kind.has:
        return [None]
    cases = (Case(*fields) for fields in fact.casebook.cases)
    return [_excerpt(case, fact.casebook.texts[case.text]) for case in cases if asked.takes(case)]


def _excerpt(case: Case, words: list[str]) -> Excerpt:
    return Excerpt(
        before=" ".join(words[max(case.first - CONTEXT_WORDS, 0) : case.first]),
        written=" ".join(words[case.first : case.stop]),
        after=" ".join(words[case.stop : case.stop + CONTEXT_WORDS]),
        said=case.said,
        start_ms=case.start_ms,
        end_ms=case.end_ms,
        group=GROUP_NAMES[case.group],
        severity=case.severity,
        is_flagged=case.has(Mark.FLAGGED),
        is_left=case.has(Mark.LEFT) or case.has(Mark.ERROR | Mark.IN_BOTH),
    )
