"""The result for the current text: the check's scores and flags, where their words now stand."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Q

from detector.checking import result
from detector.checking.doubts import find_doubts
from detector.lexicon.groups import Group, Severity
from reviewapp.checks.models import Flag, SegmentScores
from reviewapp.checks.settling import current_flags, place_flags
from reviewapp.conversations.history import Passage, Replay, changes_between
from reviewapp.conversations.listening import span_of
from reviewapp.conversations.models.conversation import Conversation, ReviewState
from reviewapp.conversations.models.text import Segment
from reviewapp.conversations.rulings import Rulings, rulings_of
from reviewapp.conversations.words import StoredWord
from reviewapp.review.points import Point, Points, free_parts

Json = dict[str, Any]

FIELDS_OF_CHANGES = ("team", "stamp", "recut_stamp", "review_state")  # all that changes_since reads


def current_result(conversation: Conversation) -> Json:
    duration_ms, estimate = conversation.recording.duration_ms, conversation.estimated_accuracy
    whole = result.Result(duration_ms, segments=(), estimated_accuracy=estimate).as_json()
    return whole | {
        "warnings": conversation.warnings or [],
        "cursor": conversation.stamp,
        "segments": _segments_json(conversation, conversation.segments.current()),
    }


def current_segment(segment: Segment) -> Json:
    """The segment as it is now or, if it was recut, the one that has its first word."""
    row = Segment.objects.select_related("conversation").get(pk=segment.pk)
    return _segments_json(row.conversation, [row.successor()])[0]


def changes_since(conversation: Conversation, stamp: int, also: Collection[int] = ()) -> Json:
    """The segments that have changed, with the order of all if their cuts have."""
    if conversation.stamp <= stamp and not also:
        return {"segments": [], "order": None}
    rows = conversation.segments.current()
    changed = rows.filter(Q(stamp__gt=stamp) | Q(pk__in=also))
    order = list(rows.values_list("pk", flat=True)) if conversation.recut_stamp > stamp else None
    return {"segments": _segments_json(conversation, changed), "order": order}


def history_of(conversation: Conversation) -> Json:
    revisions = list(conversation.revisions.select_related("author"))
    replay, lines = Replay(conversation), []
    original = replay.passages
    for revision in revisions:
        before, after = replay.apply(revision)
        lines.append(
            {
                "id": revision.pk,
                "author": revision.author.username if revision.author else None,
                "at": revision.created_at,
                "origin": revision.origin,
                "before": _passages_json(before),
                "after": _passages_json(after),
            }
        )
    comparison = [
        {"original": _passages_json(old), "current": _passages_json(new)}
        for old, new in changes_between(original, replay.passages)
    ]
    return {"revisions": lines[::-1], "comparison": comparison}


def _passages_json(passages: list[Passage]) -> list[Json]:
    return [{"id": p.id, "speaker": p.speaker or None, "text": p.text} for p in passages]


def _segments_json(conversation: Conversation, segments: Iterable[Segment]) -> list[Json]:
    rows = list(segments)
    all_scores = SegmentScores.objects.filter(segment__in=[r.pk for r in rows], is_current=True)
    scores = {scores.segment_id: scores for scores in all_scores}
    flags, rulings = current_flags(rows, with_checks=True), rulings_of(rows)
    unscored = SegmentScores(words=[])
    is_held = conversation.review_state == ReviewState.HELD
    points = Points(conversation) if is_held and rows else None
    return [
        _segment_json(row, scores.get(row.pk, unscored), flags[row.pk], rulings[row.pk], points)
        for row in rows
    ]


def _segment_json(
    row: Segment, scores: SegmentScores, flags: list[Flag], ruled: Rulings, points: Points | None
) -> Json:
    words, is_as_checked = row.words, scores.word_ids == row.word_ids
    segment = result.CheckedSegment(
        tuple(_scored_words(words, scores)),
        row.speaker or None,
        row.start_ms,
        row.end_ms,
        p_error=scores.p_error if is_as_checked else None,
        p_medical_error=scores.p_medical_error if is_as_checked else None,
        predicted_error_rate=scores.predicted_error_rate if is_as_checked else None,
    ).as_json()
    for word_json, word in zip(segment["words"], words, strict=True):
        word_json.update(id=word.id, edited=word.is_typed)
    placed = place_flags(flags, row)
    return segment | {
        "id": row.pk,
        "version": row.version,
        "stamp": row.stamp,
        "rechecking": row.needs_recheck,
        "confirmed": ruled.is_confirmed,
        "flags": [
            _flag_json(flag, row, place) | {"verdict": ruled.on(place)}
            for flag, place in placed.items()
        ],
        "terms": [term | {"verdict": ruled.on(_place_of_term(term))} for term in row.terms],
        "doubts": [
            {"first_word": place.start, "word_count": len(place), "verdict": ruled.on(place)}
            for place in _doubts(segment["words"], list(placed.values()), ruled)
        ],
        "points": [_point_json(p, row) for p in (points.of(row, placed, ruled) if points else [])],
    }


def _point_json(point: Point, segment: Segment) -> Json:
    return _audio_json(segment, point.place) | {
        "first_word": point.place.start,
        "word_count": len(point.place),
        "kind": point.kind,
        "severity": point.severity,
        "group": point.group,
        "flag": point.flag and point.flag.pk,
        "original": point.original,
        "verdict": point.verdict,
    }


def _audio_json(segment: Segment, place: range) -> Json:
    span_ms = span_of(segment, place)
    return {"start": span_ms and span_ms[0] / 1000, "end": span_ms and span_ms[1] / 1000}


def _doubts(words: list[Json], flags: list[range], ruled: Rulings) -> list[range]:
    """The check's, and any other words that a person could not tell.

    An edit settles the doubts beside it, since its author has just heard them.
    """
    chances = [1 if word["edited"] else word["p_medical_error"] for word in words]
    unclear = [part for place in ruled.unclear_places() for part in free_parts(place, flags)]
    runs = find_doubts(chances, [*flags, *unclear])
    doubts = [run for run in runs if not any(words[at]["edited"] for at in run)]
    return sorted([*doubts, *unclear], key=lambda place: (place.start, place.stop))


def _place_of_term(term: Json) -> range:
    return range(term["first_word"], term["first_word"] + term["word_count"])


def _scored_words(words: list[StoredWord], scores: SegmentScores) -> Iterable[result.CheckedWord]:
    by_id = {word_id: probabilities for word_id, *probabilities in scores.words}
    for word in words:
        yield result.CheckedWord(word.text, word.start_ms, word.end_ms, *by_id.get(word.id, ()))


def _flag_json(flag: Flag, segment: Segment, place: range) -> Json:
    found = result.Flag(
        place.start,
        len(place),
        Severity(flag.severity),
        Group(flag.group) if flag.group else None,
        flag.reason,
        tuple(flag.suggestions),
    )
    return found.as_json() | {
        **_audio_json(segment, place),
        "id": flag.pk,
        "look_alike": flag.is_look_alike,
        "rechecked": flag.found_by.is_recheck,
    }
