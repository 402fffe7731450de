"""The acoustic network, from samples to CTC logits: the one definition that every runtime uses.

It rearranges transformers' Parakeet, weights and sums unchanged, for windows of one length. That
makes masks needless and positions constant, and leaves nearly all the work in Linear layers.
"""

from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval
from transformers import ParakeetCTCConfig, ParakeetForCTC

from detector.hearing.features import LogMel
from detector.hearing.frames import WINDOW_FRAMES
from detector.hearing.values import MAX_SURPRISE, STEPS_PER_NAT

_QUERY_BLOCK = 64
_LAYERS = "encoder.layers."
_FINE_NATS = 6  # further behind, whole nats will do, and take a third of the space


class AcousticNetwork(nn.Module):
    @torch.no_grad()
    def __init__(self, parakeet: Any, window_frames: int) -> None:
        super().__init__()
        encoder = parakeet.eval().encoder
        positions = encoder.encode_positions(torch.zeros(1, window_frames, 1))[0]
        self.features = LogMel()
        self.subsampling = encoder.subsampling
        self.input_scale: float = encoder.input_scale
        self.blocks = nn.Sequential(*(_Block(layer, positions) for layer in encoder.layers))
        self.output = _as_linear(parakeet.ctc_head)
        self.eval().requires_grad_(False)

    def forward(self, samples: Tensor, sample_counts: Tensor) -> Tensor:
        """The logits in the compact form of `Hearing.surprise`."""
        logits = self.logits(samples, sample_counts).float()
        behind = logits.amax(2, keepdim=True) - logits
        steps = torch.where(behind < _FINE_NATS, behind, behind.round()) * STEPS_PER_NAT
        return steps.clamp(max=MAX_SURPRISE).round().to(torch.uint8)

    def logits(self, samples: Tensor, sample_counts: Tensor) -> Tensor:
        """`samples` has a row for each window, of which the first `sample_counts` are real."""
        features = self.features(samples, sample_counts).to(self.subsampling.layers[0].weight.dtype)
        logits: Tensor = self.output(self.blocks(self.subsampling(features) * self.input_scale))
        return logits

    def in_precision(self, dtype: torch.dtype) -> "AcousticNetwork":
        """The features stay in float32: quiet speech has less power than half precision holds."""
        # The first block's input reaches 130,000 on speech, and float16 ends at 65,504.
        # After that block, nothing was seen above 500.
        entry = [] if dtype == torch.float16 else [self.subsampling, self.blocks[0]]
        for part in (*entry, self.blocks[1:], self.output):
            part.to(dtype)
        return self


def pretrained_network(weights: Path) -> AcousticNetwork:
    parakeet = ParakeetForCTC.from_pretrained(weights, dtype=torch.float32)
    return AcousticNetwork(parakeet, WINDOW_FRAMES)


class TopBlocks(nn.Module):
    """From the input of `first_block` to the logits. Its layers are named as in the whole."""

    def __init__(self, weights: Path, first_block: int) -> None:
        super().__init__()
        # The lower blocks are never read, which saves gigabytes.
        config: Any = ParakeetCTCConfig.from_pretrained(weights)
        config.encoder_config.num_hidden_layers -= first_block
        with safe_open(weights / "model.safetensors", "pt") as file:
            names = {_renumbered(name, first_block): name for name in file.offset_keys()}
            state = {new: file.get_tensor(name) for new, name in names.items() if new}
        parakeet = ParakeetForCTC.from_pretrained(
            None, config=config, state_dict=state, dtype=torch.float32
        )
        network = AcousticNetwork(parakeet, WINDOW_FRAMES)
        self.blocks = nn.Sequential(*[nn.Identity()] * first_block, *network.blocks)
        self.output = network.output

    def forward(self, hidden: Tensor) -> Tensor:
        logits: Tensor = self.output(self.blocks(hidden))
        return logits


def _renumbered(name: str, first_block: int) -> str | None:
    if not name.startswith(_LAYERS):
        return name
    block, rest = name.removeprefix(_LAYERS).split(".", 1)
    return f"{_LAYERS}{int(block) - first_block}.{rest}" if int(block) >= first_block else None


class FixedProduct(nn.Module):
    """Multiplies by a stack of matrices that training never changes."""

    def __init__(self, matrices: Tensor) -> None:
        super().__init__()
        self.matrices = nn.Buffer(matrices)

    def forward(self, hidden: Tensor) -> Tensor:
        return hidden @ self.matrices


class _Block(nn.Module):
    def __init__(self, layer: Any, positions: Tensor) -> None:
        super().__init__()
        self.steps = nn.ModuleList(
            [
                _half_feed_forward(layer.norm_feed_forward1, layer.feed_forward1),
                _Attention(layer.norm_self_att, layer.self_attn, positions),
                _Convolution(layer.norm_conv, layer.conv),
                _half_feed_forward(layer.norm_feed_forward2, layer.feed_forward2),
            ]
        )
        self.norm = layer.norm_out

    def forward(self, hidden: Tensor) -> Tensor:
        hidden = hidden.to(self.norm.weight.dtype)
        for step in self.steps:
            hidden = hidden + step(hidden)
        normalised: Tensor = self.norm(hidden)
        return normalised


class _Attention(nn.Module):
    def __init__(self, norm: nn.Module, stock: Any, positions: Tensor) -> None:
        super().__init__()
        self.heads: int = stock.config.num_attention_heads
        self.norm = norm
        self.query = _linear(stock.q_proj.weight, stock.q_proj.bias + stock.bias_u.flatten())
        self.key, self.value, self.output = stock.k_proj, stock.v_proj, stock.o_proj
        self.position_bias = nn.Buffer((stock.bias_v - stock.bias_u)[:, None])
        frames = (len(positions) + 1) // 2
        keys = stock.relative_k_proj(positions) * stock.scaling
        # What all positions share cannot move the softmax, and would waste the range of 8 bits.
        keys = (keys - keys.mean(0)).unflatten(1, (self.heads, -1)).permute(1, 2, 0)
        # A block of queries meets only a band of the relative positions.
        firsts = range(frames - _QUERY_BLOCK, -1, -_QUERY_BLOCK)
        bands = [keys[..., first : first + frames + _QUERY_BLOCK - 1] for first in firsts]
        self.against_positions = FixedProduct(torch.stack(bands, dim=1))

    def forward(self, hidden: Tensor) -> Tensor:
        hidden = self.norm(hidden)
        query, key, value = (
            project(hidden).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        heard = functional.scaled_dot_product_attention(query, key, value, self._by_position(query))
        attended: Tensor = self.output(heard.transpose(1, 2).flatten(2))
        return attended

    def _by_position(self, query: Tensor) -> Tensor:
        frames = query.shape[2]
        blocks = torch.unflatten(query + self.position_bias, 2, (-1, _QUERY_BLOCK))
        scores = self.against_positions(blocks)
        # Read with a row length one shorter, each query's row starts one position earlier.
        row = scores.shape[-1] - 1
        skewed = torch.unflatten(scores.flatten(3)[..., _QUERY_BLOCK - 1 : -1], 3, (-1, row))
        by_position: Tensor = skewed[..., :frames].flatten(2, 3)
        return by_position


class _Convolution(nn.Module):
    def __init__(self, norm: nn.Module, stock: Any) -> None:
        super().__init__()
        self.norm = norm
        self.widen = _as_linear(stock.pointwise_conv1)
        self.over_time = _as_image_filter(fuse_conv_bn_eval(stock.depthwise_conv, stock.norm))
        self.output = _as_linear(stock.pointwise_conv2)

    def forward(self, hidden: Tensor) -> Tensor:
        gated = functional.glu(self.widen(self.norm(hidden)))
        mixed = self.over_time(gated[:, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1).squeeze(1)
        convolved: Tensor = self.output(functional.silu(mixed))
        return convolved


def _half_feed_forward(norm: nn.Module, stock: Any) -> nn.Module:
    narrow = _linear(stock.linear2.weight.mul_(0.5), stock.linear2.bias.mul_(0.5))
    return nn.Sequential(norm, stock.linear1, nn.SiLU(), narrow)


def _as_image_filter(depthwise: Any) -> nn.Conv2d:
    """ONNX Runtime filters an image of one row three times as fast as a sequence."""
    channels, _, width = depthwise.weight.shape
    conv = nn.Conv2d(
        channels, channels, (1, width), padding=(0, width // 2), groups=channels, device="meta"
    )
    conv.weight, conv.bias = nn.Parameter(depthwise.weight[:, :, None]), depthwise.bias
    return conv


def _as_linear(pointwise: Any) -> nn.Linear:
    return _linear(pointwise.weight[..., 0], pointwise.bias)


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    linear.weight, linear.bias = nn.Parameter(weight), nn.Parameter(bias)
    return linear
