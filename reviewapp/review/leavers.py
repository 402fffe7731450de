"""What someone held goes back to the queue, with their edits, when they leave the team."""

from typing import Any

from django.dispatch import receiver

from reviewapp.accounts.models import User
from reviewapp.accounts.signals import left_team
from reviewapp.conversations.models.conversation import UNFINISHED, Conversation
from reviewapp.review.claims import let_go


@receiver(left_team)
def _free_their_work(user: User, **details: Any) -> None:
    unfinished = Conversation.objects.visible_to(user).filter(UNFINISHED)
    for pk in unfinished.filter(claimed_by=user).order_by("pk").values_list("pk", flat=True):
        let_go(pk, user)
    unfinished.filter(assigned_to=user).update(assigned_to=None)
