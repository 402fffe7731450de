"""Turns a torch network into an ONNX file whose large Linear layers run in 8-bit integers."""

import logging
import warnings
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from detector.hearing.network import FixedProduct

# x86 processors without VNNI add pairs of products in 16 bits, which full 8-bit weights overflow.
_MAX_WEIGHT = 64


class _Int8Product(nn.Module):
    def __init__(self, matrices: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        scales = matrices.abs().amax(-2, keepdim=True).clamp(min=1e-12) / _MAX_WEIGHT
        self.weight = nn.Buffer((matrices / scales).round().to(torch.int8).contiguous())
        self.scales = nn.Buffer(scales.squeeze(0) if matrices.ndim == 2 else scales)
        self.bias = None if bias is None else nn.Buffer(bias.clone())

    def forward(self, hidden: Tensor) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (hidden, self.weight, self.scales, None, self.bias),
            dtype=hidden.dtype,
            shape=(*hidden.shape[:-1], self.weight.shape[-1]),
            version=1,
        )


class _Scale(nn.Module):
    def __init__(self, factors: Tensor) -> None:
        super().__init__()
        self.factors = nn.Buffer(factors)

    def forward(self, hidden: Tensor) -> Tensor:
        return hidden * self.factors


@torch.no_grad()
def smooth(network: nn.Module, inputs: dict[str, Tensor]) -> None:
    """Move half of each outlying input channel's range into its weights, as SmoothQuant does."""
    linears = {name: part for name, part in network.named_modules() if isinstance(part, nn.Linear)}
    ranges: dict[nn.Module, Tensor] = {}

    def note_range(linear: nn.Module, given: tuple[Tensor, ...]) -> None:
        ranges[linear] = given[0].abs().flatten(0, -2).amax(0)

    hooks = [linear.register_forward_pre_hook(note_range) for linear in linears.values()]
    network(**inputs)
    for hook, (name, linear) in zip(hooks, linears.items(), strict=True):
        hook.remove()
        seen = ranges[linear].clamp(min=ranges[linear].median() / 2)
        factors = (seen / linear.weight.abs().amax(0)).sqrt()
        linear.weight = nn.Parameter(linear.weight * factors)
        network.set_submodule(name, nn.Sequential(_Scale(1 / factors), linear))


@torch.no_grad()
def quantise(part: nn.Module) -> None:
    """Replace the products with weights in `part`. After this it can be exported, but not run."""
    for name, child in part.named_children():
        if isinstance(child, nn.Linear):
            setattr(part, name, _Int8Product(child.weight.T, child.bias))
        elif isinstance(child, FixedProduct):
            setattr(part, name, _Int8Product(child.matrices))
        else:
            quantise(child)


def export(
    network: nn.Module, inputs: dict[str, Tensor], path: Path, dynamic_shapes: Any = None
) -> None:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            dynamic_shapes=dynamic_shapes,
            verbose=False,
        )
