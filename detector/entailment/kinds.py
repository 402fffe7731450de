"""The three kinds of model behind one interface."""

from collections.abc import Sequence
from pathlib import Path

from detector.entailment.aligned import AlignedModel
from detector.entailment.card import KINDS, Card, read_card
from detector.entailment.questions import Model
from detector.errors import SetupError
from detector.hearing.hub import ENCODER, is_adapted
from detector.transcripts.values import Word


def runnable_card(folder: Path) -> Card:
    card = read_card(folder)
    if card.kind not in KINDS:
        raise SetupError(f"the model in {folder} is of a kind that this Earmark cannot run")
    if card.encoder != ENCODER and not is_adapted(card.encoder):
        raise SetupError(
            f"the model in {folder} needs the encoder {card.encoder}; this Earmark has {ENCODER}"
        )
    return card


def load_model(folder: Path, card: Card, threads: int) -> Model:
    if card.kind == "aligned":
        return AlignedModel(folder)
    from detector.entailment.published.model import SegmentModel  # torch takes seconds to load

    return SegmentModel(folder, card, threads)


def has_confidences(words: Sequence[Word]) -> bool:
    return any(word.confidence is not None for word in words)
