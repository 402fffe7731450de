"""Tunes the default encoder's top blocks, and counts the n-grams of the corrected text."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from detector.checking.checker import Checker
from detector.entailment.published.precision import device, fast_type
from detector.entailment.published.pretrained import quietly
from detector.hearing.adaptation import Adaptation, Changes
from detector.hearing.beam import Search
from detector.hearing.hardware import has_cuda
from detector.hearing.hub import PARAKEET
from detector.hearing.low_rank import changes_of, with_changes
from detector.hearing.network import TopBlocks
from detector.hearing.ngram import NgramModel
from detector.hearing.values import BLANK
from detector.training.adaptation.activations import Activations
from detector.training.adaptation.descent import Batch
from detector.training.adaptation.examples import Example, ctc_loss, in_tranches, stacked
from detector.training.adaptation.fitting import Plan, fit
from detector.training.adaptation.speech import Tape
from detector.training.adaptation.wording import known_texts, phrases_of
from detector.training.lessons import OnStep, Step

_LISTENING = 0.35  # of the work


@dataclass(frozen=True, slots=True)
class Settings:
    first_block: int = 20  # of 24, counted from 0
    rank: int = 16
    rate: float = 3e-3
    batch_frames: int = 512
    passes: int = 1  # on a few minutes of speech, a second already overfits
    automatic_tranches: int = 2
    language_weight: float = 0.2
    word_bonus: float = 1


def default_settings() -> Settings:
    return Settings(first_block=12) if has_cuda() else Settings()


def tune(
    learnt: Sequence[Tape],
    held_out: Sequence[Tape],
    shipped: Checker,
    settings: Settings,
    seed: int,
    work: Path,
    on_step: OnStep,
) -> tuple[Adaptation, dict[str, Any]]:
    """Also gives what a card should say of it. `held_out` only chooses which pass is kept."""
    activations = Activations(work / "activations", settings.first_block, shipped.threads)
    reviewed, automatic, unseen = list[Example](), list[Example](), list[Example]()
    sentences: list[list[str]] = []
    for count, tape in enumerate(tapes := [*learnt, *held_out]):
        report = partial(on_step, Step("Listening", _LISTENING * count / len(tapes)))
        report()
        hearing = tape.hearing(shipped)
        texts = [phrases_of(speech, hearing) for speech in (tape.reviewed, tape.automatic)]
        by_people, by_engines = activations.examples(tape.audio, texts, report)
        if count < len(learnt):
            reviewed += by_people
            automatic += by_engines
            sentences += known_texts(texts[0])
        else:
            unseen += by_people

    def on_progress(done: float, number: int | None, losses: dict[str, float]) -> None:
        curves = {f"encoder, {curve}": loss for curve, loss in losses.items()}
        on_step(Step("Tuning the encoder", _LISTENING + (1 - _LISTENING) * done, number, curves))

    torch.set_num_threads(shipped.threads)
    with quietly():
        frozen = TopBlocks(PARAKEET.folder(), settings.first_block)
    top = with_changes(frozen, _no_changes(frozen, settings.rank, seed))
    tranches = [reviewed, *in_tranches(automatic, settings.automatic_tranches)]
    plan = Plan(settings.rate, settings.batch_frames, settings.passes, seed=seed)
    rounds = fit(top, partial(_loss, top), tranches, unseen, plan, work, on_progress)
    search = Search(settings.language_weight, settings.word_bonus)
    return Adaptation(changes_of(top), NgramModel.fit(sentences), search), asdict(settings) | {
        "device": device(),
        "type": str(fast_type()),
        "rounds": [asdict(past) for past in rounds],
    }


def _no_changes(top: TopBlocks, rank: int, seed: int) -> Changes:
    """With `up` at zero, the network starts as the shipped one."""
    random = np.random.default_rng(seed)
    return {
        f"blocks.{name}": (
            random.normal(0, part.in_features**-0.5, (part.in_features, rank)).astype(np.float32),
            np.zeros((rank, part.out_features), np.float32),
        )
        for name, part in top.blocks.named_modules()
        if isinstance(part, nn.Linear)
    }


def _loss(top: TopBlocks, batch: Batch) -> Tensor:
    frames, _ = stacked([example.frames for example in batch], device())
    return ctc_loss(top(frames).float().log_softmax(2), batch, BLANK)
