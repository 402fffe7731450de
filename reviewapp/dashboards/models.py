"""What each review and audit showed, counted once, so that no request has to read a transcript."""

from django.db import models

from reviewapp.accounts.models import Team, User
from reviewapp.audits.models import Audit
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.dashboards.columns import GROUP_NAMES, in_group, score_columns
from reviewapp.jobs.models import Job
from reviewapp.registry.models import ModelVersion


class Detail(models.TextChoices):
    """The details of a conversation that figures can be filtered by."""

    ENGINE = "engine"
    SPECIALTY = "specialty"
    CLINICIAN = "clinician"
    CLIENT = "client"


class Label(models.Model):
    """An engine, specialty, clinician or client, so that an address can name it by its id."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    detail = models.CharField(max_length=16, choices=Detail)
    key = models.TextField()  # with case and spacing folded; empty where none was given
    name = models.TextField()  # as it was first written

    class Meta:
        ordering = ("key",)
        constraints = (models.UniqueConstraint(fields=["team", "detail", "key"], name="one_label"),)

    def __str__(self) -> str:
        return f"label {self.pk}"

    @staticmethod
    def key_of(name: str) -> str:
        return " ".join(name.split()).casefold()

    @property
    def title(self) -> str:
        return self.name or "Not named"


class Term(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    text = models.TextField()
    group = models.CharField(max_length=16)  # one of GROUP_NAMES

    class Meta:
        constraints = (models.UniqueConstraint(fields=["team", "text", "group"], name="one_term"),)

    def __str__(self) -> str:
        return f"term {self.pk}"


class Stratum(models.IntegerChoices):
    """Where a fact's truth comes from."""

    PARTLY_HEARD = 0  # a release that may hold errors where nobody listened
    HEARD_IN_FULL = 1
    AUDIT = 2  # of a release that was partly heard
    AUDIT_OF_FULL = 3


REVIEWS = (Stratum.PARTLY_HEARD, Stratum.HEARD_IN_FULL)
AUDITS = (Stratum.AUDIT, Stratum.AUDIT_OF_FULL)

# Most releases are partly heard. An index of all that views read of those spares the wide rows.
_READ_OF_EVERY_RELEASE = (
    *("cluster", "week", "engine", "model", "scribe", "released_at"),
    *("words", "flags", "right_flags", "heard_flags", "critical_amendments"),
    *(in_group("errors", group) for group in GROUP_NAMES),
    *("audio_ms", "heard_ms", "due", "on_time", "caught_flagged", "caught_unflagged"),
    "turnaround_s",
)


class Fact(models.Model):
    """The counts of a conversation's latest release, or of one of its audits.

    It also has a column for each of `score_columns()`: one wide row adds up several times faster
    than a row for each group.
    """

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="facts")
    stratum = models.SmallIntegerField(choices=Stratum)
    cluster = models.SmallIntegerField()  # of its recording: see detector.metrics.estimates
    released_at = models.DateTimeField()  # for the first time
    week = models.DateField()  # the Monday before that

    engine = models.ForeignKey(Label, models.PROTECT, related_name="+")
    specialty = models.ForeignKey(Label, models.PROTECT, related_name="+")
    clinician = models.ForeignKey(Label, models.PROTECT, related_name="+")
    client = models.ForeignKey(Label, models.PROTECT, related_name="+")
    model = models.ForeignKey(ModelVersion, models.PROTECT, related_name="+")  # of the first check
    scribe = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    audit = models.OneToOneField(Audit, models.CASCADE, null=True, related_name="+")

    audio_ms = models.IntegerField()
    consultations = models.FloatField()  # how much of its conversation this is, from 0 to 1
    critical_found = models.IntegerField(default=0)  # the engine's critical errors with a flag
    scored = models.IntegerField(default=0)  # 1 for a whole audit, which has a quality score

    # Of a release only.
    heard_ms = models.IntegerField(default=0)
    turnaround_s = models.IntegerField(default=0)
    due = models.IntegerField(default=0)  # 1 if it had a due time,
    on_time = models.IntegerField(default=0)  # and 1 if it met that
    heard_flags = models.IntegerField(default=0)
    caught_flagged = models.IntegerField(default=0)  # the scribe's misses that a lead corrected
    caught_unflagged = models.IntegerField(default=0)
    critical_amendments = models.IntegerField(default=0)

    class Meta:
        indexes = (
            models.Index(fields=["team", "released_at", "stratum"], name="fact_dates"),
            models.Index(fields=["team", "stratum", *_READ_OF_EVERY_RELEASE], name="fact_releases"),
        )

    def __str__(self) -> str:
        return f"fact {self.pk}"


for _name in score_columns():
    _kind = models.FloatField if _name.endswith("expected") else models.IntegerField
    Fact.add_to_class(_name, _kind(default=0))


class TermCount(models.Model):
    """How often a term was said in a fact's audio, and how often the engine missed it."""

    fact = models.ForeignKey(Fact, models.CASCADE, related_name="term_counts")
    term = models.ForeignKey(Term, models.PROTECT, related_name="+", db_index=False)
    stratum = models.SmallIntegerField(choices=Stratum)  # the fact's
    mentions = models.IntegerField()
    term_misses = models.IntegerField()

    class Meta:
        # It holds all that is asked of a term, so the table itself is never read.
        indexes = (
            models.Index(
                fields=["term", "stratum", "fact", "mentions", "term_misses"], name="term_counts"
            ),
        )

    def __str__(self) -> str:
        return f"term count {self.pk}"


class Mishearing(models.Model):
    """One place where the engine missed a term. It has one row, however many people noticed."""

    fact = models.ForeignKey(Fact, models.CASCADE, related_name="mishearings")
    term = models.ForeignKey(Term, models.PROTECT, related_name="+", db_index=False)
    heard_as = models.TextField()  # empty where the term was left out

    # Copies of the fact's, which filter in half the time that a join would take.
    team = models.BigIntegerField()
    released_at = models.DateTimeField()
    engine = models.BigIntegerField()
    specialty = models.BigIntegerField()
    clinician = models.BigIntegerField()
    client = models.BigIntegerField()
    model = models.BigIntegerField()
    scribe = models.BigIntegerField(null=True)

    class Meta:
        indexes = (models.Index(fields=["term", "team", "heard_as"], name="mishearing_wordings"),)

    def __str__(self) -> str:
        return f"mishearing {self.pk}"


class Casebook(models.Model):
    """The cases behind a fact's counts: see cases.py."""

    fact = models.OneToOneField(Fact, models.CASCADE, primary_key=True, related_name="casebook")
    texts = models.JSONField()
    cases = models.JSONField()

    def __str__(self) -> str:
        return f"casebook {self.pk}"


class CountRequest(models.Model):
    """Tells a count job which conversation to look at."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="count_request")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    asked = models.PositiveIntegerField(default=0)  # so that a job can tell that it is out of date

    def __str__(self) -> str:
        return f"count request {self.pk}"
