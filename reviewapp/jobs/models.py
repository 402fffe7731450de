from django.db import models
from django.utils import timezone


class Queue(models.TextChoices):
    """Each has its own workers, so that short work never waits behind long work."""

    PLAYBACK = "playback"
    RECHECKS = "rechecks"
    CHECKS = "checks"
    TRAINING = "training"
    WEBHOOKS = "webhooks"


class JobKind(models.TextChoices):
    PREPARE = "prepare"
    RECHECK = "recheck"
    CHECK = "check"
    TRAIN = "train"
    DELIVER = "deliver"
    COUNT = "count"  # a conversation's facts, for the dashboards


QUEUE_OF_KIND: dict[str, Queue] = {
    JobKind.PREPARE: Queue.PLAYBACK,
    JobKind.COUNT: Queue.PLAYBACK,
    JobKind.RECHECK: Queue.RECHECKS,
    JobKind.CHECK: Queue.CHECKS,
    JobKind.TRAIN: Queue.TRAINING,
    JobKind.DELIVER: Queue.WEBHOOKS,
}


class JobState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Job(models.Model):
    """The truth about a piece of background work. What it works on points at it."""

    kind = models.CharField(max_length=16, choices=JobKind)
    state = models.CharField(max_length=16, choices=JobState, default=JobState.QUEUED)
    due_at = models.DateTimeField(null=True)
    not_before = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    token = models.UUIDField(null=True)  # known only to the worker that holds the lease
    lease_ends_at = models.DateTimeField(null=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)  # for the user, so it may name a file: never log it
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = (models.Index(fields=["state", "kind", "due_at"], name="job_next_due"),)

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"


class Presence(models.Model):
    """A worker or a scheduler, which says every few seconds that it is alive."""

    SCHEDULER = "scheduler"

    id = models.UUIDField(primary_key=True)
    queue = models.CharField(max_length=16)  # or SCHEDULER
    host = models.CharField(max_length=255)
    started_at = models.DateTimeField()
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.queue} on {self.host}"


class Chore(models.Model):
    """When a piece of periodic work is next due, and how its last turn went."""

    name = models.CharField(max_length=100, primary_key=True)
    due_at = models.DateTimeField(default=timezone.now)  # while it runs, the end of its lease
    succeeded_at = models.DateTimeField(null=True)
    is_failing = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name
