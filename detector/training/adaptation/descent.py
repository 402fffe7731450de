"""The state of a fit: its weights, its optimiser and its rounds, with their checkpoint."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from math import inf
from pathlib import Path

import torch
from torch import Tensor, nn

from detector.entailment.published.precision import device, fast_type, mixed_precision
from detector.training.adaptation.examples import Example
from detector.training.steps import save_checkpoint

Batch = Sequence[Example]
Loss = Callable[[Batch], Tensor]  # summed over the batch


@dataclass(frozen=True, slots=True)
class Round:
    """One pass. Losses are for each taught frame."""

    tranches: int  # 0 stands for the starting weights
    training_loss: float | None
    held_out_loss: float | None
    is_kept: bool  # it was the best when it ended; the last such round's weights are the result


class Descent:
    def __init__(self, top: nn.Module, loss: Loss, checkpoint: Path) -> None:
        self._top, self._loss, self._checkpoint = top.to(device()), loss, checkpoint
        self._weights = {name: w for name, w in top.named_parameters() if w.requires_grad}
        self._optimiser = torch.optim.Adam(self._weights.values(), betas=(0.9, 0.98), fused=True)
        self._scaler = torch.GradScaler(device(), enabled=fast_type() == torch.float16)
        self._best = self._copy()
        self.rounds: list[Round] = []
        self.step_count, self.summed_loss = 0, 0.0  # the loss is of this round so far
        if checkpoint.exists():
            state = torch.load(checkpoint, map_location="cpu", weights_only=True)
            top.load_state_dict(state["latest"], strict=False)
            self._optimiser.load_state_dict(state["optimiser"])
            self._best, self.rounds = state["best"], [Round(*past) for past in state["rounds"]]
            self.step_count, self.summed_loss = state["progress"]

    def step(self, batch: Batch, usual_frames: float, rate: float) -> bool:
        """False if the loss or its gradient is not a number, and then no weight has changed."""
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.zero_grad()
        self._top.train()
        with mixed_precision():
            loss = self._loss(batch)
        self._scaler.scale(loss / usual_frames).backward()  # type: ignore[no-untyped-call]
        self._scaler.unscale_(self._optimiser)
        size = nn.utils.clip_grad_norm_(self._weights.values(), 1)
        # In float16 a gradient overflows now and then by design, and the scaler skips that step.
        if not loss.isfinite() or not (size.isfinite() or self._scaler.is_enabled()):
            return False
        self._scaler.step(self._optimiser)
        self._scaler.update()
        self.step_count += 1
        self.summed_loss += loss.item()
        return True

    def end_round(self, tranches: int, training: float | None, held_out: float | None) -> None:
        losses = [past.held_out_loss for past in self.rounds if past.is_kept]
        lowest = min((loss for loss in losses if loss is not None), default=inf)
        is_kept = held_out is None or held_out < lowest or not self.rounds
        if is_kept:
            self._best = self._copy()
        self.rounds.append(Round(tranches, training, held_out, is_kept))
        self.summed_loss = 0.0
        if self.step_count:
            self.save()

    def save(self) -> None:
        state = {
            "latest": self._weights,
            "best": self._best,
            "optimiser": self._optimiser.state_dict(),
            "rounds": [astuple(past) for past in self.rounds],
            "progress": (self.step_count, self.summed_loss),
        }
        save_checkpoint(state, self._checkpoint)

    def restore_best(self) -> None:
        self._optimiser.zero_grad()
        self._top.load_state_dict(self._best, strict=False)
        self._top.eval()

    def _copy(self) -> dict[str, Tensor]:
        return {name: w.detach().to("cpu", copy=True) for name, w in self._weights.items()}
