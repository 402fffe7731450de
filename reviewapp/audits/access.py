"""Finding an audit for a request, and logging that its text was read."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_access_once
from reviewapp.accounts.models import Action
from reviewapp.audits.models import Audit, Draw


def find_audit(request: HttpRequest, pk: int) -> Audit:
    audits = Audit.objects.of_team(signed_in_user(request))
    return get_object_or_404(audits.select_related("conversation__recording"), pk=pk)


def find_own(request: HttpRequest, pk: int, action: Action = Action.READ) -> Audit:
    """One that this user is auditing, or has audited."""
    audit = find_audit(request, pk)
    if not audit.is_open_to(signed_in_user(request)):
        raise PermissionDenied("This audit is not yours.")
    log_access_once(request, action, audit.conversation_id)
    return audit


def find_result(request: HttpRequest, pk: int) -> Audit:
    audit = find_audit(request, pk)
    if not Audit.objects.readable_by(signed_in_user(request)).filter(pk=pk).exists():
        raise PermissionDenied("A finished audit is for QA leads and the scribe whose work it was.")
    log_access_once(request, Action.READ, audit.conversation_id)
    return audit


def find_draw(request: HttpRequest, pk: int) -> Draw:
    return get_object_or_404(Draw, pk=pk, team_id=signed_in_user(request).team_id)
