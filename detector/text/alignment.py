"""Where two sequences of words differ."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

_ANCHOR_WORDS = 8  # so many shared words in a row are no coincidence
_PASSAGE_WORDS = 5
_MAX_PASSAGE_CELLS = 10_000_000
_FEW_GAPS = {
    "match_score": 2,
    "mismatch_score": -1,
    "open_gap_score": -2.6,
    "extend_gap_score": -0.3,
}
_SMITH_WATERMAN = {"mode": "local", "match_score": 10, "mismatch_score": -1, "gap_score": -1}

Match = tuple[int, int, int]  # first word in each sequence, and how many are shared
Aligner = Callable[[list[int], list[int]], Iterator[Match]]


@dataclass(frozen=True, slots=True)
class Difference:
    """Words [first, stop) of one sequence stand where the other has [other_first, other_stop)."""

    first: int
    stop: int
    other_first: int
    other_stop: int

    def turned(self) -> "Difference":
        """As the other sequence sees it."""
        return Difference(self.other_first, self.other_stop, self.first, self.stop)


def differences(
    words: Sequence[str], others: Sequence[str], aligner: Aligner | None = None
) -> list[Difference]:
    """The runs that differ, in order, with at least one shared word between any two."""
    codes: dict[str, int] = {}
    ours, theirs = ([codes.setdefault(w, len(codes)) for w in side] for side in (words, others))
    found, first, other_first = [], 0, 0
    for at, other_at, size in [*(aligner or _matches)(ours, theirs), (len(ours), len(theirs), 0)]:
        if (first, other_first) != (at, other_at):
            found.append(Difference(first, at, other_first, other_at))
        first, other_first = at + size, other_at + size
    return found


def _matches(ours: list[int], theirs: list[int]) -> Iterator[Match]:
    """The fewest edits, but for stretches in which one side has a passage that the other lacks.

    There the fewest edits pair off stray words ("the", "I") and shatter the passage.
    """
    blocks = Levenshtein.opcodes(ours, theirs).as_matching_blocks()
    loose: list[Match] = []
    first = other_first = 0
    for at, other_at, size in blocks:
        if 0 < size < _ANCHOR_WORDS:
            loose.append((at, other_at, size))
            continue
        count, other_count = at - first, other_at - other_first
        is_passage = abs(count - other_count) >= _PASSAGE_WORDS
        if loose and is_passage and count * other_count <= _MAX_PASSAGE_CELLS:
            for a, b in _best_pairs(ours[first:at], theirs[other_first:other_at], _FEW_GAPS):
                yield first + a, other_first + b, 1
        else:
            yield from loose
        if size:
            yield at, other_at, size
        loose, first, other_first = [], at + size, other_at + size


def smith_waterman(ours: list[int], theirs: list[int]) -> Iterator[Match]:
    """With a high match score and a low gap penalty. Long texts are halved at a shared run."""
    if set(ours).isdisjoint(theirs):
        return
    if len(ours) * len(theirs) <= _MAX_PASSAGE_CELLS:
        yield from ((a, b, 1) for a, b in _best_pairs(ours, theirs, _SMITH_WATERMAN))
        return
    at, other_at, size = max(
        Levenshtein.opcodes(ours, theirs).as_matching_blocks(),
        key=lambda run: (min(run.size, _ANCHOR_WORDS), -abs(2 * run.a - len(ours))),
    )
    if size:
        yield from smith_waterman(ours[:at], theirs[:other_at])
        yield at, other_at, size
        for a, b, shared in smith_waterman(ours[at + size :], theirs[other_at + size :]):
            yield at + size + a, other_at + size + b, shared


def _best_pairs(
    ours: list[int], theirs: list[int], scoring: Mapping[str, object]
) -> Iterator[tuple[int, int]]:
    from Bio.Align import PairwiseAligner

    aligner = PairwiseAligner(**scoring)  # type: ignore[no-untyped-call]
    best = aligner.align(np.array(ours, np.int32), np.array(theirs, np.int32))[0]  # type: ignore[no-untyped-call]
    for at, other_at in best.indices.T.tolist():
        if at >= 0 and other_at >= 0 and ours[at] == theirs[other_at]:
            yield at, other_at
