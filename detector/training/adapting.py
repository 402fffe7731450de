"""Adapts the encoder to a site, and refits the head on what it hears in audio that is new to it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from detector.checking.checker import Checker
from detector.entailment.card import Card, copy_model, read_card, write_card
from detector.training.adaptation.parakeet import default_settings, tune
from detector.training.adaptation.speech import Tape, minutes_of
from detector.training.aligned_retraining import retrain_aligned
from detector.training.lessons import Lesson, OnStep, within

_HELD_OUT_EVERY = 4  # reviewed recordings
_MOST_HEAD_RECORDINGS = 150  # the new encoder must hear each of them whole
_TUNING = 0.75  # of the work


def adapt(
    lessons: Sequence[Lesson],
    checker: Checker,
    base_folder: Path,
    out: Path,
    work: Path,
    seed: int,
    on_step: OnStep,
    *,
    tapes: Sequence[Tape],
) -> Card:
    """The encoder always starts as the shipped one, and the head as that of `base_folder`.

    An encoder is nearly always right on what it has learnt. A head that was fitted there would
    trust it too much, so the head meets only the lessons of other recordings.
    """
    learnt, held_out = split_tapes(tapes, seed)
    tuned = work / "tuned"  # the new encoder under the old head
    if not tuned.exists():
        shipped, settings = checker.shipped.get(), default_settings()
        on_tuning = within(on_step, 0, _TUNING)
        adaptation, record = tune(learnt, held_out, shipped, settings, seed, work, on_tuning)
        copy_model(base_folder, part := work / "part")
        data = {"recordings": _names(learnt), "settings": record}
        write_card(replace(read_card(base_folder), encoder=adaptation.save(part), data=data), part)
        part.rename(tuned)

    of_encoder = read_card(tuned).data
    known = {name for names in of_encoder["recordings"].values() for name in names}
    unseen = _best_labelled([x.uncached() for x in lessons if x.recording not in known])
    card = retrain_aligned(unseen, checker, tuned, out, work, seed, within(on_step, _TUNING, 1))
    reviewed = minutes_of([part for tape in learnt for part in tape.reviewed])
    automatic = minutes_of([part for tape in learnt for part in tape.automatic])
    of_both = {
        "description": f"{reviewed:.0f} reviewed and {automatic:.0f} automatic minutes of "
        f"{len(known)} recordings for the encoder, and {card.data['description']} for the head",
        "recordings": of_encoder["recordings"] | {"head": sorted({x.recording for x in unseen})},
        "settings": {"encoder": of_encoder["settings"], "head": card.data["settings"]},
    }
    return replace(card, data=card.data | of_both)


def split_tapes(tapes: Sequence[Tape], seed: int) -> tuple[list[Tape], list[Tape]]:
    """Those that the encoder learns from, and the reviewed ones that are held out."""
    reviewed = sorted({tape.recording for tape in tapes if tape.reviewed})
    held = set(np.random.default_rng(seed).permutation(reviewed)[::_HELD_OUT_EVERY].tolist())
    return (
        [tape for tape in tapes if tape.recording not in held],
        [replace(tape, automatic=()) for tape in tapes if tape.recording in held],
    )


def _best_labelled(lessons: Sequence[Lesson]) -> list[Lesson]:
    labels = Counter[str]()
    for lesson in lessons:
        labels[lesson.recording] += int(lesson.knows_word.sum())
    best = dict(labels.most_common(_MOST_HEAD_RECORDINGS))
    return [lesson for lesson in lessons if lesson.recording in best]


def _names(tapes: Sequence[Tape]) -> dict[str, list[str]]:
    return {
        "reviewed": [tape.recording for tape in tapes if tape.reviewed],
        "automatic": [tape.recording for tape in tapes if tape.automatic],
    }
