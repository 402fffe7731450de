"""What every fit by gradient descent needs: batches, a schedule of rates and checkpoints."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
import torch
from torch import Tensor

from detector.errors import BadInputError

_LENGTH_JITTER = 0.1  # so that batches differ between epochs

# The share of the steps that is done and, at the end of a round, its number and losses.
OnProgress = Callable[[float, int | None, dict[str, float]], None]


class _HasFrames(Protocol):
    @property
    def frames(self) -> Tensor: ...


_Framed = TypeVar("_Framed", bound=_HasFrames)


def batches_by_length(
    clips: Sequence[_Framed], batch_frames: int, random: np.random.Generator
) -> list[list[_Framed]]:
    """Clips of like length go together, so that little of a batch is padding."""
    lengths = np.array([len(clip.frames) for clip in clips])
    order = np.argsort(lengths * random.uniform(1, 1 + _LENGTH_JITTER, len(clips)))
    batches: list[list[_Framed]] = []
    longest = 0
    for at in order:
        longest = max(longest, lengths[at])
        if not batches or longest * (len(batches[-1]) + 1) > batch_frames:
            batches.append([])
        batches[-1].append(clips[at])
    return [batches[at] for at in random.permutation(len(batches))]


def share_of_rate(step: int, step_count: int, warm_up_share: float) -> float:
    """It rises in a line through the warm-up, and falls in one to the end."""
    done = (step + 0.5) / step_count
    return min(done / warm_up_share, (1 - done) / (1 - warm_up_share))


def save_checkpoint(state: Mapping[str, object], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, part := path.with_suffix(".part"))
    part.replace(path)


def diverged(step: int) -> BadInputError:
    """For a fit that has no earlier round, scored on held-out data, to fall back on."""
    return BadInputError("the fit", f"the loss stopped being a number by step {step}")
