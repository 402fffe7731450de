"""Another transcript for a conversation whose review has not begun. Its id and details stay."""

from django.db import transaction

from reviewapp.accounts.models import User
from reviewapp.checks.rechecks import recheck_jobs
from reviewapp.checks.settling import settle
from reviewapp.common.errors import ConflictError
from reviewapp.common.files import Store, storing_files
from reviewapp.conversations.incoming import IncomingText
from reviewapp.conversations.models.conversation import Conversation, ReviewState, accuracy_fields
from reviewapp.jobs.queueing import run_again
from reviewapp.review.claims import has_work


def replace_transcript(
    conversation_id: int, user: User | None, text: IncomingText, engine: str = ""
) -> None:
    """The earlier file is kept as it was. Sending the present one again changes only the engine."""
    with storing_files() as store, transaction.atomic():
        conversation = Conversation.objects.locked(conversation_id)
        if cause := why_irreplaceable(conversation, user):
            raise ConflictError("review_begun", cause)
        earlier_engine = conversation.engine if conversation.transcript_sha256 else ""  # a draft's
        conversation.change(engine=engine or text.engine or earlier_engine)
        if text.sha256 == conversation.transcript_sha256:
            return
        conversation.replaced.create(
            file_name=conversation.original.file_name,
            upload_key=conversation.original.upload_key,
            sha256=conversation.transcript_sha256,
            replaced_by=user,
        )
        conversation.listenings.all().delete()  # what was heard was heard against other words
        conversation.change(
            transcript_sha256=text.sha256,
            review_state=ReviewState.UNREVIEWED,
            claimed_by=None,
            claim_ends_at=None,
            heard_ms=0,
        )
        start_over(conversation, text, store)
        run_again(conversation.check_job)


def why_irreplaceable(conversation: Conversation, user: User | None) -> str | None:
    """Opening a conversation claims it, but only an edit or a ruling begins its review."""
    if has_work(conversation):
        return "Its review has begun, and another transcript would lose that work."
    if conversation.holder not in (None, user):
        return f"{conversation.holder} is reviewing this conversation."
    return None


def start_over(conversation: Conversation, text: IncomingText, store: Store) -> None:
    """Give a locked conversation a new original, and drop all that was found in the old one."""
    recheck_jobs(conversation).delete()
    conversation.checks.all().delete()
    conversation.segments.all().delete()
    conversation.original.delete()
    text.store_in(conversation, store)
    # To a check that is running this is a recut, so it judges the new text with what it has heard.
    conversation.change(
        awaits_draft=False,
        checked_at=None,
        warnings=None,
        recut_stamp=conversation.stamp + 1,
        **accuracy_fields(None),
    )
    settle(conversation, [])
