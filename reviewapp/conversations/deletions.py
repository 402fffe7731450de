"""What deleting by hand and by the clock share, and knowing deleted files when they come again."""

import hashlib
from collections.abc import Collection

from django.db import models

from reviewapp.common.files import remove_on_commit
from reviewapp.conversations.incoming import IncomingText, unspaced
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.deletion import DeletedPair
from reviewapp.conversations.models.recording import Recording
from reviewapp.jobs.models import Job, JobState


class DeletedError(Exception):
    """The team has deleted a conversation that was made of these files."""


def note_deletion(conversation: Conversation) -> None:
    """It holds for each file that it had, its words in any other format, and its audio alone."""
    texts = {
        conversation.transcript_sha256,
        *conversation.replaced.values_list("sha256", flat=True),
        unspaced(conversation.original.as_transcript()),
        "",
    }
    hashes = (_pair_hash(conversation.recording, text) for text in texts)
    pairs = [DeletedPair(team_id=conversation.team_id, sha256=sha256) for sha256 in hashes]
    DeletedPair.objects.bulk_create(pairs, ignore_conflicts=True)


def require_never_deleted(recording: Recording, text: IncomingText) -> None:
    hashes = [_pair_hash(recording, form) for form in (text.sha256, unspaced(text.transcript))]
    if DeletedPair.objects.filter(team_id=recording.team_id, sha256__in=hashes).exists():
        raise DeletedError


def _pair_hash(recording: Recording, text: str) -> str:
    return hashlib.sha256(f"{recording.sha256} {text}".encode()).hexdigest()


def remove_unneeded(recording: Recording) -> None:
    """Of a locked recording, what none of its conversations has a use for any longer.

    The row stays, with the hash that fixes its split, for as long as a conversation names it.
    """
    if not recording.conversations.filter(audio_expired_at=None).exists():
        remove_on_commit(recording.stored_keys())
        keeping = [Conversation._meta.label, "learning.Exclusion"]
        delete_dependents(recording, keeping)
        close_job(recording.prepare_job)
        recording.upload_key = recording.playback_key = recording.peaks_key = ""
    if not recording.conversations.filter(text_expired_at=None).exists():
        Job.objects.filter(pk=recording.prepare_job_id).update(error="")
        recording.file_name = ""  # it may be a patient's
    recording.save(update_fields=["upload_key", "playback_key", "peaks_key", "file_name"])


def delete_dependents(row: models.Model, keeping: Collection[str]) -> None:
    """Every row of any app that points at this one, but for the models with these labels."""
    for relation in row._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel):
            model = relation.field.model
            if model._meta.label not in keeping:
                model._base_manager.filter(**{relation.field.name: row}).delete()


def close_job(job: Job) -> None:
    """What it worked on has gone, so nobody can retry it. Its error may have named a file."""
    Job.objects.filter(pk=job.pk).update(state=JobState.DONE, token=None, error="")
