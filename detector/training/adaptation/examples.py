"""What a CTC model learns from: activations below its tuned layers, and the text known in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

_LENGTH_STEP = 32  # frames; oneDNN keeps memory for each shape that it has met


@dataclass(frozen=True, slots=True)
class Target:
    """These frames of an example say exactly these pieces."""

    first_frame: int
    stop_frame: int
    pieces: tuple[int, ...]

    @property
    def frame_count(self) -> int:
        return self.stop_frame - self.first_frame


@dataclass(frozen=True, slots=True, eq=False)
class Example:
    """The network hears all the frames, but learns only from those of the targets."""

    frames: Tensor  # a row for each; mapped from a file, so that hours of them take no memory
    targets: tuple[Target, ...]
    predicted_error_rate: float = 0  # of the targets' text; 0 where a person has checked it


def selected_runs(
    word_frames: Sequence[tuple[int, int]], is_selected: Sequence[bool], frame_count: int
) -> list[tuple[slice, int, int]]:
    """Each run of selected words with its first and stop frames, from the same for each word.

    A run reaches halfway to the words on either side, and to the example's ends where none is.
    """
    middles = [(a[1] + b[0]) // 2 for a, b in pairwise(word_frames)]
    cuts, runs = [0, *middles, frame_count], []
    for selected, group in groupby(range(len(word_frames)), is_selected.__getitem__):
        if selected:
            places = list(group)
            words = slice(places[0], places[-1] + 1)
            runs.append((words, cuts[words.start], cuts[words.stop]))
    return runs


def in_tranches(examples: Sequence[Example], count: int) -> list[list[Example]]:
    """Up to `count` parts with about as many taught frames each, lowest predicted error first."""
    ordered = sorted(examples, key=lambda example: example.predicted_error_rate)
    sizes = np.array([taught_frames([example]) for example in ordered])
    numbers = (sizes.cumsum() - sizes) * count // max(1, sizes.sum())
    return [[ordered[at] for at in np.flatnonzero(numbers == n)] for n in np.unique(numbers)]


def taught_frames(examples: Sequence[Example]) -> int:
    return sum(target.frame_count for example in examples for target in example.targets)


def stacked(frames: Sequence[Tensor], device: torch.device | str) -> tuple[Tensor, Tensor]:
    """A batch in float32, padded to one of a few lengths, and which of its frames are real."""
    batch = pad_sequence(list(frames), batch_first=True).to(device).float()
    batch = functional.pad(batch, (0, 0, 0, -batch.shape[1] % _LENGTH_STEP))
    lengths = torch.tensor([len(rows) for rows in frames], device=device)
    return batch, torch.arange(batch.shape[1], device=device) < lengths[:, None]


def ctc_loss(log_probabilities: Tensor, batch: Sequence[Example], blank: int) -> Tensor:
    """Summed over the targets. One with more pieces than its frames can hold adds nothing."""
    targets = [(at, target) for at, example in enumerate(batch) for target in example.targets]
    if not targets:
        return log_probabilities[:, :0].sum()
    cut = [log_probabilities[at, target.first_frame : target.stop_frame] for at, target in targets]
    pieces = [piece for _, target in targets for piece in target.pieces]
    return functional.ctc_loss(
        pad_sequence(cut).float(),
        torch.tensor(pieces, dtype=torch.long, device=log_probabilities.device),
        torch.tensor([len(rows) for rows in cut]),
        torch.tensor([len(target.pieces) for _, target in targets]),
        blank,
        reduction="sum",
        zero_infinity=True,
    )
