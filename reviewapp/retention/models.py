from typing import Self

from django.db import models
from django.utils import timezone

from reviewapp.accounts.models import Team, User
from reviewapp.conversations.models.conversation import Conversation

MAX_DAYS = 36_500
MAX_REASON_CHARACTERS = 200


class Part(models.TextChoices):
    """What has a clock of its own."""

    AUDIO = "audio"
    TEXT = "text"
    LABELS = "labels"

    @property
    def days_field(self) -> str:
        return f"{self}_days"

    @property
    def expiry_field(self) -> str:
        return f"{self}_expired_at"


class Policy(models.Model):
    """How long a team keeps a finished conversation. With no row or no text clock, for ever."""

    team = models.OneToOneField(Team, models.CASCADE, primary_key=True, related_name="+")
    audio_days = models.PositiveIntegerField(null=True)
    text_days = models.PositiveIntegerField(null=True)
    labels_days = models.PositiveIntegerField(null=True)

    class Meta:
        verbose_name_plural = "policies"

    def __str__(self) -> str:
        return ", ".join(f"{part} {getattr(self, part.days_field) or 'unset'}" for part in Part)

    @classmethod
    def of(cls, team_id: int) -> Self:
        return cls.objects.filter(team_id=team_id).first() or cls(team_id=team_id)

    @classmethod
    def locked(cls, team_id: int) -> Self:
        """Deleting takes this lock, and so does whatever would stop it."""
        return cls.objects.select_for_update().get_or_create(team_id=team_id)[0]

    def days(self, part: Part) -> int | None:
        """Audio and labels say what the text says, so only their own clocks let them outlive it."""
        days: int | None = getattr(self, part.days_field) or self.text_days
        if part == Part.LABELS and days and self.text_days:
            # With neither text nor audio, labels could not be read or trained on.
            return min(days, max(self.text_days, self.audio_days or 0))
        return days


class LegalHold(models.Model):
    """Stops every deletion of one conversation or, with none, of all of a team's."""

    team = models.ForeignKey(Team, models.PROTECT, related_name="+")
    conversation = models.ForeignKey(
        Conversation, models.PROTECT, null=True, related_name="legal_holds"
    )
    reason = models.CharField(max_length=MAX_REASON_CHARACTERS)
    placed_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    placed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"legal hold {self.pk}"


class Removal(models.Model):
    """A stored file whose row has gone. This is written in the same transaction."""

    path = models.CharField(max_length=100)

    def __str__(self) -> str:
        return f"removal {self.pk}"


class Forwarding(models.Model):
    """How far the access log has been forwarded. The site has at most one."""

    last_id = models.BigIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)
    error = models.CharField(max_length=200, blank=True)  # of the last try

    def __str__(self) -> str:
        return f"forwarded to line {self.last_id}"
