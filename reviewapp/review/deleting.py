from django.db import connection, transaction
from django.http import HttpRequest

from reviewapp.accounts.access import require_role, signed_in_user
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action, Role, User
from reviewapp.checks.rechecks import recheck_jobs
from reviewapp.common.files import remove_on_commit
from reviewapp.conversations.deletions import note_deletion, remove_unneeded
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.recording import Recording
from reviewapp.review import signals


@transaction.atomic
def delete_and_log(request: HttpRequest, conversation_id: int) -> None:
    """In one transaction, so that no crash leaves a deletion out of the log."""
    delete_conversation(conversation_id, signed_in_user(request))
    log_access(request, Action.DELETE, conversation_id)


@transaction.atomic
def delete_conversation(conversation_id: int, user: User) -> None:
    """Remove every live copy, the audio included unless another conversation shares it.

    A worker that is busy with it loses its lease, and so stores nothing.
    """
    require_role(user, Role.ADMIN)
    signals.deleting.send(Conversation, team_id=user.team_id, conversation_id=conversation_id)
    conversation = Conversation.objects.locked(conversation_id)
    recording = Recording.objects.select_for_update().get(pk=conversation.recording_id)
    jobs = [conversation.check_job, *recheck_jobs(conversation)]
    remove_on_commit([conversation.original.upload_key])
    note_deletion(conversation)
    conversation.delete()
    remove_unneeded(recording)
    if not recording.conversations.exists():
        jobs.append(recording.prepare_job)
        recording.delete()
    for job in jobs:
        job.delete()
    transaction.on_commit(empty_write_ahead_log, robust=True)


def empty_write_ahead_log() -> None:
    """SQLite overwrites deleted rows, but older copies of their pages stay in its log.

    Saves wait while this does, so it soon gives way to a long reader. The scheduler tries again.
    """
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            (usual_ms,) = cursor.execute("PRAGMA busy_timeout").fetchone()
            cursor.execute("PRAGMA busy_timeout=100")
            try:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                cursor.execute(f"PRAGMA busy_timeout={usual_ms}")
