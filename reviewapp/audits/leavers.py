"""When an auditor leaves the team, others can take the audits that they had not finished."""

from typing import Any

from django.dispatch import receiver

from reviewapp.accounts.models import User
from reviewapp.accounts.signals import left_team
from reviewapp.audits.models import Audit, AuditSettings


@receiver(left_team)
def _free_their_audits(user: User, **details: Any) -> None:
    """Their corrections stay for the next auditor, who has to hear all of it again."""
    theirs = Audit.objects.unfinished().filter(auditor=user)
    theirs.update(auditor=None, opened_at=None, played=[])
    AuditSettings.auditors.through.objects.filter(user=user).delete()
