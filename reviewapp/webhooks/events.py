"""What is announced. Signals come inside their event's transaction, so no event is lost.

A message holds no detail that an uploader gave: even an external id may be a record number.
"""

from typing import Any

from django.conf import settings
from django.dispatch import receiver
from django.urls import reverse

from reviewapp.checks.signals import check_stored
from reviewapp.conversations.models.conversation import Conversation, Status
from reviewapp.jobs.models import Job, JobKind
from reviewapp.jobs.signals import failing
from reviewapp.review.models import Release
from reviewapp.review.signals import rejected, released, withdrawn
from reviewapp.webhooks.deliveries import queue_delivery
from reviewapp.webhooks.models import Event, Webhook

_PATH_TO_JOB: dict[str, str] = {
    JobKind.CHECK: "check_job",
    JobKind.PREPARE: "recording__prepare_job",
}


@receiver(check_stored)
def _announce_check(conversation: Conversation, is_first: bool, **details: Any) -> None:
    _announce(Event.CHECKED, conversation, is_first=is_first)


@receiver(failing)
def _announce_failure(job: Job, **details: Any) -> None:
    """Only if the status becomes `failed`, so once when both of a conversation's jobs fail."""
    if path := _PATH_TO_JOB.get(job.kind):
        for conversation in Conversation.objects.select_for_update(of=("self",)).filter(
            **{path: job}
        ):
            if conversation.status in (Status.QUEUED, Status.CHECKING):
                _announce(Event.FAILED, conversation)


@receiver(rejected)
def _announce_rejection(conversation: Conversation, **details: Any) -> None:
    _announce(Event.REJECTED, conversation)


@receiver(released)
def _announce_release(release: Release, is_new: bool, **details: Any) -> None:
    if is_new:
        _announce_about(release, Event.RELEASED if release.number == 1 else Event.AMENDED)


@receiver(withdrawn)
def _announce_withdrawal(release: Release, **details: Any) -> None:
    _announce_about(release, Event.WITHDRAWN)


def _announce_about(release: Release, event: Event) -> None:
    query = {"release": release.number}
    export = reverse("api-export", args=[release.conversation_id], query=query)
    _announce(
        event,
        release.conversation,
        release=release.number,
        source=release.source,
        export_url=settings.EARMARK_URL + export,
    )


def _announce(event: Event, conversation: Conversation, **more: Any) -> None:
    for webhook in Webhook.objects.filter(team_id=conversation.team_id):
        if event in webhook.events:
            url = settings.EARMARK_URL + reverse("api-conversation", args=[conversation.pk])
            data = {"id": conversation.pk, "url": url, **more}
            queue_delivery(webhook, event, data, conversation.pk)
