"""Trains one network on one task, keeping its best weights and resuming after a crash."""

from collections.abc import Sequence
from copy import deepcopy
from math import ceil, inf, isfinite
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from detector.entailment.published.network import Network
from detector.entailment.published.precision import device, fast_type
from detector.training.published.frozen import Clip
from detector.training.published.plans import PUBLISHED_RATE, Plan
from detector.training.steps import (
    OnProgress,
    batches_by_length,
    diverged,
    save_checkpoint,
    share_of_rate,
)

_WARM_UP_SHARE = 0.05
_STEPS_A_ROUND = 20, 2_000  # between validations; within this, a third of an epoch


class Descent:
    def __init__(self, network: Network, plan: Plan) -> None:
        self.network = network.to(device())
        tuned = list(network.encoder.parameters()) if network.encoder else []
        own = [w for name, w in network.named_parameters() if not name.startswith("encoder.")]
        self._rates = PUBLISHED_RATE, plan.encoder_rate
        self.optimiser = torch.optim.Adam([{"params": own}, {"params": tuned}], fused=True)
        self._scaler = torch.GradScaler(device(), enabled=fast_type() == torch.float16)

    def step(self, batch: Sequence[Clip], usual_count: float, rate_share: float) -> float:
        """Returns the summed loss. A batch of few long segments gives each no more weight."""
        for group, rate in zip(self.optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate * rate_share
        self.network.train()
        loss = binary_cross_entropy_with_logits(*_logits(self.network, batch), reduction="sum")
        self._scaler.scale(loss / usual_count).backward()  # type: ignore[no-untyped-call]
        self._scaler.unscale_(self.optimiser)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1)
        self._scaler.step(self.optimiser)
        self._scaler.update()
        self.optimiser.zero_grad()
        return loss.item()


def measure(network: Network, clips: Sequence[Clip], batch_frames: int) -> dict[str, float]:
    network.eval()
    batches = batches_by_length(clips, batch_frames, np.random.default_rng(0))
    with torch.no_grad():
        logits, is_right = map(torch.cat, zip(*(_logits(network, b) for b in batches), strict=True))
    return {
        "loss": binary_cross_entropy_with_logits(logits, is_right).item(),
        "cer": ((logits > 0) != is_right.bool()).float().mean().item(),
    }


def train(
    network: Network,
    clips: Sequence[Clip],
    held_out: Sequence[Clip],
    plan: Plan,
    seed: int,
    checkpoint: Path,
    on_progress: OnProgress,
) -> list[dict[str, float]]:
    """Returns each round's figures, and leaves the network at its lowest held-out loss."""
    random = np.random.default_rng(seed)
    batches = [
        batch
        for _ in range(plan.epochs)
        for batch in batches_by_length(clips, plan.batch_frames, random)
    ]
    usual_count = _count(clips) * plan.epochs / len(batches)
    round_steps = ceil(np.clip(len(batches) / plan.epochs / 3, *_STEPS_A_ROUND))
    descent = Descent(network, plan)
    state: dict[str, Any] = {"rounds": [], "best": deepcopy(network.state_dict())}
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device(), weights_only=True)
        network.load_state_dict(state["latest"])
        descent.optimiser.load_state_dict(state["optimiser"])
    rounds: list[dict[str, float]] = state["rounds"]

    for number in range(ceil(len(batches) / round_steps)):
        steps = range(number * round_steps, min((number + 1) * round_steps, len(batches)))
        if number == len(rounds):
            torch.manual_seed(seed + number)
            loss = 0.0
            for at in steps:
                on_progress(at / len(batches), None, {})
                rate_share = share_of_rate(at, len(batches), _WARM_UP_SHARE)
                loss += descent.step(batches[at], usual_count, rate_share)
            figures = measure(network, held_out, plan.batch_frames) if held_out else {}
            if not isfinite(loss + figures.get("loss", 0)):
                if not (held_out and rounds):
                    raise diverged(steps.stop)
                break
            if not held_out or figures["loss"] < min((r["loss"] for r in rounds), default=inf):
                state["best"] = deepcopy(network.state_dict())
            figures["training_loss"] = loss / sum(_count(batches[at]) for at in steps)
            rounds.append(figures | {"epoch": plan.epochs * steps.stop / len(batches)})
            state |= {"latest": network.state_dict(), "optimiser": descent.optimiser.state_dict()}
            save_checkpoint(state, checkpoint)
        losses = {"training": rounds[number]["training_loss"]}
        losses |= {"validation": rounds[number]["loss"]} if held_out else {}
        on_progress(steps.stop / len(batches), number + 1, losses)
    network.load_state_dict(state["best"])
    return rounds


def _logits(network: Network, batch: Sequence[Clip]) -> tuple[Tensor, Tensor]:
    means = network.audio_means([clip.frames for clip in batch])
    owners = [at for at, clip in enumerate(batch) for _ in clip.is_right]
    logits = network(means[owners], torch.cat([clip.text_means for clip in batch]))
    return logits, torch.cat([clip.is_right for clip in batch]).to(logits.device)


def _count(clips: Sequence[Clip]) -> int:
    return sum(len(clip.is_right) for clip in clips)
