"""Stored labels as the detector's Lessons. Audio, hearings and features are read only if asked."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet

from detector.checking.checker import Checker
from detector.hearing.values import Hearing
from detector.lexicon.terms import Lexicon
from detector.training.lessons import Lesson
from reviewapp.checks.hearings import audio_of
from reviewapp.common.files import open_stored, storing_files
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.recording import Recording
from reviewapp.learning.labels.sheet import Sheet
from reviewapp.learning.models import CachedFeatures, LabelSet

Hear = Callable[[Recording, Checker], Hearing]


def lessons_of(sets: QuerySet[LabelSet], lexicon: Lexicon, hear: Hear) -> list[Lesson]:
    rows = sets.select_related("conversation__original", "conversation__recording")
    return [_lesson(row, lexicon, hear) for row in rows.order_by("conversation").iterator(100)]


def _lesson(label_set: LabelSet, lexicon: Lexicon, hear: Hear) -> Lesson:
    conversation, sheet = label_set.conversation, Sheet.from_json(label_set.sheet)
    recording = conversation.recording
    return Lesson(
        name=f"conversation-{conversation.pk}",
        recording=recording.sha256,
        words=conversation.original.as_transcript().words,
        passages=sheet.passages,
        mistakes=sheet.ordered_mistakes(),
        knows_word=sheet.knows_word,
        knows_gap=sheet.knows_gap,
        blind_chance=np.array(sheet.chances, np.float32),
        lexicon=lexicon,
        hearing=partial(hear, recording),
        audio=audio_of(recording),
        cached=partial(_cached, conversation.pk),
    )


def _cached(conversation_id: int, name: str, compute: Callable[[], bytes]) -> bytes:
    rows = CachedFeatures.objects.filter(conversation_id=conversation_id)
    with (
        suppress(CachedFeatures.DoesNotExist, FileNotFoundError),
        open_stored(rows.get(name=name).key) as file,
    ):
        return file.read()
    content = compute()
    with storing_files() as store:
        key = store("features", ContentFile(content))
        with transaction.atomic():
            Conversation.objects.locked(conversation_id)  # so that it is not being deleted
            rows.delete()  # also those of an earlier encoder or vocabulary
            CachedFeatures.objects.create(conversation_id=conversation_id, name=name, key=key)
    return content
