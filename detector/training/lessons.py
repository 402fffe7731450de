"""What a site's reviews teach: the input of every kind of retraining."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from detector.audio.clips import OpenAudio
from detector.hearing.values import Hearing
from detector.labels.passages import Passage
from detector.labels.reference import Mistake
from detector.lexicon.terms import Lexicon
from detector.transcripts.values import Word

if TYPE_CHECKING:
    from detector.checking.checker import Checker


def _computed(key: str, compute: Callable[[], bytes]) -> bytes:
    return compute()


@dataclass(frozen=True, slots=True)
class Lesson:
    """One transcript as its engine wrote it, and what people have found out about it.

    Each array has a row for each word, and one more for speech that is missing after the last.
    """

    name: str  # holds no patient data
    recording: str  # lessons of one recording are not independent
    words: list[Word]  # with the engine's own times and confidences, where it gave any
    passages: list[Passage]
    mistakes: list[Mistake]
    knows_word: NDArray[np.bool_]  # whether the word is right or wrong
    knows_gap: NDArray[np.bool_]  # whether speech is missing before it
    # 1 in audio heard in full, the recorded chance in an audit, and 0 where only flags led people.
    blind_chance: NDArray[np.float32]
    lexicon: Lexicon
    hearing: Callable[["Checker"], Hearing]  # by that checker's encoder
    audio: OpenAudio
    # Gives what `compute` gave when it was last called with this key, or else calls it.
    cached: Callable[[str, Callable[[], bytes]], bytes] = _computed

    def uncached(self) -> "Lesson":
        """For evidence that no later run could use."""
        return replace(self, cached=_computed)


@dataclass(frozen=True, slots=True)
class Step:
    """How far a run has come. Whoever is told may raise an exception to stop it."""

    stage: str  # for people, such as "Fitting"
    done: float  # of the whole run, from 0 to 1
    round: int | None = None  # where `losses` go on their curves
    losses: dict[str, float] = field(default_factory=dict)  # by curve, such as "training"


OnStep = Callable[[Step], None]


def within(on_step: OnStep, start: float, end: float) -> OnStep:
    """For a part of a run, which takes it from `start` to `end`."""
    return lambda step: on_step(replace(step, done=start + (end - start) * step.done))
