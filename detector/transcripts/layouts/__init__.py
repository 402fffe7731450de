"""One module for each layout of JSON. Keys reach them in lower case and without underscores."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Protocol

from detector.transcripts.values import Segment

Json = dict[str, Any]


class Layout(Protocol):
    NAME: str
    ENGINE: str

    def matches(self, message: Json) -> bool: ...

    def read(self, messages: list[Json]) -> list[Segment]: ...


def settled(
    results: Sequence[Json],
    is_final: Callable[[Json], object],
    channel_of: Callable[[Json], Hashable] = lambda _: None,
) -> list[Json]:
    """A stream's final results. If it was closed mid-sentence, a partial has the last words."""
    lasts = set({channel_of(result): at for at, result in enumerate(results)}.values())
    return [result for at, result in enumerate(results) if at in lasts or is_final(result)]


def first_of(entry: Json, *keys: str) -> Any:
    """The first value that is given. A zero counts."""
    for key in keys:
        if (value := entry.get(key)) is not None:
            return value
    return None
