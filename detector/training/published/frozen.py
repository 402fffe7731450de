"""What the frozen parts make of the segments. It is computed once, and kept in the work folder."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from detector.audio.clips import OpenAudio, cut_clips
from detector.entailment.published.language import text_means
from detector.entailment.published.network import confidence_frames
from detector.entailment.published.speech import FrozenSpeech
from detector.training.published.segments import Labelled, Task

_TEXTS_A_FILE = 2_000


@dataclass(frozen=True, slots=True)
class Clip:
    """Audio that is encoded once for all the transcripts that cut a segment at the same times."""

    frames: Tensor
    text_means: Tensor
    is_right: Tensor


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def speech_frames(
    segments: Sequence[Labelled],
    audio: Mapping[str, OpenAudio],
    frozen: FrozenSpeech,
    folder: Path,
    on_progress: Callable[[float], None],
) -> dict[Labelled, Tensor]:
    """The files are mapped, not read, so a hundred hours need no more memory than one."""
    spans = defaultdict(set)
    for segment in segments:
        spans[segment.recording].add(segment.span)
    total, done = sum(map(len, spans.values())), 0

    def encode(recording: str) -> dict[str, Tensor]:
        encoded = {}
        for at, (span, samples) in enumerate(cut_clips(audio[recording], spans[recording])):
            on_progress((done + at) / total)
            encoded[str(span)] = frozen(samples).to("cpu", torch.float16).contiguous()
        return encoded

    frames = {}
    for recording, wanted in spans.items():
        path = folder / fingerprint(recording, sorted(wanted))
        frames[recording] = kept(path, lambda: encode(recording))  # noqa: B023
        done += len(wanted)
    return {segment: frames[segment.recording][str(segment.span)] for segment in segments}


def engine_frames(segments: Sequence[Labelled]) -> dict[Labelled, Tensor]:
    return {segment: confidence_frames(segment.words) for segment in segments}


def read_texts(
    segments: Sequence[Labelled], folder: Path, on_progress: Callable[[float], None]
) -> dict[str, Tensor]:
    texts = sorted({segment.text for segment in segments}, key=lambda text: (len(text), text))
    means: dict[str, Tensor] = {}
    for at in range(0, len(texts), _TEXTS_A_FILE):
        on_progress(at / len(texts))
        some = texts[at : at + _TEXTS_A_FILE]
        read = kept(folder / fingerprint(some), lambda: {"means": text_means(some)})  # noqa: B023
        means.update(zip(some, read["means"], strict=True))
    return means


def as_clips(
    segments: Sequence[Labelled],
    task: Task,
    frames: Mapping[Labelled, Tensor],
    means: Mapping[str, Tensor],
) -> list[Clip]:
    sharing: dict[Hashable, list[Labelled]] = defaultdict(list)
    for segment in segments:
        sharing[id(frames[segment])].append(segment)
    return [
        Clip(
            frames[alike[0]],
            torch.stack([means[segment.text] for segment in alike]),
            torch.tensor([not segment.is_wrong(task) for segment in alike], dtype=torch.float32),
        )
        for alike in sharing.values()
    ]


def kept(path: Path, compute: Callable[[], dict[str, Tensor]]) -> dict[str, Tensor]:
    """The tensors, mapped from the file, which is written first if it is not there."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        part = path.with_suffix(".part")
        save_file(compute(), part)
        part.replace(path)
    return load_file(path)
