"""A site's lessons as rows for the head: evidence from the cache, with what people found."""

import hashlib
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from detector.checking.checker import Checker
from detector.entailment.oddness import OddnessProbe
from detector.entailment.table import Floats
from detector.labels.reference import label_words
from detector.training.lessons import Lesson

_EVIDENCE_VERSION = 1  # change it when the same words and audio would give other evidence
_MOST_PLAIN_ROWS = 100_000


@dataclass(frozen=True, slots=True)
class SiteRows:
    """`truth` and `is_known` have a column for each of the head's targets."""

    evidence: Floats
    truth: NDArray[np.bool_]
    is_known: NDArray[np.bool_]
    blind_chance: Floats
    stands_for: Floats  # plain rows are sampled, which bounds time and memory
    recordings: NDArray[np.int32]


def gather_rows(
    lessons: Sequence[Lesson],
    checker: Checker,
    probe: OddnessProbe,
    columns: Sequence[str],
    seed: int,
    on_lesson: Callable[[int], None],
) -> SiteRows:
    random = np.random.default_rng(seed)
    plain_share = min(1, _MOST_PLAIN_ROWS / max(1, sum(len(lesson.words) for lesson in lessons)))
    recordings = {name: at for at, name in enumerate(dict.fromkeys(x.recording for x in lessons))}
    parts = []
    for count, lesson in enumerate(lessons):
        on_lesson(count)
        evidence = _evidence(lesson, checker, probe, columns)
        truth, is_known = _labels(lesson)
        is_plain = ~truth.any(axis=1) & np.isnan(evidence[:, columns.index("disputed")])
        kept = ~is_plain | (random.random(len(evidence)) < plain_share)
        stands_for = np.where(is_plain, 1 / plain_share, 1).astype(np.float32)
        recording = np.full(len(evidence), recordings[lesson.recording], np.int32)
        whole = (evidence, truth, is_known, lesson.blind_chance, stands_for, recording)
        parts.append([rows[kept] for rows in whole])
    return SiteRows(*map(np.concatenate, zip(*parts, strict=True)))


def _evidence(
    lesson: Lesson, checker: Checker, probe: OddnessProbe, columns: Sequence[str]
) -> Floats:
    def examine() -> bytes:
        evidence = checker.examine(lesson.words, lesson.hearing(checker), lesson.lexicon)
        probe.add_to(evidence.table, evidence.states)
        np.savez_compressed(file := io.BytesIO(), columns=evidence.table.matrix(columns).T.copy())
        return file.getvalue()

    depends_on = hashlib.sha256(repr((checker.card.encoder, list(columns))).encode())
    depends_on.update(probe.output_weight.tobytes())
    depends_on.update(lesson.lexicon.fingerprint.encode())
    key = f"evidence-{_EVIDENCE_VERSION}-{depends_on.hexdigest()[:12]}"
    with np.load(io.BytesIO(lesson.cached(key, examine))) as stored:
        rows: Floats = stored["columns"].T
    return rows


def _labels(lesson: Lesson) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    labels = label_words(lesson.mistakes, len(lesson.words))
    truth = np.stack([labels.wrong, labels.gap_before, labels.opens, labels.medical], axis=1)
    known = [lesson.knows_word, lesson.knows_gap, lesson.knows_word, labels.opens]
    return truth, np.stack(known, axis=1) | truth
