from django.db import models
from django.utils import timezone

from detector.checking.sensitivity import Sensitivity
from detector.entailment.card import Card
from detector.lexicon.groups import Group
from detector.lexicon.table import Term
from detector.lexicon.vocabulary import Kind
from reviewapp.accounts.models import Team, User


class ModelVersion(models.Model):
    """An encoder, head, thresholds and lexicon that judge together, with the card that says so."""

    # What was learnt from a team's patients stays with that team. A shipped model has none.
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="model_versions")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=16)
    encoder = models.CharField(max_length=200)
    card = models.JSONField()
    files = models.JSONField(default=dict)  # storage keys by name; a shipped one's are packaged
    is_imported = models.BooleanField(default=False)
    # The imported model that it descends from, if it does not from a shipped one.
    base = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-id",)
        constraints = (
            models.UniqueConstraint(fields=["team", "name"], name="model_name_once_in_team"),
            models.UniqueConstraint(
                fields=["name"], condition=models.Q(team=None), name="shipped_model_name_once"
            ),
        )

    def __str__(self) -> str:
        return self.name

    @property
    def is_discarded(self) -> bool:
        """Its card and figures are kept, but not its weights."""
        return self.team_id is not None and not self.files

    @property
    def automatic_recordings(self) -> list[str]:
        return Card(**self.card).automatic_recordings


class Cause(models.TextChoices):
    GATE = "gate", "Passed the gate"
    APPROVAL = "approval", "Approved"
    OVERRIDE = "override", "Override"
    ROLLBACK = "rollback", "Rolled back"


class Promotion(models.Model):
    """A change of a team's model. The latest one says which serves."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="promotions")
    version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="promotions")
    # What a rollback goes back to. With none, that is the shipped model.
    previous = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    cause = models.CharField(max_length=16, choices=Cause)
    reason = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"promotion {self.pk}"


class TeamSettings(models.Model):
    """A team that has changed nothing has no row."""

    team = models.OneToOneField(Team, models.CASCADE, primary_key=True, related_name="settings")
    sensitivity = models.CharField(max_length=16, default=Sensitivity.STANDARD.value)
    # New at each change of the team's terms, so that a process can tell that its copy is old.
    vocabulary_stamp = models.UUIDField(null=True)

    def __str__(self) -> str:
        return f"settings of team {self.pk}"


class VocabularyTerm(models.Model):
    """One team's, since a term can name a clinic or a trial."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="vocabulary")
    text = models.TextField()
    key = models.TextField()  # the same for every spelling of the term
    group = models.CharField(max_length=32)
    is_drug = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["team", "key"], name="term_once_in_team"),)

    def __str__(self) -> str:
        return f"term {self.pk}"

    @property
    def kind(self) -> Kind:
        return Kind(Group(self.group), self.is_drug)

    def as_value(self) -> Term:
        return Term(self.text, *self.kind)


class UmlsImport(models.Model):
    """The whole site's, and at most one. Its million terms are in a file, not in rows."""

    key = models.CharField(max_length=100)
    file_names = models.TextField()
    term_counts = models.JSONField()  # by group
    imported_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"UMLS import {self.pk}"

    @property
    def term_count(self) -> int:
        return sum(self.term_counts.values())
