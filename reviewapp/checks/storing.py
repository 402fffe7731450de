"""Stores a check's result beside text that people may have gone on editing meanwhile."""

from collections import defaultdict, deque
from dataclasses import asdict, dataclass
from itertools import islice

from django.db import transaction
from django.utils import timezone

from detector.checking.result import CheckedSegment, Result
from detector.lexicon.terms import Lexicon
from detector.transcripts.values import Transcript
from reviewapp.checks.choosing import keeps_its_flags
from reviewapp.checks.findings import (
    doubts_a_person_over_nothing,
    new_flag,
    new_scores,
    stored_terms,
)
from reviewapp.checks.models import Check, Flag, SegmentScores
from reviewapp.checks.rechecks import request_recheck
from reviewapp.checks.settling import settle
from reviewapp.checks.signals import check_stored
from reviewapp.conversations.models.conversation import Conversation, ReviewState, accuracy_fields
from reviewapp.conversations.models.text import Origin, Revision, Segment
from reviewapp.conversations.operations import Recut
from reviewapp.conversations.originals import keep_first_times
from reviewapp.conversations.text import as_transcript
from reviewapp.conversations.words import StoredWord, time_from_neighbours
from reviewapp.registry.models import ModelVersion


class OutdatedError(Exception):
    """The result would change what a person has since begun to work on, so judge again."""


@dataclass(frozen=True, slots=True)
class CheckSnapshot:
    """A conversation's text as it stood when judging began."""

    conversation: Conversation
    segments: list[Segment]
    revision: Revision | None

    @property
    def keeps_cuts(self) -> bool:
        return _has_settled_cuts(self.conversation)

    def transcript(self) -> Transcript:
        # Untouched, the original is judged, so the result is the one that `earmark check` gives.
        if self.keeps_cuts:
            return as_transcript(self.segments)
        return self.conversation.original.as_transcript()


@dataclass(frozen=True, slots=True)
class _Judged:
    checked: CheckedSegment
    words: list[StoredWord]  # those that were judged
    row: Segment


@transaction.atomic
def take_snapshot(conversation_id: int) -> CheckSnapshot:
    conversation = Conversation.objects.locked(conversation_id)
    segments = list(conversation.segments.current())
    return CheckSnapshot(conversation, segments, conversation.revisions.last())


@transaction.atomic
def store_result(
    snapshot: CheckSnapshot, result: Result, model_version: ModelVersion, lexicon: Lexicon
) -> None:
    conversation = Conversation.objects.locked(snapshot.conversation.pk)
    was_recut = conversation.recut_stamp != snapshot.conversation.recut_stamp
    if was_recut or (_has_settled_cuts(conversation) and not snapshot.keeps_cuts):
        raise OutdatedError
    if keeps_its_flags(conversation) and not keeps_its_flags(snapshot.conversation):
        raise OutdatedError
    judged, recut = _match_rows(snapshot, result, conversation.segments.current().in_bulk())
    _store_segments(judged, recut)
    rows = [segment.row for segment in judged]
    if recut:
        _note_splits(conversation, recut, rows)
    check = Check.objects.create(
        conversation=conversation,
        model_version=model_version,
        revision=snapshot.revision,
        warnings=[asdict(warning) for warning in result.warnings],
    )
    _store_findings(check, judged, lexicon)
    is_first = conversation.checked_at is None
    is_as_it_arrived = is_first or snapshot.revision is None
    estimate = accuracy_fields(result.estimated_accuracy) if is_as_it_arrived else {}
    conversation.change(checked_at=timezone.now(), warnings=check.warnings, **estimate)
    settle(conversation, rows + recut)
    if is_first:
        keep_first_times(conversation)
    check_stored.send(
        Check,
        conversation=conversation,
        check=check,
        is_first=is_first,
        duration_ms=result.duration_ms,
    )
    if not conversation.finished_at or any(row.needs_recheck for row in rows):
        request_recheck(conversation)  # of edits made meanwhile, and to warm the worker


def _has_settled_cuts(conversation: Conversation) -> bool:
    return bool(conversation.checked_at) or conversation.review_state != ReviewState.UNREVIEWED


def _match_rows(
    snapshot: CheckSnapshot, result: Result, rows: dict[int, Segment]
) -> tuple[list[_Judged], list[Segment]]:
    """Give each checked segment the row that held just its words, or a new one.

    Also returns the rows that are left over, whose words the check has cut differently.
    """
    unmatched: defaultdict[tuple[int, ...], deque[Segment]] = defaultdict(deque)
    for segment in snapshot.segments:
        unmatched[segment.word_ids].append(segment)  # only empty segments share a key
    all_words = (word for segment in snapshot.segments for word in segment.words)
    judged = []
    for checked in result.segments:
        words = list(islice(all_words, len(checked.words)))
        if same := unmatched[tuple(word.id for word in words)]:
            row = rows[same.popleft().pk]
        else:
            speaker = checked.speaker or ""
            row = Segment(conversation=snapshot.conversation, speaker=speaker, stored_words=words)
        judged.append(_Judged(checked, words, row))
    recut = [segment for segments in unmatched.values() for segment in segments]
    if any(rows[segment.pk].version != segment.version for segment in recut):
        raise OutdatedError
    return judged, recut


def _store_segments(judged: list[_Judged], recut: list[Segment]) -> None:
    for position, segment in enumerate(judged):
        segment.row.position = position
        _take_times(segment)
        if [word[:2] for word in segment.row.words] == [word[:2] for word in segment.words]:
            segment.row.terms = stored_terms(segment.checked.terms)
            segment.row.needs_recheck = False
    rows = [segment.row for segment in judged]
    # An upsert, because bulk_update takes seconds on the rows of a long conversation.
    Segment.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["position", "start_ms", "end_ms", "stored_words", "terms", "needs_recheck"],
    )
    row_of_word = {word_id: row for row in rows for word_id in row.word_ids}
    for row in recut:
        row.replaced_by = row_of_word[row.word_ids[0]]
    Segment.objects.bulk_update(recut, ["replaced_by"], batch_size=200)


def _take_times(segment: _Judged) -> None:
    """Time the row's words by id. Its text stays as it is, even if that has changed since."""
    row, checked = segment.row, segment.checked
    if not checked.words:
        return
    times = {
        word.id: (aligned.start_ms, aligned.end_ms)
        for word, aligned in zip(segment.words, checked.words, strict=True)
    }
    row.start_ms, row.end_ms = checked.start_ms, checked.end_ms
    words = []
    for word in row.words:
        start_ms, end_ms = times.get(word.id, (None, None))
        words.append(word._replace(start_ms=start_ms, end_ms=end_ms))
    row.stored_words = time_from_neighbours(words, *row.span_ms) if row.span_ms else words


def _note_splits(conversation: Conversation, recut: list[Segment], rows: list[Segment]) -> None:
    """Once there are revisions, they can only be replayed if every change of cuts is among them."""
    conversation.change(recut_stamp=conversation.stamp + 1)
    if not conversation.revisions.exists():
        return
    splits = []
    for old in recut:
        ids = set(old.word_ids)
        pieces = (row.cut for row in rows if not ids.isdisjoint(row.word_ids))
        splits.append(Recut((old.cut,), tuple(pieces)).as_json())
    conversation.revisions.create(
        operations=splits, origin=Origin.CHECK, stamp_seen=conversation.stamp
    )


def _store_findings(check: Check, judged: list[_Judged], lexicon: Lexicon) -> None:
    # An update through a join takes PostgreSQL minutes while it believes the tables are empty.
    segments = check.conversation.segments.all()
    for earlier in (SegmentScores, Flag):
        earlier.objects.filter(segment__in=segments, is_current=True).update(is_current=False)
    SegmentScores.objects.bulk_create(
        new_scores(check, segment.row, segment.words, segment.checked) for segment in judged
    )
    Flag.objects.bulk_create(
        new_flag(check, segment.row, segment.words, found, lexicon)
        for segment in judged
        for found in segment.checked.flags
        if not doubts_a_person_over_nothing(found, segment.words)
    )
