"""One transcript from an engine's transcripts of each channel."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate

from detector.transcripts.speakers import speaker_named
from detector.transcripts.values import Segment
from detector.transcripts.words import bare

_TWINS_LIKENESS = 0.85
_WORDS_OF_A_GREETING = 20
_SAME_MOMENT_MS = 500


def merged_channels(channels: Mapping[object, list[Segment]]) -> list[Segment]:
    """Each channel is a speaker, unless it is a twin: a copy, or a second microphone nearby."""
    distinct: list[tuple[object, list[Segment]]] = []
    for channel, segments in channels.items():
        if not any(segment.words for segment in segments):
            continue
        if distinct and _are_twins(earlier := distinct[-1][1], segments):
            if extra := _only_in(segments, earlier):
                distinct[-1] = distinct[-1][0], in_time_order(earlier + extra)
        else:
            distinct.append((channel, segments))
    if len(distinct) < 2:
        return distinct[0][1] if distinct else []
    cast = [{segment.speaker for segment in segments} for _, segments in distinct]
    share_names = sum(map(len, cast)) > len(set().union(*cast))
    merged: list[Segment] = []
    for (channel, segments), speakers in zip(distinct, cast, strict=True):
        name = f"Channel {channel}" if len(str(channel)) < 3 else speaker_named(channel)
        for segment in segments:
            speaker = segment.speaker or name
            if share_names and segment.speaker:
                speaker = f"{segment.speaker} ({name})" if len(speakers) > 1 else name
            merged.append(replace(segment, speaker=speaker))
    return in_time_order(merged)


def in_time_order(segments: list[Segment]) -> list[Segment]:
    """A segment with no times stays after the one before it."""
    starts = [0]
    for segment in segments:
        starts.append((segment.span_ms or (starts[-1],))[0])
    return [segments[at] for at in sorted(range(len(segments)), key=starts[1:].__getitem__)]


def _are_twins(one: list[Segment], other: list[Segment]) -> bool:
    """An engine hears each copy afresh, so a few words differ. Two people may both say "Hello"."""
    from rapidfuzz.distance import Indel

    ours, theirs = ([bare(w) for part in channel for w in part.words] for channel in (one, other))
    starts = [next((s.span_ms[0] for s in channel if s.span_ms), 0) for channel in (one, other)]
    if len(ours) < _WORDS_OF_A_GREETING and abs(starts[0] - starts[1]) >= _SAME_MOMENT_MS:
        return False
    return bool(Indel.normalized_similarity(ours, theirs, score_cutoff=_TWINS_LIKENESS))


def _only_in(twin: list[Segment], kept: list[Segment]) -> list[Segment]:
    """What the twin has while the other is silent, such as a soft answer near its microphone."""
    spans = sorted(filter(None, (segment.span_ms for segment in kept if segment.words)))
    starts = [start_ms for start_ms, _ in spans]
    latest_ends = list(accumulate((end_ms for _, end_ms in spans), max, initial=-1))
    return [
        segment
        for segment in twin
        if spans
        and (span := segment.span_ms)
        and latest_ends[bisect_right(starts, span[1])] < span[0]
    ]
