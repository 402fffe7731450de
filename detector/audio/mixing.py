"""Several channels or tracks as one. Each may be the only one that holds a speaker."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]


def mixed_channels(channels: _Floats) -> _Floats:
    """Weigh all columns alike: FFmpeg's own mix drops the one that it takes for a subwoofer."""
    # A channel that was wired the wrong way round would cancel its twin.
    products = channels.T @ channels
    loudest = products[products.diagonal().argmax()]
    signs = np.where(loudest < -loudest.max() / 2, -1, 1).astype(np.float32)
    return np.asarray(channels @ signs / len(signs), np.float32)


def mixed_tracks(tracks: Sequence[Iterator[_Floats]]) -> Iterator[_Floats]:
    """Each track comes in blocks of its own sizes. One that ends early goes on as silence."""
    held = [np.zeros(0, np.float32) for _ in tracks]
    while True:
        held = [
            rest if len(rest) else next(filter(len, blocks), rest)
            for rest, blocks in zip(held, tracks, strict=True)
        ]
        if not (count := min(filter(None, map(len, held)), default=0)):
            return
        columns = [rest[:count] if len(rest) else np.zeros(count, np.float32) for rest in held]
        yield mixed_channels(np.stack(columns, axis=1))
        held = [rest[count:] for rest in held]
