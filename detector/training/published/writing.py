"""Fits a whole segment model, for all errors and for medical ones, and writes it with its card."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import log
from pathlib import Path
from typing import Any

from detector.audio.clips import OpenAudio
from detector.checking.cache import file_hash
from detector.entailment.card import Card, write_card
from detector.entailment.published.model import save_networks
from detector.entailment.published.precision import device, fast_type
from detector.errors import BadInputError
from detector.hearing.hub import ENCODER
from detector.training.fitting import ENCODER_CREDIT, THRESHOLDS
from detector.training.lessons import OnStep, Step
from detector.training.published.fitter import Fitter
from detector.training.published.frozen import fingerprint
from detector.training.published.plans import Plan
from detector.training.published.segments import Labelled, Task

_FREEZING = 0.35  # of a run
_CREDIT = "The model of Meripo and Konam, ASR Error Detection via Audio-Transcript entailment"
_WAV2VEC2_CREDIT = "wav2vec 2.0 base 960h, by Meta (Apache 2.0)"


@dataclass(frozen=True, slots=True)
class Material:
    name: str  # for messages
    training: Sequence[Labelled]
    validation: Sequence[Labelled]
    typical: Sequence[Labelled]  # chosen blind to errors, so they show how common those are
    audio: Mapping[str, OpenAudio]
    data: dict[str, Any]  # for the card, as is the credit
    credit: Sequence[str] = ()


def write_segment_model(
    kind: str, material: Material, plan: Plan, seed: int, out: Path, work: Path, on_step: OnStep
) -> Card:
    _require_both_classes(material)
    fitter = Fitter(kind, material.training, material.validation, plan, seed, work)
    fitter.freeze(material.audio, lambda done: on_step(Step("Encoding", _FREEZING * done)))

    def report(
        task: Task,
        start: float,
        share: float,
        done: float,
        at: int | None,
        losses: dict[str, float],
    ) -> None:
        curves = {f"{task.label}, {curve}": loss for curve, loss in losses.items()}
        on_step(Step(f"Fitting for {task.label}", start + share * done, at, curves))

    networks, figures, start = {}, {}, _FREEZING
    total = sum(len(training) for training, _ in fitter.sets.values())
    for task, (training, validation) in fitter.sets.items():
        share = (1 - _FREEZING) * len(training) / total
        networks[task.value], rounds = fitter.train(task, partial(report, task, start, share))
        start += share
        figures[task.value] = {
            "training_segments": len(training),
            "validation_segments": len(validation),
            "rounds": [{name: round(value, 4) for name, value in at.items()} for at in rounds],
        }

    save_networks(networks, fitter.speech, out)
    settings = {"epochs": plan.epochs, "seed": seed, "device": device(), "type": str(fast_type())}
    credit = [_CREDIT, *ENCODER_CREDIT, *material.credit]
    if speech := fitter.speech:
        settings |= {
            "acoustic_encoder": speech.config.model_type,
            "tuned_layers": speech.tuned_layers,
            "encoder_rate": plan.encoder_rate,
        }
        credit += [] if plan.encoder else [_WAV2VEC2_CREDIT]
    weights = [file_hash(path) for path in sorted(out.glob("*.safetensors"))]
    card = Card(
        name=f"{kind}-{fingerprint(weights)[:8]}",
        kind=kind,
        encoder=ENCODER,
        thresholds={str(level): least for level, least in THRESHOLDS.items()},
        segment_calibration={task.value: [1, _log_odds(material.typical, task)] for task in Task},
        suggestion_weights={},
        figures={"training": figures},
        data=material.data | {"settings": settings},
        credit=credit,
    )
    write_card(card, out)
    return card


def _require_both_classes(material: Material) -> None:
    for task in Task:
        wrong = sum(segment.is_wrong(task) for segment in material.training)
        if not 0 < wrong < len(material.training):
            raise BadInputError(
                material.name,
                f"training needs segments with and without {task.kind_of_error}; "
                f"{wrong} of the {len(material.training)} have one",
            )


def _log_odds(segments: Sequence[Labelled], task: Task) -> float:
    wrong = sum(segment.is_wrong(task) for segment in segments)
    return round(log((wrong + 1) / (len(segments) - wrong + 1)), 3)
