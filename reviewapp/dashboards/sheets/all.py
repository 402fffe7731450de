"""The tables of each view."""

from collections.abc import Callable

from django.db import models

from reviewapp.dashboards.selection import Selection
from reviewapp.dashboards.sheets.backlog import backlog
from reviewapp.dashboards.sheets.engines import engines
from reviewapp.dashboards.sheets.model import drift, model
from reviewapp.dashboards.sheets.overview import evidence, overview
from reviewapp.dashboards.sheets.predictions import predictions
from reviewapp.dashboards.sheets.team import scribes
from reviewapp.dashboards.sheets.terms import terms
from reviewapp.dashboards.sheets.trends import trends
from reviewapp.dashboards.tables import Sheet


class View(models.TextChoices):
    OVERVIEW = "overview"
    TRENDS = "trends"
    TERMS = "terms"
    ENGINES = "engines"
    MODEL = "model"
    TEAM = "team"
    REPORT = "report"  # all of the others


def sheet_of(view: str, selection: Selection, group: str, limit: int) -> Sheet:
    """`group` and `limit` are for the lists of terms."""
    parts: tuple[tuple[list[View], Callable[[], Sheet]], ...] = (
        ([View.OVERVIEW, View.ENGINES], lambda: {"evidence": evidence(selection)}),
        ([View.OVERVIEW], lambda: overview(selection)),
        ([View.TRENDS], lambda: trends(selection)),
        ([View.TERMS], lambda: terms(selection, group, limit)),
        ([View.ENGINES], lambda: engines(selection)),
        ([View.ENGINES], lambda: {"predictions": predictions(selection)}),
        ([View.MODEL], lambda: model(selection)),
        ([View.MODEL, View.OVERVIEW], lambda: {"drift": drift(selection)}),
        ([View.TEAM, View.OVERVIEW], lambda: {"backlog": backlog(selection)}),
        ([View.TEAM], lambda: scribes(selection)),
    )
    sheet: Sheet = {}
    for views, tables in parts:
        if view in (*views, View.REPORT):
            sheet |= tables()
    return sheet
