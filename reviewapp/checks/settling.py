"""Keeps what follows from the text in step with it: flags' places and outcomes, and the counts."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Count, Sum

from detector.lexicon.groups import Severity
from reviewapp.checks.models import Flag, Outcome
from reviewapp.conversations.anchors import follow_words, locate
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.text import Segment
from reviewapp.conversations.models.verdict import Verdict
from reviewapp.conversations.rulings import rulings_of

Places = dict[Flag, range]

_RISK_STEP = 1000  # one flag outweighs all those of a lower severity


def current_flags(
    segments: list[Segment], with_checks: bool = False
) -> defaultdict[int, list[Flag]]:
    flags = Flag.objects.filter(segment__in=[row.pk for row in segments], is_current=True)
    by_segment = defaultdict(list)
    for flag in flags.select_related("found_by") if with_checks else flags:
        by_segment[flag.segment_id].append(flag)
    return by_segment


def place_flags(flags: Iterable[Flag], segment: Segment) -> Places:
    """Those that still stand, in the order of the text. Of two that overlap, the older does."""
    places: Places = {}
    for flag in flags:
        place = locate(flag, segment)
        if place is not None and not any(overlap(place, other) for other in places.values()):
            places[flag] = place
    return dict(sorted(places.items(), key=lambda item: (item[1].start, item[1].stop)))


def standing_flags(segment: Segment) -> Places:
    return place_flags(current_flags([segment])[segment.pk], segment)


def overlap(one: range, other: range) -> bool:
    is_same_gap = one.start == one.stop == other.start == other.stop
    return is_same_gap or (one.start < other.stop and other.start < one.stop)


def settle(
    conversation: Conversation, segments: list[Segment], edit: Outcome | None = None
) -> None:
    """Call this, under the lock, with every segment whose text, flags or verdicts have changed.

    If only the text has, `edit` is the outcome for a flag that the change has taken out of it.
    """
    conversation.stamp += 1
    if is_recut := conversation.recut_stamp == conversation.stamp:
        flags = Flag.objects.filter(segment__in=segments, is_current=True)
        follow_words([*flags, *Verdict.objects.filter(segment__in=segments)], segments)
    standing = [row for row in segments if not row.replaced_by_id]
    has_moved = _settle_segments(standing, edit or Outcome.EDITED)
    Segment.objects.filter(pk__in=[row.pk for row in segments]).update(stamp=conversation.stamp)
    counts = _counts(conversation) if has_moved or is_recut or not edit else {}
    conversation.change(stamp=conversation.stamp, **counts)


def _settle_segments(segments: list[Segment], displaced: Outcome) -> bool:
    """Returns whether anything that is counted has moved."""
    flags, rulings, updated = current_flags(segments), rulings_of(segments), 0
    for segment in segments:
        places, ruled = place_flags(flags[segment.pk], segment), rulings[segment.pk]
        for flag in flags[segment.pk]:
            if flag in places:
                outcome = ruled.on(places[flag]) or Outcome.OPEN
            else:
                was_gone = flag.outcome in (Outcome.ACCEPTED, Outcome.EDITED)
                outcome = flag.outcome if was_gone else displaced
            if outcome != flag.outcome:
                updated += Flag.objects.filter(pk=flag.pk).update(outcome=outcome)
        if (unclear := len(ruled.unclear_places())) != segment.cant_tell:
            updated += Segment.objects.filter(pk=segment.pk).update(cant_tell=unclear)
    return bool(updated)


def _counts(conversation: Conversation) -> dict[str, int]:
    flags = Flag.objects.filter(
        found_by__conversation=conversation, is_current=True, outcome=Outcome.OPEN
    )
    counts = dict(flags.order_by().values_list("severity").annotate(Count("pk")))
    critical, major, minor = (counts.get(severity, 0) for severity in Severity)
    # A pair with a warning may have no flags at all, and is no safer for that.
    risk = 0
    for count in (critical + bool(conversation.warnings), major, minor):
        risk = risk * _RISK_STEP + min(count, _RISK_STEP - 1)
    cant_tell = conversation.segments.current().aggregate(all=Sum("cant_tell", default=0))["all"]
    return {
        "open_critical": critical,
        "open_major": major,
        "open_minor": minor,
        "cant_tell": cant_tell,
        "risk": risk,
    }
