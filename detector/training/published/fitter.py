"""Trains the two networks of a segment model on labelled segments."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor

from detector.audio.clips import OpenAudio
from detector.entailment.published.network import Network
from detector.entailment.published.speech import WAV2VEC2, Speech
from detector.training.published.descent import train
from detector.training.published.frozen import (
    as_clips,
    engine_frames,
    fingerprint,
    read_texts,
    speech_frames,
)
from detector.training.published.plans import Plan
from detector.training.published.segments import Labelled, Task, balanced
from detector.training.steps import OnProgress

_TEXT_SHARE = 0.15  # of the frozen parts' time


class Fitter:
    """`work_folder` keeps the frozen parts' output and the checkpoints, for a run to resume."""

    def __init__(
        self,
        kind: str,
        training: Sequence[Labelled],
        validation: Sequence[Labelled],
        plan: Plan,
        seed: int,
        work_folder: Path,
    ) -> None:
        self._plan, self._seed, self._work_folder = plan, seed, work_folder
        self.sets = {
            task: (
                balanced(training, task, seed, plan.max_hours),
                balanced(validation, task, seed, plan.max_hours / 4),
            )
            for task in Task
        }
        self.speech = None
        if kind == "pooled":
            self.speech = Speech.pretrained(plan.encoder or WAV2VEC2.folder(), plan.tuned_layers)
        self._frames: dict[Labelled, Tensor] = {}
        self._means: dict[str, Tensor] = {}

    def freeze(self, audio: Mapping[str, OpenAudio], on_progress: Callable[[float], None]) -> None:
        """Run the frozen parts, once for both tasks and all epochs."""
        segments = [segment for sets in self.sets.values() for some in sets for segment in some]
        text_share = _TEXT_SHARE if self.speech else 1
        self._means = read_texts(
            segments, self._work_folder / "text", lambda done: on_progress(text_share * done)
        )
        if self.speech is None:
            self._frames = engine_frames(segments)
            return
        self._frames = speech_frames(
            segments,
            audio,
            self.speech.frozen,
            self._work_folder / fingerprint(self._plan.encoder, self.speech.tuned_layers),
            lambda done: on_progress(text_share + (1 - text_share) * done),
        )

    def train(self, task: Task, on_progress: OnProgress) -> tuple[Network, list[dict[str, float]]]:
        clips, held_out = (as_clips(s, task, self._frames, self._means) for s in self.sets[task])
        torch.manual_seed(self._seed)
        network = Network(self.speech)
        checkpoint = self._work_folder / fingerprint(
            task, self.sets[task], self._plan, self._seed, bool(self.speech)
        )
        rounds = train(network, clips, held_out, self._plan, self._seed, checkpoint, on_progress)
        return network.cpu(), rounds
