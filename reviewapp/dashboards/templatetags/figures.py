from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from detector.metrics.cases import OTHER
from detector.transcripts.times import clock
from reviewapp.dashboards.columns import EVERY_GROUP, GROUP_KEYS
from reviewapp.dashboards.tables import Figure, Row, Table

register = template.Library()
register.filter("clock", clock)

_NO_DATA = SafeString(
    '<span aria-hidden="true">\u2013</span><span class="visually-hidden">No data</span>'
)
_ROOM = 1.5  # for intervals, beside the longest bar; a wider one is cut off
_OFF_THE_SCALE = (GROUP_KEYS[OTHER], EVERY_GROUP)  # they would dwarf the other rows' bars


@register.simple_tag(takes_context=True)
def link(context: Any, route: str, **changes: Any) -> str:
    """The address of a route, with the page's filters."""
    return str(context["links"].to(reverse(route), **changes))


@register.simple_tag(takes_context=True)
def cases_of(context: Any, figure: Figure) -> str:
    return context["links"].to_cases(figure) or ""


@register.simple_tag(takes_context=True)
def value(context: Any, figure: Figure) -> SafeString:
    if figure.value is None:
        return format_html('<span class="muted">{}</span>', "Too few" if figure.n else _NO_DATA)
    text = "\u2248" * figure.is_estimate + "about " * figure.is_predicted + figure.text
    if url := cases_of(context, figure):
        return format_html('<a href="{}" class="value {}">{}</a>', url, figure.basis, text)
    return format_html('<span class="value {}">{}</span>', figure.basis, text)


@register.simple_tag(takes_context=True)
def cell(context: Any, figure: Figure, table: Table, row: Row, bars: str) -> SafeString:
    """No template, since a report has over a thousand. The columns in `bars` share one scale."""
    notes = (figure.interval_text, f"n\u00a0{figure.n or 0:,}")
    small = format_html("<small>{}</small>", " \u00b7 ".join(filter(None, notes)))
    shown = value(context, figure) + small if figure.n else value(context, figure)
    keys = bars.split()
    if figure.column.key not in keys or row.id in _OFF_THE_SCALE or figure.value is None:
        return format_html("<td>{}</td>", shown)
    peers = [one.figures[key] for one in table.rows if one.id not in _OFF_THE_SCALE for key in keys]
    return format_html('<td class="has-bar">{} {}</td>', _bar(figure, peers), shown)


def _bar(figure: Figure, peers: list[Figure]) -> SafeString:
    longest = max(peer.value or 0 for peer in peers)
    scale = min(max(peer.high or longest for peer in peers), _ROOM * longest) or 1
    width, low, high = (
        f"{min((end or 0) / scale, 1):.1%}" for end in (figure.value, figure.low, figure.high)
    )
    return format_html(
        '<svg class="bar {}" aria-hidden="true"><rect width="{}" height="100%" rx="2"/>{}</svg>',
        figure.basis,
        width,
        format_html('<line x1="{}" x2="{}" y1="50%" y2="50%"/>', low, high) if figure.high else "",
    )
