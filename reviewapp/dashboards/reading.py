"""Figures and cases for a request, with the access log's line for any patient text among them."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import connection, transaction
from django.http import HttpRequest

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_access, log_each
from reviewapp.accounts.models import Action
from reviewapp.dashboards.drilling import Asked, Found, find_cases
from reviewapp.dashboards.selection import Selection
from reviewapp.dashboards.sheets.all import sheet_of
from reviewapp.dashboards.sheets.backlog import Backlog, soonest_due
from reviewapp.dashboards.tables import Sheet
from reviewapp.review.feedback import feedback_for
from reviewapp.review.models import Hold

_LATEST_FEEDBACK = 20
_FEW_WAITING, _MOST_WAITING = 5, 100


def read_sheet(request: HttpRequest, selection: Selection, query: Mapping[str, Any]) -> Sheet:
    with _preferring_indexes():
        sheet = sheet_of(query["view"], selection, query["group"], query["limit"])
    if "frequent" in sheet:  # what terms were heard as
        log_access(request, Action.LIST)
    return sheet


def read_backlog(request: HttpRequest, selection: Selection, part: str | None) -> dict[str, Any]:
    """A few of the conversations, or many of the part that was asked for."""
    log_access(request, Action.LIST)
    shown = Backlog(part or Backlog.WAITING)
    rows = soonest_due(selection, shown)[: _MOST_WAITING if part else _FEW_WAITING]
    return {"part": shown.value, "rows": list(rows)}


def read_feedback(request: HttpRequest) -> list[Hold]:
    holds = list(feedback_for(signed_in_user(request))[:_LATEST_FEEDBACK])
    log_each(request, Action.READ, {hold.conversation_id for hold in holds})
    return holds


def read_cases(request: HttpRequest, selection: Selection, asked: Asked) -> Found:
    found = find_cases(selection, asked)
    log_each(request, Action.READ, {item.fact.conversation_id for item in found.items})
    return found


@contextmanager
def _preferring_indexes() -> Iterator[None]:
    """PostgreSQL prices an index as if on a spinning disk, and would read the wide rows instead."""
    with ExitStack() as stack:
        if connection.vendor == "postgresql":
            stack.enter_context(transaction.atomic(savepoint=False))
            stack.enter_context(connection.cursor()).execute("SET LOCAL random_page_cost = 1.1")
        yield
