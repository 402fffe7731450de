"""When facts are written: by a job, so that nobody who finishes a review waits for them."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.db.models.signals import post_delete
from django.dispatch import receiver

from reviewapp.audits.signals import audit_changed
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.dashboards.facts import facts_of
from reviewapp.dashboards.models import CountRequest
from reviewapp.dashboards.storing import forget_unused_names, store_facts
from reviewapp.jobs.leases import Lease
from reviewapp.jobs.models import Job, JobKind, JobState
from reviewapp.jobs.queueing import enqueue, run_again
from reviewapp.review.models import Release, Source
from reviewapp.review.signals import rejected, released


class _OutdatedError(Exception):
    """The conversation changed while it was being counted."""


def run_count(lease: Lease) -> None:
    count(CountRequest.objects.get(job=lease.job).conversation_id, lease.committing)


def count(
    conversation_id: int,
    committing: Callable[[], AbstractContextManager[None]] = transaction.atomic,
) -> None:
    """Compares with no lock held, and starts again if there was news meanwhile."""
    asked = CountRequest.objects.filter(conversation=conversation_id).values_list("asked")
    while True:
        asked_before = asked.first()
        found = facts_of(Conversation.objects.get(pk=conversation_id))
        with suppress(_OutdatedError), committing():
            conversation = Conversation.objects.locked(conversation_id)
            if asked.first() != asked_before:
                raise _OutdatedError
            if not conversation.text_expired_at:  # its facts can no longer be worked out again
                store_facts(conversation, found)
            return


def request_count(conversation: Conversation) -> None:
    """The conversation must be locked."""
    requests = CountRequest.objects.filter(conversation=conversation)
    if requests.update(asked=F("asked") + 1):
        run_again(requests.get().job)
    else:
        CountRequest.objects.create(conversation=conversation, job=enqueue(JobKind.COUNT))


def unfinished_requests() -> QuerySet[CountRequest]:
    unfinished = (JobState.QUEUED, JobState.RUNNING, JobState.FAILED)
    return CountRequest.objects.filter(job__state__in=unfinished, job__kind=JobKind.COUNT)


def uncounted(team_id: int) -> dict[str, int]:
    requests = unfinished_requests().filter(conversation__team_id=team_id)
    has_failed = Q(job__state=JobState.FAILED)
    return requests.aggregate(waiting=Count("pk"), failed=Count("pk", filter=has_failed))


@receiver(released)
def _follow_release(release: Release, **details: Any) -> None:
    if release.source == Source.REFERENCE and details["is_new"]:
        # No scribe is waiting, and an import's figures must be there once its status is done.
        count(release.conversation_id)
    else:
        request_count(release.conversation)


@receiver(audit_changed)
def _follow_audit(conversation: Conversation, **details: Any) -> None:
    request_count(conversation)


@receiver(rejected)
def _follow_rejection(conversation: Conversation, **details: Any) -> None:
    if conversation.release_number:
        store_facts(conversation, [])
        request_count(conversation)  # so that a count that is under way does not bring them back


@receiver(post_delete, sender=Conversation)
def _follow_deletion(instance: Conversation, **details: Any) -> None:
    if instance.release_number:
        forget_unused_names(instance.team_id)


@receiver(post_delete, sender=CountRequest)
def _remove_job(instance: CountRequest, **details: Any) -> None:
    Job.objects.filter(pk=instance.job_id).delete()
