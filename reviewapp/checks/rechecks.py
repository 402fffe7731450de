"""Asking for a recheck of what people changed, and storing what it finds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from detector.checking import result
from detector.lexicon.groups import Severity
from detector.lexicon.terms import Lexicon
from reviewapp.checks.findings import new_flag, new_scores, place_of
from reviewapp.checks.models import Check, Flag, Outcome, RecheckRequest, SegmentScores
from reviewapp.checks.settling import overlap, settle, standing_flags
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.text import Revision, Segment
from reviewapp.jobs.models import Job, JobKind, JobState
from reviewapp.jobs.queueing import enqueue, run_again
from reviewapp.registry.models import ModelVersion

_NEIGHBOURS = 3
_REACH = 2 * _NEIGHBOURS  # this near, two segments share neighbours and cost less judged together


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Segments that wait for a recheck among their neighbours, as they stood when judging began."""

    conversation: Conversation
    segments: list[Segment]
    subjects: list[Segment]  # latest first; none, if the job only warms the worker
    revision: Revision | None


def request_recheck(conversation: Conversation) -> None:
    """The conversation must be locked. With nothing to recheck, this only warms the worker."""
    if not conversation.checked_at:
        return
    jobs = list(recheck_jobs(conversation).only("kind", "state", "attempts"))
    if any((job.state, job.attempts) == (JobState.QUEUED, 0) for job in jobs):
        return
    # A job is used again, since a new one for each save took a third of the save's time.
    now = timezone.now()  # as the due time, so that conversations take turns
    ended = [
        job for state in (JobState.FAILED, JobState.DONE) for job in jobs if job.state == state
    ]
    if not any(run_again(job, due_at=now) for job in ended) and conversation.segments.exists():
        RecheckRequest.objects.create(conversation=conversation, job=enqueue(JobKind.RECHECK, now))


def recheck_jobs(conversation: Conversation) -> QuerySet[Job]:
    return Job.objects.filter(recheck_request__conversation=conversation)


@transaction.atomic
def take_excerpt(conversation_id: int) -> Excerpt:
    """Around the latest change that waits for a recheck or, if none does, the text's start."""
    conversation = Conversation.objects.locked(conversation_id)
    rows = conversation.segments.current()
    waiting = rows.filter(needs_recheck=True).order_by("-stamp").values_list("position", flat=True)
    near = [at for at in waiting if abs(at - waiting[0]) <= _REACH] or [0]
    first, last = min(near), max(near)
    spoken = ~Q(stored_words=[])
    before = rows.filter(spoken, position__lt=first).reverse()[:_NEIGHBOURS]
    inside = list(rows.filter(spoken | Q(needs_recheck=True), position__range=(first, last)))
    after = rows.filter(spoken, position__gt=last)[:_NEIGHBOURS]
    segments = [*reversed(list(before)), *inside, *after]
    subjects = sorted((row for row in inside if row.needs_recheck), key=lambda row: -row.stamp)
    return Excerpt(conversation, segments, subjects, conversation.revisions.last())


@transaction.atomic
def store_recheck(
    excerpt: Excerpt,
    judged: Sequence[result.CheckedSegment],
    model_version: ModelVersion,
    lexicon: Lexicon,
) -> None:
    """Nothing is `judged` where there is nothing to compare."""
    conversation = Conversation.objects.locked(excerpt.conversation.pk)
    waiting = conversation.segments.current().filter(needs_recheck=True)
    versions = dict(waiting.values_list("pk", "version"))
    subjects = [row for row in excerpt.subjects if versions.get(row.pk) == row.version]
    if subjects and judged:
        check = Check.objects.create(
            conversation=conversation,
            model_version=model_version,
            revision=excerpt.revision,
            is_recheck=True,
        )
        _store_findings(check, subjects, excerpt.segments, judged, lexicon)
    if subjects:
        Segment.objects.filter(pk__in=[row.pk for row in subjects]).update(needs_recheck=False)
        settle(conversation, subjects)
    if len(versions) > len(subjects):
        request_recheck(conversation)


def _store_findings(
    check: Check,
    subjects: list[Segment],
    segments: list[Segment],
    judged: Sequence[result.CheckedSegment],
    lexicon: Lexicon,
) -> None:
    places = {segments.index(row): row for row in subjects}
    SegmentScores.objects.filter(segment__in=subjects, is_current=True).update(is_current=False)
    SegmentScores.objects.bulk_create(
        new_scores(check, row, row.words, judged[at]) for at, row in places.items()
    )
    seams = _words_at_seams(segments)
    for at, row in places.items():
        found = _flags_that_matter(segments, judged, at, seams)
        _retire_flags(row, found)
        _add_flags(check, row, found, lexicon)


def _flags_that_matter(
    segments: list[Segment], judged: Sequence[result.CheckedSegment], at: int, seams: set[int]
) -> list[result.Flag]:
    """The engine's other words have had their check, and a second opinion would only flicker."""
    subject, found = segments[at], list(judged[at].flags)
    # Speech that was deleted at the subject's edge may be missed on a neighbour's side of it.
    for outwards, is_before in ((range(at)[::-1], True), (range(at + 1, len(segments)), False)):
        if (side := next((n for n in outwards if segments[n].stored_words), None)) is not None:
            edge = len(segments[side].stored_words) if is_before else 0
            gaps = [f for f in judged[side].flags if (f.first_word, f.word_count) == (edge, 0)]
            known = standing_flags(segments[side]).values() if gaps else ()
            if not any(overlap(range(edge, edge), place) for place in known):
                own_edge = 0 if is_before else len(subject.stored_words)
                found += [replace(gap, first_word=own_edge) for gap in gaps]

    def is_at_a_seam(flag: result.Flag) -> bool:
        ids, first = subject.word_ids, flag.first_word
        near = ids[first : first + flag.word_count] or ids[max(first - 1, 0) : first + 1]
        return not near or not seams.isdisjoint(near)

    return [flag for flag in found if flag.severity != Severity.MINOR and is_at_a_seam(flag)]


def _words_at_seams(segments: list[Segment]) -> set[int]:
    """The ids of typed words, and of those next to where words were typed or deleted."""
    words = [word for segment in segments for word in segment.words]
    removed = {word.id for segment in segments for word in segment.removed}
    seams = {w.id for w in words if w.is_typed or not removed.isdisjoint((w.id - 1, w.id + 1))}
    return seams.union(*({a.id, b.id} for a, b in pairwise(words) if a.is_typed or b.is_typed))


def _retire_flags(segment: Segment, found: list[result.Flag]) -> None:
    """An earlier recheck's open flag goes when this one does not find it again."""
    places = {(flag.first_word, flag.word_count) for flag in found}
    lapsed = [
        flag.pk
        for flag, place in standing_flags(segment).items()
        if flag.outcome == Outcome.OPEN and (place.start, len(place)) not in places
    ]
    if lapsed:
        Flag.objects.filter(pk__in=lapsed, found_by__is_recheck=True).update(is_current=False)


def _add_flags(check: Check, segment: Segment, found: list[result.Flag], lexicon: Lexicon) -> None:
    for flag in found:
        place, taken = place_of(flag), standing_flags(segment).values()
        if not any(overlap(place, other) for other in taken):
            new_flag(check, segment, segment.words, flag, lexicon).save()
            continue
        # The typed words still get a flag. Its suggestions were for more words than these.
        free = [at for at in place if not any(at in other for other in taken)]
        if typed := [at for at in free if segment.words[at].is_typed]:
            part = replace(flag, first_word=typed[0], word_count=1, suggestions=())
            new_flag(check, segment, segment.words, part, lexicon).save()
