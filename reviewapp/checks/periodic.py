"""Hearings are a cache. One that is dropped is heard again if a check needs it."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils import timezone

from reviewapp.accounts.models import Team
from reviewapp.checks.models import Check
from reviewapp.common.files import remove_on_commit
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.recording import StoredHearing
from reviewapp.registry.versions import serving_version

_IDLE_TIME = timedelta(days=30)
_IDLE_TIME_OUT_OF_SERVICE = timedelta(days=2)  # long enough for a run, an approval or a rollback
_AT_ONCE = 500


def evict_hearings() -> None:
    """The hearing that an unreleased conversation's rechecks use always stays."""
    now = timezone.now()
    checks = Check.objects.filter(conversation=OuterRef("pk"), is_recheck=False).order_by("-pk")
    own = Conversation.objects.filter(recording=OuterRef("recording"))
    own = own.alias(heard_by=Subquery(checks.values("model_version__encoder")[:1]))
    in_use = Q(heard_by=OuterRef("encoder"), finished_at=None) | Q(checked_at=None)
    for team_id in Team.objects.values_list("pk", flat=True):
        released_lately = own.filter(finished_at__gt=now - _IDLE_TIME)
        is_recent = Q(last_used_at__gt=now - _IDLE_TIME) | Q(Exists(released_lately))
        idle = StoredHearing.objects.filter(
            ~Exists(own.filter(in_use)),
            ~(Q(encoder=serving_version(team_id).encoder) & is_recent),
            recording__team_id=team_id,
            last_used_at__lt=now - _IDLE_TIME_OUT_OF_SERVICE,
        )
        while keys := dict(idle.values_list("pk", "key")[:_AT_ONCE]):
            with transaction.atomic():
                StoredHearing.objects.filter(pk__in=keys).delete()
                remove_on_commit(keys.values())


SCHEDULE = {evict_hearings: timedelta(hours=6)}
