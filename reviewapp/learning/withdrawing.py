"""Takes a conversation out of all that learning has made of it, short of trained weights."""

import shutil
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_delete, pre_delete
from django.dispatch import receiver

from reviewapp.audits.signals import audit_changed
from reviewapp.common.files import remove_on_commit
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.jobs.queueing import interrupt
from reviewapp.learning.models import CachedFeatures, LabelSet, Run, TypedTerm
from reviewapp.registry.versions import lock_models
from reviewapp.review.signals import rejected


def work_folder(run: Run) -> Path:
    return _work_folders() / run.work_name.hex


def withdraw(team_id: int, conversations: QuerySet[Conversation]) -> None:
    """A run that is learning from any of them begins again, without them."""
    lock_models(team_id)  # so that the run does not end meanwhile
    for run in Run.objects.active().filter(team_id=team_id):
        if {pk for pk, *_ in run.inputs}.isdisjoint(conversations.values_list("pk", flat=True)):
            continue
        interrupt(run.job)
        run.label_sets.clear()
        run.change(work_name=uuid4(), champion=None, inputs=[], stage="", curves={})
        transaction.on_commit(remove_stale_work)
    for derived in (CachedFeatures, TypedTerm):
        derived.objects.filter(conversation__in=conversations).delete()
    # Where the text has expired, labels cannot be worked out again. They stay, out of use.
    label_sets = LabelSet.objects.filter(
        conversation__in=conversations.filter(text_expired_at=None)
    )
    label_sets.filter(runs=None).delete()
    label_sets.update(is_current=False)


def remove_stale_work() -> None:
    """Each training worker repeats this, since the folders are on its own machine."""
    folders = list(_work_folders().glob("*"))  # first, so that a new run's is not among them
    if folders:
        in_use = {work_folder(run) for run in Run.objects.active().only("work_name")}
        for folder in set(folders) - in_use:
            shutil.rmtree(folder, ignore_errors=True)


@receiver(pre_delete, sender=Conversation)
def _follow_deletion(instance: Conversation, **details: Any) -> None:
    withdraw(instance.team_id, Conversation.objects.filter(pk=instance.pk))


@receiver(rejected)
def _follow_rejection(conversation: Conversation, **details: Any) -> None:
    withdraw(conversation.team_id, Conversation.objects.filter(pk=conversation.pk))


@receiver(audit_changed)
def _follow_audit(conversation: Conversation, **details: Any) -> None:
    conversation.change()  # this moves `changed_at`, so its labels are worked out again


@receiver(post_delete, sender=CachedFeatures)
def _remove_file(instance: CachedFeatures, **details: Any) -> None:
    remove_on_commit([instance.key])


def _work_folders() -> Path:
    return Path(settings.EARMARK_HOME, "runs")
