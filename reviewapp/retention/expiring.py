"""Deleting by the clock. Each part of a conversation goes in a transaction of its own."""

import time
from collections.abc import Callable

from django.db import transaction
from django.utils import timezone

from reviewapp.accounts.models import AccessEvent, Action, Via
from reviewapp.audits.models import Audit, AuditSettings
from reviewapp.checks.rechecks import recheck_jobs
from reviewapp.common.files import remove_on_commit
from reviewapp.conversations.deletions import (
    close_job,
    delete_dependents,
    note_deletion,
    remove_unneeded,
)
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.recording import Recording
from reviewapp.conversations.models.text import Original
from reviewapp.dashboards.models import Casebook, Fact, Mishearing, TermCount
from reviewapp.dashboards.storing import forget_unused_names
from reviewapp.learning.labels.keeping import outdated, update_labels
from reviewapp.learning.models import CachedFeatures, LabelSet
from reviewapp.learning.withdrawing import withdraw
from reviewapp.retention.clocks import due
from reviewapp.retention.models import Part, Policy

# Any other table that names a conversation goes with its text, so a new one cannot be forgotten.
_OUTLIVE_THE_TEXT = (Original, Audit, Fact, LabelSet, CachedFeatures)
_PATIENT_DETAILS = ("title", "patient", "encounter", "external_id")
_OPEN_COUNTS = ("open_critical", "open_major", "open_minor", "open_questions", "cant_tell")


def apply_retention() -> None:
    """A conversation that cannot be deleted holds up no other."""
    failure: Exception | None = None
    for policy in Policy.objects.all():
        for part in _EXPIRE:
            for pk in list(due(policy, part).values_list("pk", flat=True)):
                started = time.monotonic()
                try:
                    _expire_if_due(policy.team_id, part, pk)
                except Exception as error:
                    failure = error
                time.sleep(time.monotonic() - started)  # SQLite has one write lock for everyone
    if failure:
        raise failure


def _expire_if_due(team_id: int, part: Part, pk: int) -> None:
    if part == Part.TEXT:  # labels that outlive it can never be worked out again
        list(update_labels(outdated(team_id, with_chances=True).filter(pk=pk)))
    with transaction.atomic():
        AuditSettings.locked(team_id)
        policy = Policy.locked(team_id)
        recording = Recording.objects.filter(conversations=pk).values("pk")
        sharing = Conversation.objects.filter(recording__in=recording)
        list(sharing.order_by("pk").select_for_update().values_list("pk"))
        list(Recording.objects.filter(pk__in=recording).select_for_update().values_list("pk"))
        chosen = sharing if part == Part.AUDIO else sharing.filter(pk=pk)
        # Asked again under the locks: it may have been reopened, held or given more time.
        for conversation in due(policy, part).filter(pk__in=chosen):
            _EXPIRE[part](conversation)
            conversation.change(**{part.expiry_field: timezone.now()})
            remove_unneeded(conversation.recording)
            AccessEvent.objects.create(
                team_id=team_id,
                action=Action.EXPIRE,
                conversation_id=conversation.pk,
                detail=part,
                via=Via.SCHEDULE,
            )


def _expire_labels(conversation: Conversation) -> None:
    withdraw(conversation.team_id, Conversation.objects.filter(pk=conversation.pk))
    conversation.label_sets.all().delete()
    if conversation.text_expired_at:
        Original.objects.filter(conversation=conversation).update(segments=[])


def _expire_audio(conversation: Conversation) -> None:
    """Labels that are withdrawn here are worked out again from the text, when asked for."""
    withdraw(conversation.team_id, Conversation.objects.filter(pk=conversation.pk))
    recheck_jobs(conversation).delete()
    close_job(conversation.check_job)
    if conversation.text_expired_at and not conversation.labels_expired_at:
        _expire_labels(conversation)
        conversation.change(labels_expired_at=timezone.now())


def _expire_text(conversation: Conversation) -> None:
    """Counts stay, so that the dashboard's rates do. Labels keep the engine's words."""
    note_deletion(conversation)
    recheck_jobs(conversation).delete()
    close_job(conversation.check_job)
    conversation.audits.unfinished().delete()
    conversation.audits.update(release=None, lines=[])
    for audit in conversation.audits.all():
        audit.findings.all().delete()
    for quoting in (Casebook, Mishearing, TermCount):
        quoting.objects.filter(fact__conversation=conversation).delete()
    forget_unused_names(conversation.team_id)
    delete_dependents(conversation, keeping=[model._meta.label for model in _OUTLIVE_THE_TEXT])
    _strip(conversation.original, conversation.label_sets.filter(labels__gt=0).exists())
    conversation.change(
        warnings=None, **dict.fromkeys(_PATIENT_DETAILS, ""), **dict.fromkeys(_OPEN_COUNTS, 0)
    )


def _strip(original: Original, keeps_words: bool) -> None:
    remove_on_commit([original.upload_key])
    original.file_name = original.upload_key = ""
    original.segments = [part | {"speaker": ""} for part in original.segments if keeps_words]
    original.cuts, original.first_times = [], []
    original.save()


# Labels first, so that text which is due with them keeps no words for their sake.
_EXPIRE: dict[Part, Callable[[Conversation], None]] = {
    Part.LABELS: _expire_labels,
    Part.AUDIO: _expire_audio,
    Part.TEXT: _expire_text,
}
