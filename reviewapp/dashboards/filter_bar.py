"""The filters as a page shows them: the choices, and a removable chip for each that is set."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import timezone
from django.utils.dateformat import format as format_date

from reviewapp.dashboards.choices import Choices
from reviewapp.dashboards.links import Links
from reviewapp.dashboards.selection import Evidence, Reviewed, monday_of

Options = Sequence[tuple[int | str, str]]

_PERIOD_WEEKS = (4, 12)


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    options: Options
    chosen: int | str | None


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    url: str
    is_current: bool = False


@dataclass(frozen=True, slots=True)
class FilterBar:
    here: Links  # with all of this page's parameters
    path: str
    choices: Choices

    @property
    def fields(self) -> list[Field]:
        """A filter with one choice would narrow nothing."""
        offered: dict[str, Options] = {**self.choices}
        if offered:
            offered |= {"reviewed": Reviewed.choices, "evidence": Evidence.choices}
        return [
            Field(name, options, self.here.filters.get(name))
            for name, options in offered.items()
            if len(options) > 1 or name in self.here.filters
        ]

    @property
    def periods(self) -> list[Link]:
        """Whole weeks, so that a trend does not begin with a stub."""
        monday = monday_of(timezone.localdate())
        spans: dict[str, tuple[date | None, date | None]] = {
            "Last week": (monday - timedelta(weeks=1), monday - timedelta(days=1)),
            **{f"{n} weeks": (monday - timedelta(weeks=n - 1), None) for n in _PERIOD_WEEKS},
            "All time": (None, None),
        }
        dates = self.here.filters.get("since"), self.here.filters.get("until")
        return [
            Link(text, self.here.to(self.path, since=since, until=until), dates == (since, until))
            for text, (since, until) in spans.items()
        ]

    @property
    def chips(self) -> list[Link]:
        texts = {
            name: f"{word} {format_date(day, 'j M Y')}"
            for name, word in (("since", "From"), ("until", "To"))
            if (day := self.here.filters.get(name))
        }
        for field in self.fields:
            if field.chosen is not None:
                name = dict(field.options).get(field.chosen, "none of this team\u2019s")
                texts[field.name] = f"{field.name.capitalize()}: {name}"
        return [Link(text, self.here.to(self.path, **{key: None})) for key, text in texts.items()]
