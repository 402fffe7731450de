"""Which model judges a conversation, and having the serving one judge it again."""

from django.db import transaction
from django.db.models import OuterRef, Subquery

from reviewapp.checks.models import Check
from reviewapp.conversations.models.conversation import (
    Conversation,
    ConversationQuerySet,
    ReviewState,
)
from reviewapp.jobs.models import JobState
from reviewapp.jobs.queueing import run_again
from reviewapp.registry.models import ModelVersion
from reviewapp.registry.versions import serving_version, shipped_version


def keeps_its_flags(conversation: Conversation) -> bool:
    """Once someone has opened it, a change of model must not move what they are working on."""
    return bool(conversation.checked_at) and conversation.review_state != ReviewState.UNREVIEWED


def version_for_check(conversation: Conversation) -> ModelVersion:
    serving = serving_version(conversation.team_id)
    has_learnt_it = conversation.recording.sha256 in serving.automatic_recordings
    if has_learnt_it or keeps_its_flags(conversation):
        return version_that_checked(conversation)
    return serving


def version_that_checked(conversation: Conversation) -> ModelVersion:
    """The shipped model stands in for an earlier release's, and for one that was deleted."""
    checks = conversation.checks.filter(is_recheck=False).select_related("model_version")
    last = checks.defer("model_version__card").last()
    return last.model_version if last and last.model_version.files else shipped_version()


def checked_by_other_models(team_id: int) -> ConversationQuerySet:
    """Those that nobody has begun on, and that the serving model may judge but has not."""
    checks = Check.objects.filter(conversation=OuterRef("pk"), is_recheck=False).order_by("-pk")
    waiting = Conversation.objects.filter(
        team_id=team_id,
        finished_at=None,
        review_state=ReviewState.UNREVIEWED,
        check_job__state__in=[JobState.DONE, JobState.FAILED],
    )
    serving = serving_version(team_id)
    return (
        waiting.exclude(checked_at=None)
        .exclude(recording__sha256__in=serving.automatic_recordings)
        .alias(checked_by=Subquery(checks.values("model_version")[:1]))
        .exclude(checked_by=serving.pk)
    )


def check_unreviewed_again(team_id: int) -> int:
    """Their flags stay until the new ones are stored. Returns how many were queued."""
    conversations = list(checked_by_other_models(team_id).select_related("check_job"))
    with transaction.atomic():
        return sum(run_again(conversation.check_job) for conversation in conversations)
