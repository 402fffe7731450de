"""Which conversations may teach, and marking those that never may."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet

from reviewapp.accounts.models import User
from reviewapp.conversations.models.conversation import (
    Conversation,
    ConversationQuerySet,
    ReviewState,
)
from reviewapp.conversations.models.recording import Split
from reviewapp.learning.models import Exclusion
from reviewapp.learning.withdrawing import withdraw
from reviewapp.registry.versions import lock_models


def labelled(team_id: int) -> ConversationQuerySet:
    return _allowed(team_id).exclude(review_state=ReviewState.UNREVIEWED)


def teaching(team_id: int) -> ConversationQuerySet:
    """Training, the gate, the export and proposals all find their conversations through this."""
    return labelled(team_id).filter(audio_expired_at=None)


def teaching_automatically(team_id: int) -> ConversationQuerySet:
    """Those whose unreviewed words may teach the encoder."""
    whole = _allowed(team_id).filter(audio_expired_at=None, text_expired_at=None)
    return whole.filter(recording__split=Split.TRAIN)


def _allowed(team_id: int) -> ConversationQuerySet:
    kept = Conversation.objects.filter(team_id=team_id, rejection="", labels_expired_at=None)
    checked = kept.exclude(checked_at=None)
    return checked.exclude(recording__in=excluded(team_id).values("recording"))


def excluded(team_id: int) -> ConversationQuerySet:
    own = Conversation.objects.filter(team_id=team_id)
    rules = Exclusion.objects.filter(team_id=team_id)
    clients = {_folded(name) for name in rules.exclude(client="").values_list("client", flat=True)}
    # Matched here, because SQLite ignores the case of ASCII letters only.
    written = own.order_by().values_list("client", flat=True).distinct() if clients else ()
    spellings = [name for name in written if _folded(name) in clients]
    marked = rules.exclude(recording=None).values("recording")
    return own.filter(Q(recording__in=marked) | Q(client__in=spellings))


def exclusions_of(team_id: int) -> QuerySet[Exclusion]:
    own = Exclusion.objects.filter(team_id=team_id).select_related("author", "recording")
    return own.prefetch_related("recording__conversations")


def is_excluded(conversation: Conversation) -> bool:
    return excluded(conversation.team_id).filter(recording=conversation.recording_id).exists()


@transaction.atomic
def exclude_conversation(conversation: Conversation, author: User) -> Exclusion:
    lock_models(conversation.team_id)
    exclusion, _ = Exclusion.objects.get_or_create(
        team_id=conversation.team_id, recording=conversation.recording, defaults={"author": author}
    )
    withdraw(conversation.team_id, conversation.recording.conversations.all())
    return exclusion


@transaction.atomic
def exclude_client(name: str, author: User) -> Exclusion:
    """It holds for the client's later conversations too."""
    if not _folded(name):
        raise ValidationError({"client": "Give the client's name."})
    lock_models(author.team_id)
    rules = Exclusion.objects.filter(team=author.team, recording=None)
    same = (rule for rule in rules if _folded(rule.client) == _folded(name))
    exclusion = next(same, None) or rules.create(team=author.team, client=name, author=author)
    recordings = excluded(author.team_id).values("recording")
    withdraw(author.team_id, Conversation.objects.filter(recording__in=recordings))
    return exclusion


def count_of_client(team_id: int, name: str) -> int:
    spellings = excluded(team_id).values_list("client", flat=True)
    return sum(_folded(spelling) == _folded(name) for spelling in spellings)


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
