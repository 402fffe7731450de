"""A conversation's text: as uploaded, as it is now, and the revisions in between."""

from typing import Self

from django.db import models
from django.utils import timezone

from detector.transcripts import values
from reviewapp.accounts.models import User
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.operations import Cut
from reviewapp.conversations.words import StoredWord, load_words

MAX_SEGMENT_CHARACTERS = 20_000


class Original(models.Model):
    """The transcript as uploaded, never changed: its file, and its words as they were read."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="original")
    file_name = models.CharField(max_length=255)
    upload_key = models.CharField(max_length=100)
    segments = models.JSONField()  # each has a Segment's speaker, start_ms, end_ms and stored_words
    cuts = models.JSONField(default=list)  # the Cuts that the first revision found
    first_times = models.JSONField(default=list)  # each word's [id, start_ms, end_ms], once checked

    def __str__(self) -> str:
        return f"original {self.pk}"

    def as_transcript(self) -> values.Transcript:
        return values.Transcript(tuple(Segment(**fields).as_value() for fields in self.segments))


class SegmentQuerySet(models.QuerySet["Segment"]):
    def current(self) -> Self:
        return self.filter(replaced_by=None)


class Segment(models.Model):
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="segments")
    position = models.PositiveIntegerField()
    version = models.PositiveIntegerField(default=1)  # counts changes of text, not of times
    speaker = models.TextField(blank=True)
    start_ms = models.PositiveIntegerField(null=True)
    end_ms = models.PositiveIntegerField(null=True)
    stored_words = models.JSONField(default=list)
    removed_words = models.JSONField(default=list)  # the engine's, which can be typed back
    terms = models.JSONField(default=list)
    cant_tell = models.PositiveIntegerField(default=0)  # how many places have that verdict
    needs_recheck = models.BooleanField(default=False)
    stamp = models.PositiveIntegerField(default=0)  # the conversation's, when this last changed
    # A recut segment stays for a restore, and to tell a late write where its words went.
    replaced_by = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")

    objects = SegmentQuerySet.as_manager()

    class Meta:
        ordering = ("position",)
        indexes = (models.Index(fields=["conversation", "position"], name="segment_order"),)

    def __str__(self) -> str:
        return f"segment {self.pk}"

    @property
    def words(self) -> list[StoredWord]:
        return load_words(self.stored_words)

    @property
    def removed(self) -> list[StoredWord]:
        return load_words(self.removed_words)

    @property
    def cut(self) -> Cut:
        return Cut(self.pk, self.speaker, len(self.stored_words))

    @property
    def word_ids(self) -> tuple[int, ...]:
        return tuple(word[0] for word in self.stored_words)

    @property
    def span_ms(self) -> tuple[int, int] | None:
        return (
            None if self.start_ms is None or self.end_ms is None else (self.start_ms, self.end_ms)
        )

    def successor(self) -> "Segment":
        """This segment or, if it was recut, the one that has its first word."""
        return self.replaced_by.successor() if self.replaced_by else self

    def as_value(self) -> values.Segment:
        words = tuple(word.as_word() for word in self.words)
        return values.Segment(words, self.speaker or None, self.start_ms, self.end_ms)


class Origin(models.TextChoices):
    TYPED = "typed"
    SUGGESTION = "suggestion"
    STYLE = "style"
    AUDIT = "audit"
    REFERENCE = "reference"  # imported as a complete review
    RESTORE = "restore"
    CHECK = "check"  # it split a segment that proved too long


class Revision(models.Model):
    """One saved change. Applied to the original in order of id, revisions give the current text."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="revisions")
    operations = models.JSONField()  # see operations.py
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    by_lead = models.BooleanField(default=False)  # its author was a QA lead at the time
    origin = models.CharField(max_length=16, choices=Origin)
    client_id = models.UUIDField(null=True)
    # These two tell a retry from a client id that is used again, and give it the same answer.
    versions_seen = models.JSONField(default=dict)
    stamp_seen = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("id",)
        constraints = (
            models.UniqueConstraint(
                fields=["conversation", "client_id"], name="one_revision_a_client_id"
            ),
        )

    def __str__(self) -> str:
        return f"revision {self.pk}"
