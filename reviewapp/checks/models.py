from django.db import models
from django.utils import timezone

from detector.lexicon.groups import Group, Severity
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.text import Revision, Segment
from reviewapp.conversations.models.verdict import Anchored
from reviewapp.jobs.models import Job
from reviewapp.registry.models import ModelVersion


class Check(models.Model):
    """One run of one model version: on the whole text or, as a recheck, on edited segments."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="checks")
    model_version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="checks")
    # The newest revision in the text that was judged; none if that was the original.
    revision = models.ForeignKey(Revision, models.CASCADE, null=True, related_name="+")
    is_recheck = models.BooleanField(default=False)
    warnings = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"check {self.pk}"


class RecheckRequest(models.Model):
    """Tells a recheck job which conversation to look at."""

    job = models.OneToOneField(Job, models.CASCADE, related_name="recheck_request")
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"recheck request {self.pk}"


class SegmentScores(models.Model):
    """What a check made of one segment. It is kept, but not shown, once a later check covers it."""

    scored_by = models.ForeignKey(Check, models.CASCADE, related_name="scores")
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="scores")
    is_current = models.BooleanField(default=True)
    words = models.JSONField()  # in order, each as [id, p_error, p_medical_error, p_gap_before]
    p_error = models.FloatField(null=True)
    p_medical_error = models.FloatField(null=True)
    predicted_error_rate = models.FloatField(null=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["segment"], condition=models.Q(is_current=True), name="one_current_scores"
            ),
        )

    def __str__(self) -> str:
        return f"scores {self.pk}"

    @property
    def word_ids(self) -> tuple[int, ...]:
        return tuple(word[0] for word in self.words)


class Outcome(models.TextChoices):
    OPEN = "open"
    KEEP = "keep"
    CANT_TELL = "cant_tell"
    ACCEPTED = "accepted"  # a suggestion took its place
    EDITED = "edited"  # something else did


class Flag(Anchored):
    found_by = models.ForeignKey(Check, models.CASCADE, related_name="flags")
    is_current = models.BooleanField(default=True)  # until a later check takes its place
    severity = models.CharField(max_length=16, choices=[(s.value, s.value) for s in Severity])
    group = models.CharField(max_length=32, blank=True, choices=[(g.value, g.value) for g in Group])
    reason = models.TextField()
    suggestions = models.JSONField(default=list)
    is_look_alike = models.BooleanField(default=False)  # it sets one drug against another
    # This follows from the text and the verdicts; counts and dashboards read this copy.
    outcome = models.CharField(max_length=16, choices=Outcome, default=Outcome.OPEN)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"flag {self.pk}"
