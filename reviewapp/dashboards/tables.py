"""Figures in tables: the one shape from which pages, the report, CSV and the API are made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from detector.metrics.estimates import Estimate

_WIDE_INTERVAL = 5


@dataclass(frozen=True, slots=True)
class Column:
    key: str
    title: str
    unit: str = ""  # "%" for a value that is a share, "s" for one in seconds
    has_decimal: bool = False
    opens: str = ""  # the kind of case behind it: see shows.py


@dataclass(frozen=True, slots=True)
class Figure:
    """Its value is None where there is nothing, or too little, to compute it from."""

    column: Column
    value: float | None
    low: float | None = None
    high: float | None = None
    count: int | None = None  # the cases that were seen,
    n: int | None = None  # and among how many
    is_estimate: bool = False  # audits stand in for audio that nobody heard
    place: Mapping[str, Any] = field(default_factory=dict)  # the filters that lead to its cases
    is_predicted: bool = False  # by the model: nobody measured it

    @classmethod
    def of(
        cls, column: Column, estimate: Estimate | None, is_estimate: bool = False, least_n: int = 0
    ) -> "Figure":
        if estimate is None:
            return cls(column, None, count=0, n=0)
        if estimate.n < least_n:
            return cls(column, None, count=estimate.count, n=estimate.n)
        value, low, high = estimate.value, estimate.low, estimate.high
        return cls(column, value, low, high, estimate.count, estimate.n, is_estimate)

    @property
    def estimate(self) -> Estimate | None:
        if self.value is None or self.low is None or self.high is None:
            return None
        return Estimate(self.value, self.low, self.high, self.count or 0, self.n or 0)

    @property
    def text(self) -> str:
        unit = "%" * (self.column.unit == "%")
        return "" if self.value is None else self._written(self.value) + unit

    @property
    def interval_text(self) -> str:
        return "\u2013".join(self._written(end) for end in (self.low, self.high) if end is not None)

    def _written(self, value: float) -> str:
        """With a decimal where that is known, or where a rare event would round away."""
        if self.column.unit == "s":
            return _duration(value)
        scale = 100 if self.column.unit == "%" else 1
        value, width = scale * value, scale * ((self.high or 0) - (self.low or 0))
        if isinstance(self.value, int) or round(value, 1) in (0, 100):
            return f"{value:,.0f}"
        is_precise = self.column.has_decimal and width < _WIDE_INTERVAL
        return f"{value:,.{int(is_precise or value < 10 or 99 < value < 100)}f}"

    @property
    def basis(self) -> str | None:
        if self.value is None:
            return None
        if self.is_predicted:
            return "predicted"
        return "estimated" if self.is_estimate else "observed"


class HeardAs(NamedTuple):
    text: str  # empty where the term was left out
    times: int


@dataclass(frozen=True, slots=True)
class Row:
    id: int | str
    name: str
    figures: dict[str, Figure]
    note: str = ""
    heard_as: Sequence[HeardAs] = ()  # of a term


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    heading: str  # of the rows' names
    rows: Sequence[Row]
    note: str = ""  # where it counts less than was asked for

    @property
    def columns(self) -> list[Column]:
        return [figure.column for row in self.rows[:1] for figure in row.figures.values()]


Sheet = dict[str, Table]


def _duration(seconds: float) -> str:
    minutes = seconds / 60
    if minutes < 120:
        return f"{minutes:.0f} min"
    return f"{minutes / 60:.1f} h" if minutes < 48 * 60 else f"{minutes / (24 * 60):.1f} days"
