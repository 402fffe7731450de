"""Adds up facts by cluster in the database, which is all that the estimators need."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from django.db.models import Count, Expression, F, QuerySet, Sum, Value
from numpy.typing import NDArray

from detector.metrics.estimates import CLUSTERS, Tally
from reviewapp.dashboards.columns import FACTS
from reviewapp.dashboards.models import AUDITS, REVIEWS
from reviewapp.dashboards.selection import Selection, Source

FEW_CLUSTERS = 32  # for many rows at once, so that the database's answer stays short

_LEADING = ("stratum", "cluster", "weight")

Rows = NDArray[np.float64]


class Sums:
    """Some counts of some facts. Each row has the `_LEADING` values and then those counts."""

    def __init__(self, selection: Selection, names: Sequence[str], rows: Rows) -> None:
        self._columns = dict(zip([*_LEADING, *names], rows.T, strict=True))
        strata = self._columns["stratum"]
        self._is_audit = strata >= min(AUDITS)
        self._within = {
            source: (strata[:, None] == selection.strata(source)).any(axis=1) for source in Source
        }
        self._tallies: dict[tuple[Source, tuple[str, ...]], Tally] = {}

    def tally(self, source: Source, names: Sequence[str]) -> Tally:
        """Of the sum of these counts."""
        if (key := (source, tuple(names))) not in self._tallies:
            counts = self._within[source] * sum(self._columns[name] for name in names)
            self._tallies[key] = Tally.of(counts, self._columns["cluster"], self._columns["weight"])
        return self._tallies[key]

    def has(self, source: Source) -> bool:
        return bool(self._within[source].any())

    def rests_on_audits(self, source: Source) -> bool:
        return bool((self._within[source] & self._is_audit).any())


@dataclass(frozen=True, slots=True)
class Breakdown:
    """Sums for each value of something, such as the engine or the week."""

    selection: Selection
    names: Sequence[str]
    rows: Mapping[Any, Rows]

    @property
    def keys(self) -> list[Any]:
        return list(self.rows)

    def of(self, *keys: Any) -> Sums:
        parts = [self.rows[key] for key in keys if key in self.rows]
        rows = np.concatenate([_as_rows([], self.names), *parts])
        return Sums(self.selection, self.names, rows)

    def whole(self) -> Sums:
        return self.of(*self.rows)

    def by(self, place: int) -> "Breakdown":
        """Of sums for each pair of values, those for each first or each second one."""
        parts = defaultdict(list)
        for key, rows in self.rows.items():
            parts[key[place]].append(rows)
        return replace(self, rows={key: np.concatenate(rows) for key, rows in parts.items()})


def add_up(
    selection: Selection,
    wanted: Iterable[tuple[Source, str]],
    *by: str | Expression,
    clusters: int = CLUSTERS,
    rows: QuerySet[Any] | None = None,
) -> Breakdown:
    """At most three queries. `rows` point at a fact, and hold the counts in its place."""
    sources = defaultdict[str, set[int]](set)
    for source, name in wanted:
        sources[name].update(selection.strata(source))
    names, strata = list(sources), set[int]().union(*sources.values())
    prefix = "" if rows is None else "fact__"
    cluster = F(f"{prefix}cluster")
    keys = {f"key{at}": F(one) if isinstance(one, str) else one for at, one in enumerate(by)}
    keyed = (selection.facts() if rows is None else rows).annotate(
        **keys, part=cluster if clusters == CLUSTERS else cluster % clusters
    )

    def reviews(stratum: int) -> QuerySet[Any, Any]:
        """Most releases are partly heard, and few counts are read from those."""
        totals = {
            f"total_{name}": _total(name) if stratum in sources[name] else Value(0)
            for name in names
        }
        # Said of the facts too, so that a join reads only those.
        within = keyed.filter(**{"stratum": stratum, f"{prefix}stratum": stratum})
        grouped = within.values(*keys, "stratum", "part")
        found: QuerySet[Any, Any] = grouped.annotate(**totals)
        return found.values_list(*keys, "stratum", "part", Value(1), *totals)

    weight = f"{prefix}audit__weight"
    audits = keyed.filter(stratum__in=strata.intersection(AUDITS), **{f"{weight}__gt": 0})
    audits = audits.filter(**{f"{prefix}audit__isnull": False})  # so the index skips the releases
    counts = (Value(1) if name == FACTS else name for name in names)
    by_key = defaultdict[Any, list[float]](list)
    queries = [reviews(stratum) for stratum in REVIEWS if stratum in strata]
    for query in (*queries, audits.values_list(*keys, "stratum", "part", weight, *counts)):
        for row in query:
            by_key[row[0] if len(by) == 1 else row[: len(by)]].extend(row[len(by) :])
    return Breakdown(selection, names, {key: _as_rows(by_key[key], names) for key in by_key})


def _as_rows(numbers: Sequence[float], names: Sequence[str]) -> Rows:
    return np.fromiter(numbers, float, len(numbers)).reshape(-1, len(_LEADING) + len(names))


def _total(name: str) -> Expression:
    return Count("*") if name == FACTS else Sum(name)
