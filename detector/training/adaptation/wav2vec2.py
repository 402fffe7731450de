"""wav2vec 2.0 as a recogniser to adapt: the read-speech seed of the published experiment."""

import json
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise
from math import prod
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torchaudio.functional import forced_align, merge_tokens
from transformers import Wav2Vec2ForCTC

from detector.audio.clips import OpenAudio, Span, cut_clips
from detector.audio.decoding import SAMPLE_RATE_HZ, Samples
from detector.entailment.published.precision import device, fast_type
from detector.entailment.published.pretrained import quietly
from detector.entailment.published.speech import WAV2VEC2, Speech
from detector.hearing.hardware import has_cuda
from detector.training.adaptation.examples import Example, ctc_loss, stacked
from detector.training.published.frozen import fingerprint, kept

BLANK, WORD_END = 0, 4
FRAME_MS = 20

_FRAME_SAMPLES = SAMPLE_RATE_HZ * FRAME_MS // 1000
_LENGTH_STEP = 16 * _FRAME_SAMPLES  # oneDNN keeps memory for each shape that it has met
_OVERHANG = 80  # samples that the convolutions read beyond a frame
_CPU_LAYERS = 3
_MASK_FRAMES = 4

Scores = NDArray[np.float32]  # log-probabilities, a row for each frame


@dataclass(frozen=True, slots=True)
class AlignedWord:
    first_frame: int
    stop_frame: int
    confidence: float  # the product of its letters' probabilities, each at its peak


class Top(nn.Module):
    """The tuned layers. In training, a `masked_share` of their input is hidden from them, so that
    they cannot merely repeat the labels that they wrote themselves."""

    def __init__(self, layers: nn.Module, output: nn.Module, masked_share: float) -> None:
        super().__init__()
        self.layers, self.output, self._masked_share = layers, output, masked_share
        self.to(device()).eval()

    def forward(self, clips: Sequence[Tensor]) -> Tensor:
        frames, is_real = stacked(clips, device())
        if self.training:
            count, length, width = frames.shape
            times = torch.rand(count, length // _MASK_FRAMES, 1).repeat_interleave(_MASK_FRAMES, 1)
            draws = torch.minimum(times, torch.rand(count, 1, width)).to(frames.device)
            frames = frames * (draws >= self._masked_share)
        logits: Tensor = self.output(self.layers(frames.to(self._type()), is_real))
        return logits.float().log_softmax(2)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        return ctc_loss(self([example.frames for example in batch]), batch, BLANK)

    @torch.no_grad()
    def scores(self, clips: Sequence[Tensor]) -> list[Scores]:
        quick = deepcopy(self).to(fast_type()).eval()
        return [quick([frames])[0, : len(frames)].cpu().numpy() for frames in clips]

    def _type(self) -> torch.dtype:
        return next(self.parameters()).dtype


class Seed:
    """By default a CPU tunes the top few layers, and a GPU the whole transformer."""

    def __init__(self, tuned_layers: int | None = None) -> None:
        with quietly():
            model = Wav2Vec2ForCTC.from_pretrained(
                WAV2VEC2.folder(), dtype=torch.float32, layerdrop=0.0, attention_dropout=0.0
            )
        self._speech = Speech(model.wav2vec2, tuned_layers or (None if has_cuda() else _CPU_LAYERS))
        self._output, self.tuned_layers = model.lm_head, self._speech.tuned_layers
        numbers: dict[str, int] = json.loads(WAV2VEC2.file("vocab.json").read_text())
        self._letters = {name.lower(): at for name, at in numbers.items() if at > WORD_END}
        self.texts = [""] * WORD_END + [" ", *sorted(self._letters, key=self._letters.__getitem__)]

    def new_top(self, masked_share: float = 0) -> Top:
        return Top(self._speech.new_top(), deepcopy(self._output), masked_share)

    def activations(
        self, recording: str, audio: OpenAudio, spans: Sequence[Span], folder: Path
    ) -> list[Tensor]:
        """For each span, what the top is given. It is computed once and kept in the folder."""
        clips = kept(
            folder / fingerprint(WAV2VEC2.name, self.tuned_layers, recording, list(spans)),
            lambda: {str(span): self._lower(samples) for span, samples in cut_clips(audio, spans)},
        )
        return [clips[str(span)] for span in spans]

    def pieces(self, words: Sequence[str]) -> tuple[int, ...]:
        """The words' letters, less any that the model cannot write, and the end of each word."""
        spelt = ([self._letters[c] for c in word if c in self._letters] for word in words)
        return tuple(piece for letters in spelt for piece in (*letters, WORD_END))

    def align(self, scores: Scores, words: Sequence[str]) -> list[AlignedWord] | None:
        """None if there are no words, or too many for the frames."""
        pieces = self.pieces(words)
        if not 0 < len(pieces) + sum(a == b for a, b in pairwise(pieces)) <= len(scores):
            return None
        path, fits = forced_align(torch.from_numpy(scores)[None], torch.tensor([pieces]))
        spans, chances = merge_tokens(path[0], fits[0]), fits[0].exp().tolist()
        stops = [at + 1 for at, piece in enumerate(pieces) if piece == WORD_END]
        return [
            AlignedWord(
                spans[first].start,
                spans[stop - 1].end,
                prod(max(chances[span.start : span.end]) for span in spans[first:stop]),
            )
            for first, stop in pairwise([0, *stops])
        ]

    @torch.no_grad()
    def _lower(self, samples: Samples) -> Tensor:
        padded = np.pad(samples, (0, -len(samples) % _LENGTH_STEP + _OVERHANG))
        frames: Tensor = self._speech.frozen(padded)[: max(1, len(samples) // _FRAME_SAMPLES)]
        return frames.to("cpu", torch.float16).contiguous()
