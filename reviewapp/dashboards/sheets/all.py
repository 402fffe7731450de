"""The tables of each view."""

from collections.abc import Callable

from django.db import models

from reviewapp.dashboards.selection import Selection
from reviewapp.dashboards.sheets.backlog import backlog
from reviewapp.dashboards.sheets.engines import ENGINE_COUNTS, engines
from reviewapp.dashboards.sheets.model import MODEL_COUNTS, drift, model
from reviewapp.dashboards.sheets.overview import OVERVIEW_COUNTS, evidence, overview
from reviewapp.dashboards.sheets.predictions import predictions
from reviewapp.dashboards.sheets.team import scribes
from reviewapp.dashboards.sheets.terms import terms
from reviewapp.dashboards.sheets.trends import trends
from reviewapp.dashboards.sums import add_up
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
    by_engine = by_model = None
    if view == View.REPORT:  # three of its views can share one pass over the facts
        counts = (*OVERVIEW_COUNTS, *ENGINE_COUNTS, *MODEL_COUNTS)
        shared = add_up(selection, counts, "engine", "model")
        by_engine, by_model = shared.by(0), shared.by(1)
    parts: tuple[tuple[list[View], Callable[[], Sheet]], ...] = (
        ([View.OVERVIEW, View.ENGINES], lambda: {"evidence": evidence(selection)}),
        ([View.OVERVIEW], lambda: overview(selection, by_engine)),
        ([View.TRENDS], lambda: trends(selection)),
        ([View.TERMS], lambda: terms(selection, group, limit)),
        ([View.ENGINES], lambda: engines(selection, by_engine)),
        ([View.ENGINES], lambda: {"predictions": predictions(selection)}),
        ([View.MODEL], lambda: model(selection, by_model)),
        ([View.MODEL, View.OVERVIEW], lambda: {"drift": drift(selection)}),
        ([View.TEAM, View.OVERVIEW], lambda: {"backlog": backlog(selection)}),
        ([View.TEAM], lambda: scribes(selection)),
    )
    sheet: Sheet = {}
    for views, tables in parts:
        if view in (*views, View.REPORT):
            sheet |= tables()
    return sheet
