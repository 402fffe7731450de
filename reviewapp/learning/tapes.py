"""A team's speech for adapting the encoder: what people reviewed, then what is predicted clean."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from django.db.models import Exists, OuterRef, QuerySet

from detector.quality.selection import MS_AN_HOUR, Rule, Utterance, hours_of, select
from detector.training.adaptation.speech import Speech, Tape
from reviewapp.checks.findings import is_mismatched
from reviewapp.checks.models import Flag, Outcome, SegmentScores
from reviewapp.common.files import open_stored
from reviewapp.conversations.models.conversation import ConversationQuerySet
from reviewapp.conversations.models.recording import Recording
from reviewapp.learning.labels.sheet import Sheet
from reviewapp.learning.labels.texts import is_blank
from reviewapp.learning.lessons import Hear
from reviewapp.learning.models import LabelSet

Spoken = dict[Recording, list[Speech]]


def reviewed_speech(sets: QuerySet[LabelSet], most_hours: float) -> Spoken:
    """From the newest `most_hours` of recordings, since a run's time and disk grow with those.

    Of a recording's transcripts, the one with the most known text is taken.
    """
    rows = sets.filter(clip_ms__gt=0).select_related(
        "conversation__original", "conversation__recording"
    )
    spoken: Spoken = {}
    hours = 0.0
    for row in rows.order_by("-conversation__recording__pk", "-clip_ms", "pk").iterator(100):
        if (recording := row.conversation.recording) not in spoken:
            spoken[recording] = _known_stretches(row)
            hours += (recording.duration_ms or 0) / MS_AN_HOUR
        if hours >= most_hours:
            break
    return spoken


def automatic_speech(
    conversations: ConversationQuerySet, reviewed: Spoken, most_hours: float
) -> tuple[Spoken, list[int]]:
    """From the newest recordings, up to `most_hours`, with the conversations that it is from."""
    spoken: Spoken = {}
    sources, hours = set[int](), 0.0
    recordings = Recording.objects.filter(pk__in=conversations.values("recording"))
    for recording in recordings.order_by("-pk").iterator(100):
        known = reviewed.get(recording, ())
        candidates = _utterances(conversations.filter(recording=recording))
        unheard = (its for its in candidates if not any(map(_speech(its).overlaps, known)))
        if kept := select(unheard, Rule.EARMARK):
            spoken[recording] = list(map(_speech, kept))
            sources.update(int(utterance.source) for utterance in kept)
            hours += hours_of(kept)
        if hours >= most_hours:
            break
    return spoken, sorted(sources)


def tapes_of(reviewed: Spoken, automatic: Spoken, hear: Hear) -> list[Tape]:
    return [
        Tape(
            recording.sha256,
            partial(open_stored, recording.upload_key),
            partial(hear, recording),
            reviewed.get(recording, ()),
            automatic.get(recording, ()),
        )
        for recording in sorted({*reviewed, *automatic}, key=lambda recording: recording.pk)
    ]


def _known_stretches(label_set: LabelSet) -> list[Speech]:
    """Neighbouring clips are joined, since a word typed at an edge may belong to either."""
    engines = [word.text for word in label_set.conversation.original.as_transcript().words]
    stretches, stop = list[Speech](), None
    for clip in Sheet.from_json(label_set.sheet).clips:
        words = tuple(clip.text.split() if clip.text else engines[clip.first : clip.stop])
        if clip.first == stop:
            before = stretches[-1]
            stretches[-1] = replace(before, end_ms=clip.end_ms, words=before.words + words)
        else:
            stretches.append(Speech(clip.start_ms, clip.end_ms, words))
        stop = clip.stop
    return stretches


def _utterances(conversations: ConversationQuerySet) -> Iterator[Utterance]:
    """One wrong drug hardly moves a segment's error rate, so any flag still in doubt bars it."""
    doubts = Flag.objects.filter(segment=OuterRef("segment"), is_current=True, outcome=Outcome.OPEN)
    for conversation in conversations.order_by("pk"):
        scores = SegmentScores.objects.filter(
            ~Exists(doubts),
            is_current=True,
            segment__in=conversation.segments.current().filter(needs_recheck=False, cant_tell=0),
        )
        for row in scores.select_related("segment").order_by("segment__position"):
            words, rate = row.segment.as_value().words, row.predicted_error_rate
            is_usable = words and not any(is_blank(word.text) for word in words)
            if is_usable and rate is not None and not is_mismatched(conversation):
                yield Utterance(str(conversation.pk), Path(), 0, words, {Rule.EARMARK: rate})


def _speech(utterance: Utterance) -> Speech:
    words = tuple(word.text for word in utterance.words)
    return Speech(utterance.start_ms, utterance.end_ms, words, utterance.rates[Rule.EARMARK])
