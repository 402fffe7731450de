import secrets
from dataclasses import replace
from typing import Self
from uuid import uuid4

from django.db import models
from django.utils import timezone

from detector.entailment.card import ADAPTED, KINDS
from detector.training.needs import NEEDED, Amounts
from reviewapp.accounts.models import Team, User
from reviewapp.common.models import Changeable
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.recording import Recording
from reviewapp.jobs.models import Job, JobState
from reviewapp.registry.models import ModelVersion

RUN_KINDS = (*KINDS, ADAPTED)


class LabelSet(models.Model):
    """A conversation's labels at one time. They never change, so that a run can name them."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="label_sets")
    is_current = models.BooleanField(default=True)  # an earlier one stays only for its runs
    # The conversation's `changed_at` when these were last found to be its labels.
    as_of = models.DateTimeField(null=True)
    audit_weight = models.FloatField(default=0)  # the sum of its audits' weights then
    sha256 = models.CharField(max_length=64)
    labels = models.PositiveIntegerField()  # on words and on gaps
    errors = models.PositiveIntegerField()
    medical_errors = models.PositiveIntegerField()
    blind_ms = models.PositiveIntegerField()  # audited or heard in full
    clip_ms = models.PositiveIntegerField()
    sheet = models.JSONField()  # see labels/sheet.py

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["conversation"], condition=models.Q(is_current=True), name="one_label_set"
            ),
        )

    def __str__(self) -> str:
        return f"label set {self.pk}"


class CachedFeatures(models.Model):
    """What a run computed from one conversation, so that the next need not."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="features")
    name = models.CharField(max_length=200)
    key = models.CharField(max_length=100)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["conversation", "name"], name="features_once_a_name"),
        )

    def __str__(self) -> str:
        return f"features {self.pk}"


class Exclusion(models.Model):
    """Never train on a recording, whoever transcribed it, or on anything of a client."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    recording = models.OneToOneField(Recording, models.CASCADE, null=True, related_name="exclusion")
    client = models.CharField(max_length=200, blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"exclusion {self.pk}"

    @property
    def conversation_ids(self) -> list[int]:
        return sorted(c.pk for c in self.recording.conversations.all()) if self.recording else []


class TypedTerm(models.Model):
    """Rare words that someone typed into a conversation, and that the lexicon lacks."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="+")
    key = models.TextField()
    text = models.TextField()
    times = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"typed term {self.pk}"


def new_salt() -> str:
    return secrets.token_hex(32)


class Rules(models.Model):
    """How a team retrains. One that has changed nothing has no row."""

    team = models.OneToOneField(Team, models.CASCADE, primary_key=True, related_name="+")
    needs_approval = models.BooleanField(default=False)
    own_amounts = models.JSONField(default=dict)  # those that differ from Earmark's
    dismissed_terms = models.JSONField(default=list)  # as hashes: one may be a patient's name
    dismissal_salt = models.CharField(max_length=64, default=new_salt)

    def __str__(self) -> str:
        return f"rules of team {self.pk}"

    @classmethod
    def of(cls, team_id: int) -> Self:
        return cls.objects.filter(team_id=team_id).first() or cls(team_id=team_id)

    @property
    def needed(self) -> Amounts:
        return replace(NEEDED, **self.own_amounts)


class RunState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class RunQuerySet(models.QuerySet["Run"]):
    def active(self) -> Self:
        return self.filter(job__state__in=[JobState.QUEUED, JobState.RUNNING])


class Run(Changeable):
    """One retraining, with all that is needed to account for its model."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=16, choices=[(kind, kind) for kind in RUN_KINDS])
    seed = models.PositiveIntegerField()
    needed = models.JSONField()  # the team's Amounts when it was started
    started_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    cancelled_at = models.DateTimeField(null=True)
    work_name = models.UUIDField(default=uuid4)  # new whenever it has to begin again

    # Chosen when a worker first takes it, and the same after a crash.
    champion = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="+")
    label_sets = models.ManyToManyField(LabelSet, related_name="runs")
    # Each set as [conversation, split, sha256]. This outlives a deleted conversation's labels.
    # A conversation whose unreviewed words taught the encoder has a row with no hash.
    inputs = models.JSONField(default=list)

    stage = models.CharField(max_length=100, blank=True)
    curves = models.JSONField(default=dict)  # by name, each as [round, loss] pairs
    version = models.OneToOneField(ModelVersion, models.PROTECT, null=True, related_name="run")
    gate = models.JSONField(null=True)
    promoted = models.BooleanField(default=False)  # as it ended; admins may have acted since
    reason = models.TextField(blank=True)

    objects = RunQuerySet.as_manager()

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"run {self.pk}"

    @property
    def state(self) -> RunState:
        return RunState.CANCELLED if self.cancelled_at else RunState(self.job.state)

    @property
    def is_active(self) -> bool:
        return self.state in (RunState.QUEUED, RunState.RUNNING)

    @property
    def passed(self) -> bool:
        return bool(self.gate and self.gate["passed"])
