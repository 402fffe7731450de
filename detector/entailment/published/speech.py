"""wav2vec 2.0 or HuBERT, cut in two: a frozen part that is computed once, and a tuned part."""

from copy import deepcopy
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from detector.audio.decoding import SAMPLE_RATE_HZ, Samples
from detector.entailment.published.precision import device, fast_type
from detector.entailment.published.pretrained import quietly
from detector.errors import BadInputError
from detector.hearing.hub import HubModel

WAV2VEC2 = HubModel(
    "facebook/wav2vec2-base-960h",
    "22aad52d435eb6dbaf354bdad9b0da84ce7d6156",
    ("config.json", "model.safetensors", "vocab.json"),
)
_FROZEN_FILE = "frozen.safetensors"
_MIN_SAMPLES = SAMPLE_RATE_HZ // 10  # the convolutions give no frame for less than 25 ms
# No layer is skipped, and attention has no dropout, which would rule out its fused kernel.
_SETTINGS = {"layerdrop": 0.0, "attention_dropout": 0.0}


class Speech:
    """The acoustic encoder, of which the top `tuned_layers` are tuned: all, if that is None."""

    def __init__(self, model: Any, tuned_layers: int | None) -> None:
        self.config, count = model.config, model.config.num_hidden_layers
        self.tuned_layers = min(tuned_layers or count, count)
        self.frozen = FrozenSpeech(model, count - self.tuned_layers).to(device(), fast_type())
        self._top = _Transformer(model, range(count - self.tuned_layers, count))

    @classmethod
    def pretrained(cls, folder: Path, tuned_layers: int | None) -> Self:
        try:
            with quietly():
                config = AutoConfig.from_pretrained(folder, local_files_only=True, **_SETTINGS)
                if config.model_type in ("wav2vec2", "hubert") and not config.do_stable_layer_norm:
                    model = AutoModel.from_pretrained(
                        folder, config=config, dtype=torch.float32, local_files_only=True
                    )
                    return cls(model, tuned_layers)
        except (OSError, ValueError) as error:
            raise BadInputError(str(folder), "this folder holds no pretrained model") from error
        raise BadInputError(str(folder), "this is not a base model of wav2vec 2.0 or HuBERT")

    @classmethod
    def load(cls, folder: Path) -> Self:
        """What `save` wrote. The top's weights are random until a network loads its own."""
        config = AutoConfig.from_pretrained(folder, local_files_only=True)
        model = AutoModel.from_config(config, dtype=torch.float32)  # type: ignore[no-untyped-call]
        speech = cls(model, config.tuned_layers)
        speech.frozen.load_state_dict(load_file(folder / _FROZEN_FILE))
        return speech

    def save(self, folder: Path) -> None:
        """With the frozen weights, so that the model needs nothing outside its folder."""
        self.config.tuned_layers = self.tuned_layers
        self.config.save_pretrained(folder)
        save_file(self.frozen.state_dict(), folder / _FROZEN_FILE)

    def new_top(self) -> nn.Module:
        """A copy of the part to tune, since each task has its own."""
        return deepcopy(self._top).requires_grad_()


class FrozenSpeech(nn.Module):
    """The convolutions and, unless the whole transformer is tuned, the layers below the tuned."""

    def __init__(self, model: Any, frozen_layers: int) -> None:
        super().__init__()
        self.convolutions = model.feature_extractor
        self.lower = _Transformer(model, range(frozen_layers)) if frozen_layers else None
        self.requires_grad_(False).eval()

    def forward(self, samples: Samples) -> Tensor:
        """One clip at a time: the convolutions normalise over time, so padding would show."""
        padded = np.pad(samples, (0, max(0, _MIN_SAMPLES - len(samples))))
        scaled = (padded - padded.mean()) / np.sqrt(padded.var() + 1e-7)
        frames = self.convolutions(torch.from_numpy(scaled).to(next(self.parameters()))[None]).mT
        states: Tensor = (self.lower(frames, None) if self.lower else frames)[0]
        return states


class _Transformer(nn.Module):
    """Some of the layers. The projection and the positions go with the first of all."""

    def __init__(self, model: Any, layers: range) -> None:
        super().__init__()
        self.projection = None if layers.start else model.feature_projection
        with torch.device("meta"):
            self.encoder = type(model.encoder)(model.config)
        self.encoder.layers = model.encoder.layers[layers.start : layers.stop]
        self.encoder.pos_conv_embed = _Nothing() if layers.start else model.encoder.pos_conv_embed
        self.encoder.layer_norm = nn.Identity() if layers.start else model.encoder.layer_norm

    def forward(self, frames: Tensor, is_real: Tensor | None) -> Tensor:
        projected = self.projection(frames) if self.projection else frames
        if isinstance(projected, tuple):  # wav2vec 2.0 also returns what it projected
            projected = projected[0]
        states: Tensor = self.encoder(projected, attention_mask=is_real)[0]
        return states


class _Nothing(nn.Module):
    def forward(self, states: Tensor) -> Tensor:
        return states.new_zeros(())
