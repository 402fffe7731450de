"""What `Conversation.status` derives from a row and its jobs, as conditions for a query."""

from datetime import datetime

from django.db.models import Q

from reviewapp.conversations.models.conversation import ReviewState, Status
from reviewapp.jobs.models import JobState

_HAD_AUDIO = Q(recording__playback_key__gt="") | Q(audio_expired_at__isnull=False)
_IS_PREPARED = Q(checked_at__isnull=False) & _HAD_AUDIO
_IS_CHECKED = Q(rejection="") & _IS_PREPARED
_IS_WAITING = Q(rejection="") & ~_IS_PREPARED
_HAS_FAILED = Q(check_job__state=JobState.FAILED) | Q(recording__prepare_job__state=JobState.FAILED)
_IS_QUEUED = Q(check_job__state=JobState.QUEUED)

CONDITION_OF_STATUS: dict[str, Q] = {
    Status.QUEUED: _IS_WAITING & ~_HAS_FAILED & _IS_QUEUED,
    Status.CHECKING: _IS_WAITING & ~_HAS_FAILED & ~_IS_QUEUED,
    Status.FAILED: _IS_WAITING & _HAS_FAILED,
    Status.READY: _IS_CHECKED & Q(review_state=ReviewState.UNREVIEWED),
    Status.IN_REVIEW: _IS_CHECKED & Q(review_state=ReviewState.IN_REVIEW),
    Status.HELD: _IS_CHECKED & Q(review_state=ReviewState.HELD),
    Status.DONE: _IS_CHECKED & Q(review_state=ReviewState.DONE),
    Status.REJECTED: ~Q(rejection=""),
}


def changed_since(moment: datetime) -> Q:
    """A job that fails, or audio that becomes ready, changes the status but not the row."""
    return (
        Q(changed_at__gte=moment)
        | Q(check_job__finished_at__gte=moment)
        | Q(recording__prepare_job__finished_at__gte=moment)
    )
