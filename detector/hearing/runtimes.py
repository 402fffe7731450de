"""Chooses how the encoder runs on this machine."""

from functools import cache
from threading import Lock
from typing import TYPE_CHECKING

from detector.hearing.adaptation import Changes
from detector.hearing.cpu import CpuRuntime, converted_encoder
from detector.hearing.encoder import Runtime
from detector.hearing.hardware import has_cuda
from detector.hearing.hub import PARAKEET

if TYPE_CHECKING:
    from detector.hearing.network import AcousticNetwork

_moving_weights = Lock()  # every encoder shares the shipped ones


def prepare_encoder() -> None:
    if has_cuda():
        PARAKEET.folder()
    else:
        converted_encoder()


def open_runtime(threads: int, changes: Changes | None = None) -> Runtime:
    if not has_cuda():
        return CpuRuntime(threads, changes)
    from detector.hearing.batched import BatchedRuntime
    from detector.hearing.low_rank import with_changes

    with _moving_weights:
        return BatchedRuntime(with_changes(_shipped_network(), changes or {}), "cuda")


@cache
def _shipped_network() -> "AcousticNetwork":
    from detector.hearing.network import pretrained_network

    return pretrained_network(PARAKEET.folder())
