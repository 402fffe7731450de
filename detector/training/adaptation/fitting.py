"""Fits a CTC model's tuned layers, tranche by tranche, and resumes after a crash."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from detector.entailment.published.precision import mixed_precision
from detector.training.adaptation.descent import Batch, Descent, Loss, Round
from detector.training.adaptation.examples import Example, taught_frames
from detector.training.published.frozen import fingerprint
from detector.training.steps import OnProgress, batches_by_length, diverged, share_of_rate

_WARM_UP_SHARE = 0.1
_STEPS_A_CHECKPOINT = 200


@dataclass(frozen=True, slots=True)
class Plan:
    rate: float
    batch_frames: int
    passes: int = 1  # over all the tranches so far, each time that one joins
    patience: int = 2  # passes with no new best on the held-out examples, before stopping
    seed: int = 0


def fit(
    top: nn.Module,
    loss: Loss,
    tranches: Sequence[Sequence[Example]],
    held_out: Sequence[Example],
    plan: Plan,
    folder: Path,
    on_progress: OnProgress = lambda *_: None,
) -> list[Round]:
    """Trains the weights of `top` that require gradients; `loss` must run it on a batch.

    `top` is left at its lowest held-out loss, which may be where it started. With nothing held
    out, the schedule runs to its end. Checkpoints go in `folder`, and a second call with the same
    examples and plan resumes from them.
    """
    passes = _schedule(tranches, plan)
    steps = [(number, batch) for number, (_, batches) in enumerate(passes) for batch in batches]
    usual_frames = max(1, sum(taught_frames(batch) for _, batch in steps)) / max(1, len(steps))
    descent = Descent(top, loss, folder / _name(top, [*tranches, held_out], plan))
    if not descent.rounds:
        descent.end_round(0, None, _held_out_loss(top, loss, held_out, plan))

    while (at := descent.step_count) < len(steps) and not _should_stop(descent.rounds, plan):
        number, batch = steps[at]
        on_progress(at / len(steps), None, {})
        torch.manual_seed(plan.seed * len(steps) + at)
        rate = plan.rate * share_of_rate(at, len(steps), _WARM_UP_SHARE)
        if not descent.step(batch, usual_frames, rate):
            if any(past.is_kept and past.held_out_loss is not None for past in descent.rounds[1:]):
                break
            descent.restore_best()
            raise diverged(at + 1)
        if at + 1 == len(steps) or steps[at + 1][0] != number:
            count, batches = passes[number]
            losses = {"training": descent.summed_loss / max(1, sum(map(taught_frames, batches)))}
            if (validation := _held_out_loss(top, loss, held_out, plan)) is not None:
                losses["validation"] = validation
            descent.end_round(count, losses["training"], validation)
            on_progress((at + 1) / len(steps), number + 1, losses)
        elif descent.step_count % _STEPS_A_CHECKPOINT == 0:
            descent.save()
    descent.restore_best()
    return descent.rounds


def _schedule(tranches: Sequence[Batch], plan: Plan) -> list[tuple[int, list[list[Example]]]]:
    """For each pass, how many tranches have joined, and its batches."""
    random, joined, passes = np.random.default_rng(plan.seed), list[Example](), []
    for count, tranche in enumerate(filter(None, tranches), 1):
        joined += tranche
        for _ in range(plan.passes):
            passes.append((count, batches_by_length(joined, plan.batch_frames, random)))
    return passes


def _name(top: nn.Module, parts: Sequence[Batch], plan: Plan) -> str:
    shapes = [(name, weight.shape) for name, weight in top.named_parameters()]
    examples = [[(len(example.frames), example.targets) for example in part] for part in parts]
    return fingerprint(shapes, examples, plan) + ".checkpoint"


def _should_stop(rounds: Sequence[Round], plan: Plan) -> bool:
    return not any(past.is_kept for past in rounds[-plan.patience :])


def _held_out_loss(top: nn.Module, loss: Loss, held_out: Batch, plan: Plan) -> float | None:
    if not taught_frames(held_out):
        return None
    top.eval()
    batches = batches_by_length(held_out, plan.batch_frames, np.random.default_rng(0))
    with torch.no_grad(), mixed_precision():
        return sum(loss(batch).item() for batch in batches) / taught_frames(held_out)
