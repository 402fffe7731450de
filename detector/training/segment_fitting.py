"""Fits a `pooled` or a `confidence` model on a site's reviews."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from detector.entailment.card import Card
from detector.entailment.kinds import has_confidences
from detector.errors import BadInputError
from detector.training.lessons import Lesson, OnStep
from detector.training.published.frozen import fingerprint
from detector.training.published.plans import Plan, default_plan
from detector.training.published.segments import (
    NO_CONFIDENCES,
    Labelled,
    has_usable_length,
    label_passages,
)
from detector.training.published.writing import Material, write_segment_model
from detector.training.splits import assign_splits

_NAME = "the labels"


def fit_segment_model(
    kind: str,
    lessons: Sequence[Lesson],
    out_folder: Path,
    work_folder: Path,
    seed: int,
    on_step: OnStep,
    plan: Plan | None = None,
) -> Card:
    """A tenth of the recordings is held out to choose the checkpoint.

    `work_folder` is left with what was computed from the audio and the text: delete it afterwards.
    """
    if kind == "confidence":
        lessons = [lesson for lesson in lessons if has_confidences(lesson.words)]
        if not lessons:
            raise BadInputError(_NAME, NO_CONFIDENCES)
    found = [pair for lesson in lessons for pair in _reviewed_segments(lesson)]
    segments = [segment for segment, _ in found]
    splits = assign_splits(dict.fromkeys(s.group for s in segments), ["validation"])
    material = Material(
        _NAME,
        training=[s for s in segments if splits[s.group] == "train"],
        validation=[s for s in segments if splits[s.group] == "validation"],
        typical=[segment for segment, is_blind in found if is_blind] or segments,
        audio={lesson.recording: lesson.audio for lesson in lessons},
        data={
            "description": f"{len(segments)} reviewed segments of {len(splits)} recordings",
            "sha256": {"segments": fingerprint(segments)},
        },
    )
    plan = plan or default_plan(kind)
    return write_segment_model(kind, material, plan, seed, out_folder, work_folder, on_step)


def _reviewed_segments(lesson: Lesson) -> Iterator[tuple[Labelled, bool]]:
    """Those in which every word was ruled on, each with whether it was heard blind or in full."""
    labels = label_passages(lesson.passages, lesson.mistakes, len(lesson.words))
    for passage, (is_error, is_medical) in zip(lesson.passages, labels, strict=True):
        rows = slice(passage.first, passage.stop)
        is_known = lesson.knows_word[rows].all() and lesson.knows_gap[rows][1:].all()
        if is_known and passage.first < passage.stop and has_usable_length(passage):
            words, recording = tuple(lesson.words[rows]), lesson.recording
            yield (
                Labelled(lesson.name, recording, recording, passage, words, is_error, is_medical),
                bool(lesson.blind_chance[rows].all()),
            )
