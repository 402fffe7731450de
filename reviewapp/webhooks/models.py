from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import uuid4

from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from reviewapp.accounts.models import Team
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.jobs.models import Job, JobState

MAX_URL_CHARACTERS = 500

_RECENT = 10


class Event(models.TextChoices):
    CHECKED = "conversation.checked", "Checked"
    FAILED = "conversation.failed", "Failed"
    REJECTED = "conversation.rejected", "Rejected"
    RELEASED = "conversation.released", "Released"
    AMENDED = "conversation.amended", "Amended"
    WITHDRAWN = "conversation.withdrawn", "Withdrawn"
    TEST = "webhook.test", "Test"


CONVERSATION_EVENTS = [(event.value, event.label) for event in Event if event != Event.TEST]


class Webhook(models.Model):
    """An address that is told of a team's events."""

    team = models.ForeignKey(Team, models.PROTECT, related_name="+")
    url = models.CharField(max_length=MAX_URL_CHARACTERS)
    events = models.JSONField()
    secret = models.CharField(max_length=64)  # signing needs the secret itself, not a hash
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(fields=["team", "url"], name="one_webhook_a_url"),)

    def __str__(self) -> str:
        return f"webhook {self.pk}"

    @property
    def event_labels(self) -> list[str]:
        return [Event(event).label for event in self.events]

    @cached_property
    def recent(self) -> list["Delivery"]:
        return list(self.deliveries.select_related("job")[:_RECENT])


class DeliveryState(models.TextChoices):
    SENDING = "sending"
    RETRYING = "retrying"
    DELIVERED = "delivered"
    FAILED = "failed"


class Delivery(models.Model):
    """One event on its way to one address."""

    # Unconstrained, so that removing a webhook is instant and fails no release that commits just
    # then. Its deliveries are never sent or shown, and age out like any others.
    webhook = models.ForeignKey(
        Webhook, models.DO_NOTHING, related_name="deliveries", db_constraint=False
    )
    conversation = models.ForeignKey(Conversation, models.CASCADE, null=True, related_name="+")
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    message_id = models.UUIDField(default=uuid4)
    event = models.CharField(max_length=32, choices=Event)
    data = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    tries = models.PositiveSmallIntegerField(default=0)
    tried_at = models.DateTimeField(null=True)
    was_accepted = models.BooleanField(default=False)
    outcome = models.CharField(max_length=200, blank=True)  # of the last try, in our own words

    class Meta:
        ordering = ("-id",)
        indexes = (models.Index(fields=["webhook", "-id"], name="delivery_newest"),)

    def __str__(self) -> str:
        return f"delivery {self.pk}"

    @property
    def state(self) -> DeliveryState:
        if self.job.state in (JobState.DONE, JobState.FAILED):
            return DeliveryState.DELIVERED if self.was_accepted else DeliveryState.FAILED
        is_due = self.job.not_before <= timezone.now()
        return DeliveryState.SENDING if is_due else DeliveryState.RETRYING

    @property
    def next_try_at(self) -> datetime | None:
        return self.job.not_before if self.state == DeliveryState.RETRYING else None

    @property
    def body(self) -> dict[str, Any]:
        return {"type": self.event, "timestamp": self.created_at.isoformat(), "data": self.data}


@receiver(post_delete, sender=Delivery)
def _remove_job(instance: Delivery, **details: Any) -> None:
    Job.objects.filter(pk=instance.job_id).delete()
