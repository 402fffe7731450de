"""One run of the learning loop: fit a challenger on a site's labels, and put it to the gate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from detector.checking.checker import Checker
from detector.entailment.card import ADAPTED, SHIPPED_MODEL, Card, write_card
from detector.training.adaptation.speech import Tape
from detector.training.aligned_retraining import retrain_aligned
from detector.training.comparing import compare_models
from detector.training.gate import Gate
from detector.training.lessons import Lesson, OnStep, Step, within
from detector.training.needs import NEEDED, Amounts

_FITTING = 0.75  # of a run


@dataclass(frozen=True, slots=True)
class Outcome:
    card: Card
    gate: Gate


def retrain(
    kind: str,
    training: Sequence[Lesson],
    validation: Sequence[Lesson],
    *,
    champion: Checker,
    base: Path = SHIPPED_MODEL,
    out: Path,
    work: Path,
    seed: int,
    needed: Amounts = NEEDED,
    tapes: Sequence[Tape] = (),
    on_step: OnStep,
) -> Outcome:
    """Writes the challenger to `out`, and resumes from whatever `work` holds.

    `base` is never an earlier retrained model, so labels that were withdrawn are forgotten.
    `tapes` are for adapting the encoder.
    """

    on_fitting = within(on_step, 0, _FITTING)

    def on_comparing(done: float) -> None:
        on_step(Step("Comparing with the serving model", _FITTING + (1 - _FITTING) * done * 0.95))

    for folder in (out, work):
        folder.mkdir(parents=True, exist_ok=True)
    if kind == "aligned":
        card = retrain_aligned(training, champion, base, out, work, seed, on_fitting)
    elif kind == ADAPTED:
        from detector.training.adapting import adapt  # it loads torch

        card = adapt(training, champion, base, out, work, seed, on_fitting, tapes=tapes)
    else:
        from detector.training.segment_fitting import fit_segment_model  # it loads torch

        card = fit_segment_model(kind, training, out, work, seed, on_fitting)
    write_card(card, out)

    compared = compare_models(champion, champion.with_model(out), validation, needed, on_comparing)
    if compared.sensitivities:
        card = replace(card, figures=card.figures | {"sensitivity": compared.sensitivities})
        write_card(card, out)
    return Outcome(card, compared.gate)
