"""The published data set: labelled segments of 1 to 30 s, and their balancing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

import numpy as np

from detector.labels.passages import Passage
from detector.labels.reference import Mistake, WordLabels, label_words
from detector.text.comparison import Comparison
from detector.text.segmenting import MAX_SEGMENT_MS
from detector.text.sentences import sentence_starts
from detector.transcripts.values import Word

MIN_SEGMENT_MS = 1_000
NO_CONFIDENCES = (
    "no transcript has word confidences from its engine, and a confidence model needs them"
)


class Task(StrEnum):
    ALL = "error"
    MEDICAL = "medical"

    @property
    def label(self) -> str:
        return "all errors" if self is Task.ALL else "medical errors"

    @property
    def kind_of_error(self) -> str:
        return "an error" if self is Task.ALL else "a medical error"


@dataclass(frozen=True, slots=True)
class Labelled:
    transcript: str
    recording: str  # names the audio
    group: str  # segments of one group share speech, and so a split
    passage: Passage
    words: tuple[Word, ...]
    is_error: bool
    is_medical_error: bool

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def span(self) -> tuple[int, int]:
        return self.passage.start_ms, self.passage.end_ms

    @property
    def duration_ms(self) -> int:
        return self.passage.end_ms - self.passage.start_ms

    def is_wrong(self, task: Task) -> bool:
        return self.is_error if task is Task.ALL else self.is_medical_error


def sentence_passages(words: Sequence[Word], comparison: Comparison) -> list[Passage]:
    """The sentences of timed words. One that is too long is cut where the reference's end."""
    ours, theirs = comparison.ours, comparison.theirs
    partners = {theirs.owners[other]: ours.owners[at] for at, other, _ in comparison.agreements()}
    reference_edges = [*sentence_starts(theirs.tokens), len(theirs.tokens)]
    reference_cuts = {
        partners[at] if at in partners else partners.get(at - 1, -1) + 1 for at in reference_edges
    }

    def between(edges: Sequence[int]) -> Iterator[Passage]:
        for first, stop in pairwise(edges):
            yield Passage(first, stop, words[first].start_ms or 0, words[stop - 1].end_ms or 0)

    passages: list[Passage] = []
    for sentence in between([*sentence_starts(ours.tokens), len(words)]):
        is_long = sentence.end_ms - sentence.start_ms > MAX_SEGMENT_MS
        inside = range(sentence.first + 1, sentence.stop) if is_long else ()
        cuts = [at for at in inside if at in reference_cuts]
        passages += between([sentence.first, *cuts, sentence.stop])
    return passages


def has_usable_length(passage: Passage) -> bool:
    return MIN_SEGMENT_MS <= passage.end_ms - passage.start_ms <= MAX_SEGMENT_MS


def label_passages(
    passages: Sequence[Passage], mistakes: Sequence[Mistake], word_count: int
) -> list[tuple[bool, bool]]:
    """Whether each has an error, and a medical one.

    Speech that is missing between two passages is in the audio of neither, and counts for neither.
    """
    every, medical = (
        label_words([m for m in mistakes if m.is_medical or not only_medical], word_count)
        for only_medical in (False, True)
    )

    def has(labels: WordLabels, at: Passage) -> bool:
        return bool(
            labels.wrong[at.first : at.stop].any()
            or labels.gap_before[at.first + 1 : at.stop].any()
        )

    return [(has(every, passage), has(medical, passage)) for passage in passages]


def balanced(
    segments: Sequence[Labelled], task: Task, seed: int = 0, max_hours: float = np.inf
) -> list[Labelled]:
    """All of the rarer class and as many of the other, drawn at random, up to `max_hours`."""
    order = np.random.default_rng(seed).permutation(len(segments)).tolist()
    wrong = [at for at in order if segments[at].is_wrong(task)]
    right = [at for at in order if not segments[at].is_wrong(task)]
    pairs = list(zip(wrong, right, strict=False))
    hours = np.cumsum([sum(segments[at].duration_ms for at in pair) for pair in pairs]) / 3.6e6
    kept = pairs[: max(1, int(np.searchsorted(hours, max_hours, "right")))]
    return [segments[at] for at in sorted(at for pair in kept for at in pair)]
