"""Scores audio whose true words are known: the engine, its flags and the released text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from detector.labels.mentions import said_terms, written_terms
from detector.lexicon.terms import Lexicon
from detector.metrics.cases import (
    OTHER,
    ErrorCase,
    FlagCase,
    Said,
    Score,
    SegmentCase,
    TermCase,
    Texts,
    WordCase,
)
from detector.metrics.counting import calibrate, count
from detector.metrics.faults import Fault, Faults, times_of
from detector.metrics.flags import Meeting, Span, Spans
from detector.metrics.windows import Tiling

_CONTEXT_MS = 15_000  # compared on each side of a window, so that its own words align well


def score(
    texts: Texts, truth: Sequence[Said], lexicon: Lexicon, window: int | None = None
) -> Score:
    """Score one window of a conversation, or all of it. The windows' counts add up to the whole's.

    `truth` covers the conversation, but need be right only in the window and its margins.
    """
    return _Scoring(texts, truth, lexicon, window).score()


class _Scoring:
    def __init__(
        self, texts: Texts, truth: Sequence[Said], lexicon: Lexicon, window: int | None
    ) -> None:
        self.lexicon, self.window, self.tiling = lexicon, window, Tiling(texts.duration_ms)
        self.span_ms = (0, texts.duration_ms) if window is None else self.tiling.span(window)
        self.offset, self.words = self._around(texts.engine)
        self.released_offset, released = self._around(texts.released)
        self.truth_offset, self.truth = self._around(truth)
        self.engine = Faults(self.words, self.truth, self.tiling)
        self.released = Faults(released, self.truth, self.tiling)
        self.said_terms = said_terms(self.engine.comparison, lexicon)
        written = written_terms(self.engine.comparison, lexicon)
        self.false_terms = [outcome for outcome in written if not outcome.is_right]
        self.flags = [
            (index, flag, (flag.first - self.offset, flag.stop - self.offset))
            for index, flag in enumerate(texts.flags)
            if self.words and 0 <= flag.first - self.offset <= len(self.words)
        ]
        self.meeting = Meeting(
            (span for *_, span in self.flags),
            (fault.written for fault in self.engine.all),
            scores_words=any(word.p_error is not None for word in self.words),
        )
        self.unclear = Spans((at, at + 1) for at, word in enumerate(self.truth) if word.is_unclear)

    def score(self) -> Score:
        errors, left = list(self._errors()), list(self._left())
        flags, terms = list(self._flags()), list(self._terms())
        here = [at for at, word in enumerate(self.truth) if self._is_here(word)]
        known = [at for at in here if not self.truth[at].is_unclear]
        groups = {at: one.term.group.value for one in self.said_terms for at in range(*one.own)}
        words: dict[str, int] = defaultdict(int)
        for at in known:
            words[groups.get(at, OTHER)] += self.engine.comparison.theirs.counts[at]
        segments, scored = list(self._segments()), list(self._scored_words())
        counts = count(words, errors, left, flags, terms, segments)
        audio_ms = self.span_ms[1] - self.span_ms[0]
        audio_ms = audio_ms * len(known) // len(here) if here else audio_ms
        return Score(
            audio_ms, counts, calibrate(scored), errors, left, flags, terms, segments, scored
        )

    def _around(self, words: Sequence[Said]) -> tuple[int, Sequence[Said]]:
        if self.window is None:
            return 0, words
        start_ms, end_ms = self.span_ms[0] - _CONTEXT_MS, self.span_ms[1] + _CONTEXT_MS
        near = [at for at, word in enumerate(words) if start_ms <= word.middle_ms < end_ms]
        if not near:
            return sum(word.middle_ms < start_ms for word in words), []
        return near[0], words[near[0] : near[-1] + 1]

    def _is_here(self, word: Said) -> bool:
        return self.window in (None, self.tiling.window_of(word))

    def _is_known(self, engine_span: Span) -> bool:
        return not self.unclear.touch(self.engine.to_truth.across(engine_span))

    def _counted(self, faults: Faults) -> Iterator[Fault]:
        for fault in faults.all:
            if self.window in (None, fault.window) and not self.unclear.touch(fault.said):
                yield fault

    def _errors(self) -> Iterator[ErrorCase]:
        left = Spans(fault.said for fault in self.released.all)
        for fault in self._counted(self.engine):
            yield self.engine.case(
                fault,
                (self.offset, self.truth_offset),
                self.lexicon,
                is_flagged=self.meeting.is_flagged(fault.written),
                is_in_both=left.touch(fault.said),
            )

    def _left(self) -> Iterator[ErrorCase]:
        engines = Spans(fault.said for fault in self.engine.all)
        for fault in self._counted(self.released):
            yield self.released.case(
                fault,
                (self.released_offset, self.truth_offset),
                self.lexicon,
                is_flagged=self.meeting.is_flagged(self.engine.to_text.across(fault.said)),
                is_in_both=engines.touch(fault.said),
            )

    def _flags(self) -> Iterator[FlagCase]:
        for index, flag, span in self.flags:
            words = self.words[slice(*span)]
            beside = self.words[max(span[0] - 1, 0) : span[0] + 1]
            if self._is_here(words[0] if words else beside[-1]) and self._is_known(span):
                yield FlagCase(
                    index,
                    flag.first,
                    flag.stop,
                    *times_of(words or beside),
                    written=" ".join(word.text for word in words),
                    group=flag.group.value if flag.group else OTHER,
                    severity=flag.severity,
                    is_right=self.meeting.is_right(span),
                )

    def _terms(self) -> Iterator[TermCase]:
        for is_said, outcome in [
            *((True, outcome) for outcome in self.said_terms),
            *((False, outcome) for outcome in self.false_terms),
        ]:
            place = outcome.first, outcome.stop
            written = self.words[slice(*place)]
            words = self.truth[slice(*outcome.own)] if is_said else written
            is_known = not self.unclear.touch(outcome.own) if is_said else self._is_known(place)
            if is_known and self._is_here(words[0]):
                yield TermCase(
                    self.offset + outcome.first,
                    self.offset + outcome.stop,
                    *times_of(words),
                    term=outcome.term.text,
                    group=outcome.term.group.value,
                    is_said=is_said,
                    is_written=outcome.is_right or not is_said,
                    written=" ".join(word.text for word in written),
                    is_flagged=self.meeting.is_flagged(place),
                )

    def _segments(self) -> Iterator[SegmentCase]:
        """The engine's segments, cut at the windows' edges so that each is heard whole."""

        def marked(spans: Iterator[Span]) -> set[int]:
            last = len(self.words) - 1
            return {min(at, last) for a, b in spans for at in range(a, max(b, a + 1))}

        wrong = marked(fault.written for fault in self.engine.all)
        flagged = marked(span for *_, span in self.flags)
        groups = defaultdict(set)
        for outcome in self.said_terms + self.false_terms:
            groups[min(outcome.first, len(self.words) - 1)].add(outcome.term.group.value)
        pieces = defaultdict(list)
        for at, word in enumerate(self.words):
            if self._is_here(word):
                pieces[word.segment, self.tiling.window_of(word)].append(at)
        for piece in pieces.values():
            if self._is_known((piece[0], piece[-1] + 1)):
                yield SegmentCase(
                    self.offset + piece[0],
                    self.offset + piece[-1] + 1,
                    *times_of([self.words[at] for at in piece]),
                    groups=frozenset({g for at in piece for g in groups[at]} or {OTHER}),
                    is_wrong=not wrong.isdisjoint(piece),
                    is_flagged=not flagged.isdisjoint(piece),
                )

    def _scored_words(self) -> Iterator[WordCase]:
        wrong = {at for fault in self.engine.all for at in range(*fault.written)}
        for at, word in enumerate(self.words):
            is_counted = self.engine.comparison.ours.counts[at] and self._is_here(word)
            if word.p_error is not None and is_counted and self._is_known((at, at + 1)):
                yield WordCase(self.offset + at, word.p_error, at in wrong)
