"""An adaptation's changes on torch, for training and for a GPU."""

from copy import deepcopy
from itertools import chain
from typing import TypeVar

import torch
from torch import Tensor, nn

from detector.hearing.adaptation import Changes

Network = TypeVar("Network", bound=nn.Module)


class _LowRank(nn.Module):
    def __init__(self, shipped: nn.Module, down: Tensor, up: Tensor) -> None:
        super().__init__()
        self.shipped, self.down, self.up = shipped, nn.Parameter(down), nn.Parameter(up)

    def forward(self, hidden: Tensor) -> Tensor:
        changed: Tensor = self.shipped(hidden) + hidden @ self.down @ self.up
        return changed


def with_changes(network: Network, changes: Changes) -> Network:
    """A second network, which shares the first one's weights."""
    shared = {id(tensor): tensor for tensor in chain(network.parameters(), network.buffers())}
    changed = deepcopy(network, shared)
    for layer, matrices in changes.items():
        shipped = changed.get_submodule(layer)
        changed.set_submodule(layer, _LowRank(shipped, *map(torch.tensor, matrices)))
    return changed


def changes_of(network: nn.Module) -> Changes:
    return {
        layer: (part.down.numpy(force=True), part.up.numpy(force=True))
        for layer, part in network.named_modules()
        if isinstance(part, _LowRank)
    }
