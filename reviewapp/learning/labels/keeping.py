"""Labels follow from a conversation's rows. They are worked out when needed, never on a save."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Abs, Coalesce
from django.utils import timezone

from detector.labels.passages import share_ms
from reviewapp.accounts.models import Team
from reviewapp.audits.models import Audit
from reviewapp.checks.findings import is_mismatched
from reviewapp.conversations.models.conversation import Conversation, ConversationQuerySet
from reviewapp.learning.exclusions import labelled, teaching
from reviewapp.learning.labels.audits import audit_sheet
from reviewapp.learning.labels.reviews import Review
from reviewapp.learning.labels.sheet import Sheet
from reviewapp.learning.models import LabelSet, TypedTerm
from reviewapp.learning.proposals import typed_terms
from reviewapp.registry.current import detection_for
from reviewapp.registry.models import VocabularyTerm

_MOST_TRIES = 3
_SAME_WEIGHT = 1e-6
_REQUEST_SECONDS = 0.5
_QUIET_TIME = timedelta(minutes=1)


def outdated(team_id: int, *, with_chances: bool = False) -> ConversationQuerySet:
    """Those that have changed, or hold a typed term that has since joined the vocabulary.

    Each audit moves the chances of others, which matters only to training and the export.
    """
    own = {"conversation": OuterRef("pk")}
    current = LabelSet.objects.filter(is_current=True, as_of=OuterRef("changed_at"), **own)
    if with_chances:
        audits = Audit.objects.filter(conversation=OuterRef("conversation")).order_by()
        weight = Subquery(audits.values("conversation").annotate(sum=Sum("weight")).values("sum"))
        moved = Abs(Coalesce(weight, 0.0) - F("audit_weight"))
        current = current.alias(moved=moved).filter(moved__lt=_SAME_WEIGHT)
    vocabulary = VocabularyTerm.objects.filter(team_id=team_id).values("key")
    added = TypedTerm.objects.filter(key__in=vocabulary, **own)
    return labelled(team_id).filter(~Exists(current) | Exists(added), text_expired_at=None)


def current_sets(team_id: int) -> QuerySet[LabelSet]:
    return LabelSet.objects.filter(
        is_current=True, labels__gt=0, conversation__in=teaching(team_id)
    )


def update_labels(conversations: ConversationQuerySet) -> Iterator[float]:
    """Gives the share that is done after each one, so that the caller can report it or stop."""
    ids = list(conversations.values_list("pk", flat=True))
    for count, pk in enumerate(ids, 1):
        with suppress(Conversation.DoesNotExist):
            _update(pk)
        yield count / len(ids)


def update_some_labels(team_id: int) -> None:
    """As many as a request can wait for."""
    deadline = time.monotonic() + _REQUEST_SECONDS
    for _ in update_labels(outdated(team_id)):
        if time.monotonic() > deadline:
            return


def update_quiet_labels() -> None:
    """For an idle worker, so that little is left to do when someone is waiting."""
    for team_id in Team.objects.values_list("pk", flat=True):
        quiet = outdated(team_id).filter(changed_at__lt=timezone.now() - _QUIET_TIME)
        for _ in update_labels(quiet):
            pass
    time.sleep(_QUIET_TIME.total_seconds())


def _update(conversation_id: int) -> None:
    """It holds no lock while it reads, so it starts again if an edit has landed meanwhile."""
    rows = Conversation.objects.filter(pk=conversation_id)
    for _ in range(_MOST_TRIES):
        conversation = rows.select_related("original", "recording").get()
        try:
            if _store_if_unchanged(conversation):
                return
        except (LookupError, ValueError):
            if rows.filter(stamp=conversation.stamp).exists():
                raise


def _store_if_unchanged(conversation: Conversation) -> bool:
    weight = conversation.audits.aggregate(sum=Sum("weight", default=0))["sum"]
    review = Review(conversation, detection_for(conversation.team_id).lexicon)
    fields = _stored_fields(_sheet_of(conversation, review))
    terms, sets = typed_terms(conversation, review), conversation.label_sets
    with transaction.atomic():
        locked = Conversation.objects.locked(conversation.pk)
        if locked.labels_expired_at or locked.text_expired_at:
            return True
        if locked.stamp != conversation.stamp:
            return False
        if not sets.filter(is_current=True, sha256=fields["sha256"]).exists():
            sets.filter(runs=None).delete()
            sets.update(is_current=False)
            sets.create(**fields)
        sets.filter(is_current=True).update(as_of=conversation.changed_at, audit_weight=weight)
        TypedTerm.objects.filter(conversation=conversation).delete()
        TypedTerm.objects.bulk_create(terms)
    return True


def _sheet_of(conversation: Conversation, review: Review) -> Sheet:
    if is_mismatched(conversation):  # its words say nothing about this audio
        return Sheet.blank(len(review.text.engines))
    sheet = review.sheet()
    if audited := audit_sheet(conversation, review, sheet.passages):
        sheet.overrule(audited)
    return sheet


def _stored_fields(sheet: Sheet) -> dict[str, Any]:
    stored = sheet.as_json()
    return {
        "sheet": stored,
        "sha256": hashlib.sha256(json.dumps(stored).encode()).hexdigest(),
        "labels": int(sheet.knows_word.sum() + sheet.knows_gap.sum()),
        "errors": len(sheet.mistakes),
        "medical_errors": sum(mistake.is_medical for mistake in sheet.mistakes),
        "blind_ms": share_ms(sheet.passages, np.array(sheet.chances) > 0),
        "clip_ms": sum(clip.end_ms - clip.start_ms for clip in sheet.clips),
    }
