"""Lays scores and findings out by segment, as the Result has them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from detector.checking.findings import Finding
from detector.checking.result import SCORE_DIGITS, CheckedSegment, CheckedWord, Flag
from detector.checking.timing import Span
from detector.entailment.scores import Scores, calibrated, hazard
from detector.entailment.table import Floats
from detector.lexicon.landmarks import find_landmarks
from detector.lexicon.terms import Lexicon
from detector.quality.counts import error_rate
from detector.transcripts.values import Segment, Transcript

_CONTINUED = "Continues the flag before, whose suggestion holds all that was said"


def checked_segments(
    transcript: Transcript,
    scores: Scores,
    findings: list[Finding],
    heard: list[Span],
    calibration: Mapping[str, Sequence[float]],
    lexicon: Lexicon,
) -> Iterator[CheckedSegment]:
    segments = transcript.segments
    starts = [0, *accumulate(len(segment.words) for segment in segments)]
    flags: dict[int, list[Flag]] = defaultdict(list)
    for finding in findings:
        for at, flag in _flags(finding, segments, starts, heard):
            flags[at].append(flag)
    for at, segment in enumerate(segments):
        rows = slice(starts[at], starts[at + 1])
        words = tuple(
            CheckedWord(
                word.text, word.start_ms, word.end_ms, *(round(p, SCORE_DIGITS) for p in chances)
            )
            for word, *chances in zip(
                segment.words,
                scores.wrong[rows].tolist(),
                scores.medical[rows].tolist(),
                scores.gap_before[rows].tolist(),
                strict=True,
            )
        )
        # Missing speech between two segments counts against the one that shows it.
        has_gap_after = any(flag.first_word == len(words) for flag in flags[at])
        gave_gap_away = at > 0 and any(
            f.first_word == len(segments[at - 1].words) for f in flags[at - 1]
        )
        gaps = slice(rows.start + gave_gap_away, rows.stop + has_gap_after)
        errors = np.concatenate([scores.wrong[rows], scores.gap_before[gaps]])
        p_error = calibrated(hazard(errors), calibration["error"])
        p_medical = calibrated(
            hazard(scores.medical[rows.start : gaps.stop]), calibration["medical"]
        )
        yield CheckedSegment(
            words,
            segment.speaker,
            segment.start_ms,
            segment.end_ms,
            tuple(flags[at]),
            p_error=round(p_error, SCORE_DIGITS),
            p_medical_error=round(min(p_medical, p_error), SCORE_DIGITS),
            terms=find_landmarks([word.text for word in words], lexicon),
        )


def with_error_rates(
    segments: Iterable[CheckedSegment], errors: Floats
) -> Iterator[CheckedSegment]:
    """`errors` are those to expect of each word."""
    first = 0
    for segment in segments:
        rate = error_rate(errors[first : first + len(segment.words)])
        yield replace(segment, predicted_error_rate=round(rate, SCORE_DIGITS))
        first += len(segment.words)


def _flags(
    finding: Finding, segments: Sequence[Segment], starts: list[int], heard: list[Span]
) -> Iterator[tuple[int, Flag]]:
    flag = Flag(0, 0, finding.severity, finding.group, finding.reason, finding.suggestions)
    at = bisect_right(starts, finding.first) - 1
    if finding.first == finding.stop:
        earlier = bisect_left(starts, finding.first) - 1
        if at == len(segments) or (
            0 <= earlier < at and _is_nearer(finding, segments[earlier], segments[at], heard)
        ):
            at = earlier
        yield at, replace(flag, first_word=finding.first - starts[at])
        return
    while starts[at] < finding.stop:
        first, stop = max(finding.first, starts[at]), min(finding.stop, starts[at + 1])
        if first < stop:
            yield at, replace(flag, first_word=first - starts[at], word_count=stop - first)
            if any(flag.suggestions):
                flag = replace(flag, reason=_CONTINUED, suggestions=("",))
        at += 1


def _is_nearer(finding: Finding, earlier: Segment, later: Segment, heard: list[Span]) -> bool:
    start_ms, end_ms = (
        heard[finding.dispute.heard_first][0],
        heard[finding.dispute.heard_stop - 1][1],
    )
    return start_ms - (earlier.end_ms or 0) < (later.start_ms or 0) - end_ms
