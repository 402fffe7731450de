from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from detector.hearing.frames import FRAME_MS

BLANK = 1024
VOCABULARY_SIZE = BLANK + 1
STEPS_PER_NAT = 8
MAX_SURPRISE = 20 * STEPS_PER_NAT

Surprise = NDArray[np.uint8]


@dataclass(frozen=True, slots=True)
class Hearing:
    """What the encoder heard in one recording. It holds nothing of any transcript.

    `surprise[frame, piece]` is how far the piece's log-probability lies behind the frame's best.
    Every piece keeps its score down to one in 500 million, so a rare drug can still be found.
    """

    surprise: Surprise
    loudness_db: NDArray[np.int8]  # of each frame, against full scale
    duration_ms: int
    peak_db: NDArray[np.int8] | None = None  # of each frame's largest sample; older files lack it

    def __post_init__(self) -> None:
        if self.surprise.shape != (len(self.loudness_db), VOCABULARY_SIZE):
            raise ValueError(f"{self.surprise.shape} scores for {len(self.loudness_db)} frames")

    @property
    def frame_count(self) -> int:
        return len(self.surprise)

    def part(self, first_frame: int, stop_frame: int) -> "Hearing":
        """These frames as a recording of their own."""
        frames = slice(first_frame, stop_frame)
        duration_ms = min(stop_frame * FRAME_MS, self.duration_ms) - first_frame * FRAME_MS
        peak_db = None if self.peak_db is None else self.peak_db[frames]
        return Hearing(self.surprise[frames], self.loudness_db[frames], duration_ms, peak_db)

    def log_probabilities(self, frames: slice | NDArray[np.intp]) -> NDArray[np.float32]:
        logits = self.surprise[frames] * np.float32(-1 / STEPS_PER_NAT)
        normalised: NDArray[np.float32] = logits - np.log(np.exp(logits).sum(1, keepdims=True))
        return normalised


def silent_surprise(frame_count: int) -> Surprise:
    surprise = np.full((frame_count, VOCABULARY_SIZE), MAX_SURPRISE, np.uint8)
    surprise[:, BLANK] = 0
    return surprise


def piece_frames(surprise: Surprise) -> NDArray[np.intp]:
    """The frames in which a new piece is the best, which is how CTC is read."""
    best = surprise.argmin(axis=1)
    return np.flatnonzero((best != BLANK) & (np.diff(best, prepend=BLANK) != 0))
