"""One conversation's labels, spelt out."""

from typing import Any

from detector.labels.passages import Passage
from detector.labels.reference import WordLabels, label_words
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.learning.exclusions import is_excluded, labelled
from reviewapp.learning.labels.keeping import outdated, update_labels
from reviewapp.learning.labels.sheet import Sheet, Source
from reviewapp.learning.labels.texts import groups_of_words
from reviewapp.registry.current import detection_for


def list_labels(conversation: Conversation) -> dict[str, Any]:
    team_id = conversation.team_id
    list(update_labels(outdated(team_id, with_chances=True).filter(pk=conversation.pk)))
    label_set = conversation.label_sets.filter(
        is_current=True, conversation__in=labelled(team_id)
    ).first()
    texts = [word.text for word in conversation.original.as_transcript().words]
    sheet = Sheet.from_json(label_set.sheet) if label_set else Sheet.blank(len(texts))
    mistakes = sheet.ordered_mistakes()
    truth = label_words(mistakes, len(texts))
    groups = groups_of_words(texts, mistakes, detection_for(team_id).lexicon)
    missing = {m.first: group for m, group in sheet.mistakes.items() if m.first == m.stop}

    def label(row: int, source: Source, is_error: bool, group: str | None) -> dict[str, Any]:
        return {
            "position": row,
            "is_error": is_error,
            "group": group,
            "origin": source.basis,
            "author": source.author,
            "by_lead": source.by_lead,
            "blind_chance": sheet.chances[row],
        }

    return {
        "split": conversation.recording.split,
        "excluded": is_excluded(conversation),
        "audio_expired_at": conversation.audio_expired_at,
        "labels_expired_at": conversation.labels_expired_at,
        "words": [
            label(row, source, truth.wrong[row], groups[row]) | {"text": texts[row]}
            for row, source in enumerate(sheet.words)
            if source
        ],
        "gaps": [
            label(row, source, row in missing, missing.get(row))
            for row, source in enumerate(sheet.gaps)
            if source
        ],
        "segments": list(filter(None, (_segment(part, sheet, truth) for part in sheet.passages))),
    }


def _segment(passage: Passage, sheet: Sheet, truth: WordLabels) -> dict[str, Any] | None:
    """One error settles it, but to be free of errors all of its words must be known."""
    rows = slice(passage.first, passage.stop + (passage.stop == len(sheet.words) - 1))
    is_whole = all(sheet.words[passage.first : passage.stop])
    is_whole = is_whole and all(sheet.gaps[passage.first + 1 : passage.stop])
    has_error = bool((truth.wrong[rows] | truth.gap_before[rows]).any())
    if not (has_error or is_whole):
        return None
    return {
        "first_word": passage.first,
        "word_count": passage.stop - passage.first,
        "has_error": has_error,
        "has_medical_error": bool(truth.medical[rows].any()) or (False if is_whole else None),
    }
