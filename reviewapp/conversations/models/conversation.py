from collections.abc import Iterable
from dataclasses import astuple
from datetime import timedelta
from typing import Any, Self

from django.db import models
from django.utils import timezone

from detector.quality.accuracy import Accuracy
from detector.transcripts.times import clock
from reviewapp.accounts.models import Team, User
from reviewapp.common.models import Changeable
from reviewapp.conversations.models.recording import Recording
from reviewapp.jobs.models import Job, JobState

# What an uploader may say about a conversation. All are optional.
DETAIL_FIELDS = (
    "title",
    "engine",
    "patient",
    "encounter",
    "clinician",
    "specialty",
    "client",
    "due_at",
    "external_id",
)
ACCURACY_FIELDS = ("accuracy", "accuracy_low", "accuracy_high", "accuracy_words")


def accuracy_fields(estimate: Accuracy | None) -> dict[str, float | None]:
    parts = astuple(estimate) if estimate else [None] * len(ACCURACY_FIELDS)
    return dict(zip(ACCURACY_FIELDS, parts, strict=True))


class ReviewState(models.TextChoices):
    UNREVIEWED = "unreviewed"
    IN_REVIEW = "in_review"
    HELD = "held"
    DONE = "done"
    REJECTED = "rejected"


class Rejection(models.TextChoices):
    WRONG_PATIENT = "wrong_patient"
    NO_AUDIO = "no_audio"
    OTHER = "other", "Another reason"


class Status(models.TextChoices):
    QUEUED = "queued", "Queued"
    CHECKING = "checking", "Checking"
    READY = "ready", "Ready"
    IN_REVIEW = "in_review", "In review"
    HELD = "held", "Held"
    DONE = "done", "Done"
    REJECTED = "rejected", "Rejected"
    FAILED = "failed", "Failed"


UNFINISHED = models.Q(finished_at=None)
FLAGGED_AFTER_RELEASE = models.Q(review_state=ReviewState.DONE, open_critical__gt=0)


class ConversationQuerySet(models.QuerySet["Conversation"]):
    def visible_to(self, user: User) -> Self:
        """The one rule of who sees what. Every request finds its conversations through it."""
        return self.kept_for(user).filter(text_expired_at=None)

    def kept_for(self, user: User) -> Self:
        """With those whose text has expired, of which audio, labels or counts may be left."""
        return self.filter(team_id=user.team_id)

    def with_status(self) -> Self:
        return self.select_related(
            "check_job", "claimed_by", "assigned_to", "recording__prepare_job"
        )

    def update(self, **fields: Any) -> int:
        return super().update(**{"changed_at": timezone.now()} | fields)

    def locked(self, pk: int) -> "Conversation":
        """Take the conversation's write lock until the transaction ends."""
        return self.select_for_update().get(pk=pk)


class Conversation(Changeable):
    """One transcript of a recording."""

    team = models.ForeignKey(Team, models.PROTECT, related_name="+")
    recording = models.ForeignKey(Recording, models.PROTECT, related_name="conversations")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)  # every save and update sets it

    title = models.CharField(max_length=255, blank=True)
    engine = models.CharField(max_length=100, blank=True)
    patient = models.CharField(max_length=200, blank=True)
    encounter = models.CharField(max_length=200, blank=True)
    clinician = models.CharField(max_length=200, blank=True)
    specialty = models.CharField(max_length=100, blank=True)
    client = models.CharField(max_length=200, blank=True)
    due_at = models.DateTimeField("due time", null=True, blank=True)
    external_id = models.CharField(max_length=200, blank=True)

    transcript_sha256 = models.CharField(max_length=64, blank=True)  # blank if audio came alone
    awaits_draft = models.BooleanField(default=False)  # until then it has no text
    has_reference = models.BooleanField(default=False)  # it came with a complete review

    check_job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    checked_at = models.DateTimeField(null=True)
    warnings = models.JSONField(null=True)  # the latest check's
    # The model's estimate of the transcript as it arrived: see `estimated_accuracy`.
    accuracy = models.FloatField(null=True)
    accuracy_low = models.FloatField(null=True)
    accuracy_high = models.FloatField(null=True)
    accuracy_words = models.PositiveIntegerField(null=True)

    review_state = models.CharField(
        max_length=16, choices=ReviewState, default=ReviewState.UNREVIEWED
    )
    assigned_to = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    claimed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    claim_ends_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    rejection = models.CharField(max_length=16, choices=Rejection, blank=True)
    release_number = models.PositiveIntegerField(default=0)  # of its last release
    released_digest = models.CharField(max_length=64, blank=True)  # see wording.py
    heard_ms = models.PositiveIntegerField(default=0)  # by anyone, each moment counted once
    next_word_id = models.PositiveIntegerField(default=1)

    # When retention deleted each part. Only a finished conversation loses one.
    audio_expired_at = models.DateTimeField(null=True)
    text_expired_at = models.DateTimeField(null=True)
    labels_expired_at = models.DateTimeField(null=True)

    # Each change to a segment, its flags or its verdicts counts up, so a page can ask what is new.
    stamp = models.PositiveIntegerField(default=0)
    recut_stamp = models.PositiveIntegerField(default=0)

    # Copies, so that the queue can show and sort by them without counting.
    open_critical = models.PositiveIntegerField(default=0)
    open_major = models.PositiveIntegerField(default=0)
    open_minor = models.PositiveIntegerField(default=0)
    risk = models.PositiveIntegerField(default=0)
    cant_tell = models.PositiveIntegerField(default=0)
    open_questions = models.PositiveIntegerField(default=0)

    objects = ConversationQuerySet.as_manager()

    class Meta:
        ordering = ("-id",)
        indexes = (
            models.Index(fields=["team", "-id"], name="conversation_newest"),
            models.Index(fields=["team", "-finished_at", "-id"], name="conversation_finished"),
            models.Index(
                fields=["team", "due_at", "-risk", "id"], condition=UNFINISHED, name="queue_by_due"
            ),
            models.Index(
                fields=["team", "-risk", "due_at", "id"], condition=UNFINISHED, name="queue_by_risk"
            ),
            models.Index(
                fields=["team"],
                condition=models.Q(text_expired_at__isnull=False),
                name="conversation_expired",
            ),
            models.Index(fields=["team"], condition=FLAGGED_AFTER_RELEASE, name="released_flagged"),
        )
        constraints = (
            models.UniqueConstraint(
                fields=["team", "external_id"],
                condition=~models.Q(external_id=""),
                name="one_conversation_an_external_id",
            ),
        )

    def __str__(self) -> str:
        return f"conversation {self.pk}"

    def save(self, *, update_fields: Iterable[str] | None = None, **options: Any) -> None:
        self.changed_at = timezone.now()
        changed = None if update_fields is None else [*update_fields, "changed_at"]
        super().save(update_fields=changed, **options)

    @property
    def estimated_accuracy(self) -> Accuracy | None:
        parts = [getattr(self, name) for name in ACCURACY_FIELDS]
        return None if None in parts else Accuracy(*parts)

    @property
    def jobs(self) -> tuple[Job, Job]:
        return self.recording.prepare_job, self.check_job

    @property
    def check_state(self) -> JobState:
        """Done once there are flags to show and audio to play. It is read from the job rows."""
        if self.checked_at and (self.audio_ready or self.audio_expired_at):
            return JobState.DONE
        if any(job.state == JobState.FAILED for job in self.jobs):
            return JobState.FAILED
        return JobState.QUEUED if self.check_job.state == JobState.QUEUED else JobState.RUNNING

    @property
    def status(self) -> Status:
        if self.rejection:
            return Status.REJECTED
        match self.check_state:
            case JobState.QUEUED:
                return Status.QUEUED
            case JobState.RUNNING:
                return Status.CHECKING
            case JobState.FAILED:
                return Status.FAILED
        is_unreviewed = self.review_state == ReviewState.UNREVIEWED
        return Status.READY if is_unreviewed else Status(self.review_state)

    @property
    def error(self) -> str | None:
        return next((job.error for job in self.jobs if job.state == JobState.FAILED), None)

    @property
    def progress(self) -> float:
        return self.check_job.progress

    @property
    def audio_ready(self) -> bool:
        return bool(self.recording.playback_key) and not self.audio_expired_at

    @property
    def holder(self) -> User | None:
        return self.claimed_by if self._is_claimed else None

    def is_claimed_by(self, user: User) -> bool:
        return self._is_claimed and self.claimed_by_id == user.pk

    @property
    def _is_claimed(self) -> bool:
        return self.claim_ends_at is not None and self.claim_ends_at > timezone.now()

    @property
    def is_overdue(self) -> bool:
        return not self.finished_at and self.due_at is not None and self.due_at < timezone.now()

    @property
    def due_label(self) -> str:
        if self.due_at is None:
            return ""
        left = self.due_at - timezone.now()
        minutes = max(abs(left) // timedelta(minutes=1), 1)
        amount = f"{minutes} min" if minutes < 120 else f"{minutes // 60} h"
        amount = amount if minutes < 48 * 60 else f"{minutes // (24 * 60)} days"
        return f"{amount} late" if self.is_overdue else f"In {amount}"

    @property
    def heard_percent(self) -> int:
        """Rounded down, so that 100 means all of it."""
        return 100 * self.heard_ms // (self.recording.duration_ms or 1)

    @property
    def duration_label(self) -> str:
        return "" if self.recording.duration_ms is None else clock(self.recording.duration_ms)


class Listening(models.Model):
    """What one person has played of a conversation, as ordered [start_ms, end_ms] pairs."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="listenings")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    ranges = models.JSONField(default=list)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["conversation", "user"], name="one_listening_a_user"),
        )

    def __str__(self) -> str:
        return f"listening {self.pk}"
