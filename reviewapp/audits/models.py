from typing import Any, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from detector.metrics.quality_score import Scheme
from detector.metrics.windows import Span, Tiling
from detector.transcripts.times import clock
from reviewapp.accounts.models import Team, User
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.review.models.release import SEVERITIES, Release
from reviewapp.review.signals import deleting

_USUAL = Scheme()
_POINTS = [MinValueValidator(0), MaxValueValidator(100)]


class AuditSettings(models.Model):
    team = models.OneToOneField(Team, models.CASCADE, related_name="+")
    auditors = models.ManyToManyField(User, blank=True, related_name="+")  # besides the leads
    critical_points = models.FloatField(default=_USUAL.critical_points, validators=_POINTS)
    major_points = models.FloatField(default=_USUAL.major_points, validators=_POINTS)
    minor_points = models.FloatField(default=_USUAL.minor_points, validators=_POINTS)
    pass_mark = models.FloatField(default=_USUAL.pass_mark, validators=_POINTS)

    def __str__(self) -> str:
        return f"audit settings {self.pk}"

    @classmethod
    def of(cls, team_id: int) -> "AuditSettings":
        return cls.objects.get_or_create(team_id=team_id)[0]

    @classmethod
    def locked(cls, team_id: int) -> "AuditSettings":
        """Whatever hands out audits or changes their weights takes this lock first."""
        return cls.objects.select_for_update().get_or_create(team_id=team_id)[0]

    @property
    def scheme(self) -> Scheme:
        return Scheme(self.critical_points, self.major_points, self.minor_points, self.pass_mark)


@receiver(deleting)
def _lock_before_deletion(team_id: int, **details: Any) -> None:
    """Drawing and weighing touch many conversations' audits, and would deadlock with it."""
    AuditSettings.locked(team_id)


class Draw(models.Model):
    """Windows drawn from the conversations first released from `since` until it was made."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField()
    since = models.DateTimeField()
    hours = models.FloatField()
    conversations = models.PositiveIntegerField()
    exposures = models.JSONField()  # as each window was drawn; see detector.metrics.sampling
    # Counted here, so that deleting an audited conversation changes no other window's weight.
    done = models.PositiveIntegerField(default=0)
    exposure = models.FloatField(default=0)  # of a draw that had stopped at so many windows

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"draw {self.pk}"

    @property
    def drawn(self) -> int:
        return len(self.exposures)


class AuditQuerySet(models.QuerySet["Audit"]):
    def of_team(self, user: User) -> Self:
        """A rejected conversation is in no record, so its audits are set aside."""
        return self.filter(
            conversation__in=Conversation.objects.visible_to(user).filter(rejection="")
        )

    def readable_by(self, user: User) -> Self:
        """Results are for leads, and for the scribe whose work it was."""
        finished = self.of_team(user).finished()
        return finished if user.is_lead else finished.filter(release__reviewed_by=user)

    def for_lists(self) -> Self:
        related = ("conversation__recording", "auditor", "release__reviewed_by")
        return self.select_related(*related).defer("lines", "played")

    def finished(self) -> Self:
        return self.exclude(finished_at=None)

    def unfinished(self) -> Self:
        return self.filter(finished_at=None)


class Audit(models.Model):
    """One drawn window of a conversation, or all of one that a lead has chosen."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="audits")
    created_at = models.DateTimeField(default=timezone.now)
    # These four are null for a whole conversation.
    draw = models.ForeignKey(Draw, models.CASCADE, null=True, related_name="audits")
    window = models.PositiveIntegerField(null=True)
    appeal = models.FloatField(null=True)
    first_released_at = models.DateTimeField(null=True)  # which draws could have drawn it

    auditor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    opened_at = models.DateTimeField(null=True)
    # The last review's when this was first opened, so no amendment erases what it finds.
    release = models.ForeignKey(Release, models.CASCADE, null=True, related_name="+")
    clip_start_ms = models.PositiveIntegerField(default=0)
    clip_end_ms = models.PositiveIntegerField(default=0)
    lines = models.JSONField(default=list)  # see sheets.Line
    is_edited = models.BooleanField(default=False)
    played = models.JSONField(default=list)  # [start_ms, end_ms] pairs, within the clip

    finished_at = models.DateTimeField(null=True)
    counts = models.JSONField(null=True)  # the Counts of all groups together
    # How many windows it stands for: 1 over its chance. It falls as more are audited.
    weight = models.FloatField(default=0)
    quality_score = models.FloatField(null=True)
    passed = models.BooleanField(null=True)

    objects = AuditQuerySet.as_manager()

    class Meta:
        ordering = ("id",)  # which, for windows, is the random order in which they were drawn
        indexes = (
            models.Index(fields=["id"], condition=models.Q(finished_at=None), name="audit_waiting"),
        )
        constraints = (
            models.UniqueConstraint(fields=["conversation", "window"], name="one_audit_a_window"),
            models.UniqueConstraint(
                fields=["conversation"], condition=models.Q(window=None), name="one_whole_audit"
            ),
        )

    def __str__(self) -> str:
        return f"audit {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("audit-result" if self.finished_at else "audit", args=[self.pk])

    def is_open_to(self, user: User) -> bool:
        return self.auditor_id == user.pk and self.opened_at is not None

    @property
    def is_whole(self) -> bool:
        return self.window is None

    @property
    def span_ms(self) -> Span:
        """What it counts for. Its clip has margins besides."""
        duration_ms = self.conversation.recording.duration_ms or 0
        return (0, duration_ms) if self.window is None else Tiling(duration_ms).span(self.window)

    @property
    def span_label(self) -> str:
        start, end = map(clock, self.span_ms)
        return "Whole conversation" if self.is_whole else f"Audio {start} to {end}"

    @property
    def clip_ms(self) -> int:
        return self.clip_end_ms - self.clip_start_ms

    @property
    def heard_percent(self) -> int:
        return int(100 * sum(end - start for start, end in self.played) // (self.clip_ms or 1))

    @property
    def chance(self) -> float | None:
        """None until it is finished, and where another audit of the same audio counts instead."""
        return 1 / self.weight if self.weight else None


class Ruling(models.TextChoices):
    AMENDED = "amended"
    LEFT = "left", "Left as it is"


class Finding(models.Model):
    """An error that an audit found in a released text."""

    audit = models.ForeignKey(Audit, models.CASCADE, related_name="findings")
    # These three are the Fix that would amend it.
    word_ids = models.JSONField()
    new_words = models.JSONField()
    after_id = models.PositiveIntegerField(null=True)
    before = models.TextField(blank=True)
    written = models.TextField(blank=True)
    said = models.TextField(blank=True)
    after = models.TextField(blank=True)
    start_ms = models.PositiveIntegerField()
    end_ms = models.PositiveIntegerField()
    severity = models.CharField(max_length=16, choices=SEVERITIES)
    group = models.CharField(max_length=32)
    was_flagged = models.BooleanField()
    in_margin = models.BooleanField()  # so it is in the record, but not in this window's counts
    ruling = models.CharField(max_length=16, choices=Ruling, blank=True)
    ruled_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    ruled_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("id",)
        indexes = (
            models.Index(fields=["audit"], condition=models.Q(ruling=""), name="finding_open"),
        )

    def __str__(self) -> str:
        return f"finding {self.pk}"
