"""What a model's results are worth on the audio that people heard blind or in full."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import ArrayLike

from detector.checking.result import Flag, Result
from detector.labels.reference import Mistake, harm_of, label_words
from detector.lexicon.groups import Group, Severity
from detector.lexicon.terms import Lexicon
from detector.metrics.cases import OTHER
from detector.metrics.contest import Cases, figure_by_draw
from detector.metrics.flags import Meeting, Span
from detector.training.gate import Figures
from detector.training.lessons import Lesson
from detector.transcripts.values import Segment, Transcript

Name = str | tuple[str, str]  # a figure of one group is named (figure, group)
Outcomes = dict[Name, list[tuple[int, bool]]]  # each with the row at which it begins


@dataclass(slots=True)
class Trial:
    """The cases behind each figure."""

    cases: dict[Name, list[Cases]] = field(default_factory=lambda: defaultdict(list))
    recording_count: int = 1

    def add(self, recording: int, lesson: Lesson, result: Result) -> None:
        note = partial(self._note, recording, lesson.blind_chance)
        labels = label_words(lesson.mistakes, len(lesson.words))
        words = [word for segment in result.segments for word in segment.words]
        if scores_words := all(word.p_error is not None for word in words):
            for name, known, truth, scores in (
                ("word_ap", lesson.knows_word, labels.wrong, [w.p_error for w in words]),
                ("gap_ap", lesson.knows_gap, labels.gap_before, [w.p_gap_before for w in words]),
            ):
                rows = np.flatnonzero(known[:-1])
                note(name, rows, truth[rows], np.array(scores, float)[rows])

        is_blind = lesson.knows_word & (lesson.blind_chance > 0)
        whole = [
            (slice(first, stop), segment)
            for (first, stop), segment in zip(_edges(result), result.segments, strict=True)
            if first < stop and is_blind[first:stop].all()
        ]
        starts, is_error = [span.start for span, _ in whole], labels.wrong | labels.gap_before
        for name, truth, scores in (
            ("segment_ap", is_error, [segment.p_error for _, segment in whole]),
            ("medical_ap", labels.medical, [segment.p_medical_error for _, segment in whole]),
        ):
            note(name, starts, [truth[span].any() for span, _ in whole], np.array(scores, float))

        flags = [(span, flag.group) for span, flag in placed_flags(result)]
        texts = [word.text for word in lesson.words]
        outcomes = flag_outcomes(flags, lesson.mistakes, texts, lesson.lexicon, scores_words)
        self.add_outcomes(recording, lesson.blind_chance, outcomes)

    def add_outcomes(self, recording: int, chance: ArrayLike, outcomes: Outcomes) -> None:
        for name, found in outcomes.items():
            self._note(recording, chance, name, *zip(*found, strict=True))

    def count(self, name: Name) -> int:
        return sum(len(part.truth) for part in self.cases[name])

    def value(self, name: Name) -> float | None:
        figure = float(figure_by_draw(self.cases[name], np.ones((1, self.recording_count)))[0])
        return None if np.isnan(figure) else round(figure, 4)

    def flag_figures(self) -> Figures:
        """As a card gives them for each sensitivity."""
        share = self.value("flagged")
        return {
            "precision": self.value("flag_precision"),
            "recall": self.value("recall"),
            "critical_recall": self.value("critical_recall"),
            "flags_per_1000": share and round(1000 * share, 1),
            "flags": self.count("flag_precision"),
            "mistakes": self.count("recall"),
        }

    def _note(
        self,
        recording: int,
        chance: ArrayLike,
        name: Name,
        rows: ArrayLike,
        truth: ArrayLike,
        scores: ArrayLike | None = None,
    ) -> None:
        chances = np.asarray(chance, float)[np.asarray(rows, int)]
        blind = chances > 0
        ranks = None if scores is None else np.asarray(scores, float)[blind]
        found = np.asarray(truth, bool)[blind]
        self.cases[name].append(Cases(recording, found, 1 / chances[blind], ranks))
        self.recording_count = max(self.recording_count, recording + 1)


def flag_outcomes(
    flags: Sequence[tuple[Span, Group | None]],
    mistakes: Sequence[Mistake],
    words: list[str],
    lexicon: Lexicon,
    scores_words: bool = True,
) -> Outcomes:
    spans = [span for span, _ in flags]
    meeting = Meeting(spans, ((m.first, m.stop) for m in mistakes), scores_words=scores_words)
    outcomes: Outcomes = defaultdict(list)
    for span, group in flags:
        for name in ("flag_precision", ("flag_precision", group or OTHER)):
            outcomes[name].append((span[0], meeting.is_right(span)))
    for mistake in mistakes:
        harm = harm_of(mistake, words, lexicon)
        names: list[Name] = ["recall", ("recall", harm.group or OTHER)]
        names += ["medical_recall"] if mistake.is_medical else []
        names += ["critical_recall"] if harm.severity == Severity.CRITICAL else []
        for name in names:
            outcomes[name].append(
                (mistake.first, meeting.is_flagged((mistake.first, mistake.stop)))
            )
    firsts = {first for first, _ in spans}
    for row in range(len(words)):
        outcomes["flagged"].append((row, row in firsts))
    return outcomes


def placed_flags(result: Result) -> Iterator[tuple[Span, Flag]]:
    for (start, _), segment in zip(_edges(result), result.segments, strict=True):
        for flag in segment.flags:
            yield (start + flag.first_word, start + flag.first_word + flag.word_count), flag


def as_transcript(lesson: Lesson) -> Transcript:
    cuts = sorted({0, len(lesson.words), *(passage.first for passage in lesson.passages)})
    return Transcript(tuple(Segment(tuple(lesson.words[a:b])) for a, b in pairwise(cuts)))


def _edges(result: Result) -> Sequence[Span]:
    return list(pairwise(accumulate((len(part.words) for part in result.segments), initial=0)))
