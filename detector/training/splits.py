"""Which rows of a manifest train, validate and test. Rows that share speech share a split."""

import hashlib
import os
from collections.abc import Mapping, Sequence

from scipy.cluster.hierarchy import DisjointSet

from detector.errors import BadInputError
from detector.transcripts.manifests import Row


def groups_of(rows: Sequence[Row]) -> dict[str, str]:
    """For each row's id, a name that it shares with all rows of its group, audio or reference."""
    linked = DisjointSet(f"row {row.id}" for row in rows)
    for row in rows:
        paths = [os.path.realpath(path) for path in (row.audio, row.reference) if path]
        for key in [*paths, *([f"group {row.group}"] if row.group else [])]:
            linked.add(key)
            linked.merge(f"row {row.id}", key)
    names: dict[str, str] = {}
    return {row.id: names.setdefault(linked[f"row {row.id}"], row.id) for row in rows}


def named_splits(rows: Sequence[Row]) -> dict[str, str | None]:
    """For each row's id, the split that any row of its group names."""
    groups = groups_of(rows)
    named: dict[str, str] = {}
    for row in rows:
        if row.split not in (None, "train", "validation", "test"):
            raise BadInputError(row.id, "its split is not train, validation or test")
        if row.split and named.setdefault(groups[row.id], row.split) != row.split:
            raise BadInputError(row.id, "another row of its recording or group is in another split")
    return {row_id: named.get(group) for row_id, group in groups.items()}


def held_out_ids(rows: Sequence[Row]) -> set[str]:
    """The rows that their manifests keep for validation or test. Nothing may learn from them."""
    return {row_id for row_id, split in named_splits(rows).items() if split not in (None, "train")}


def splits_of(rows: Sequence[Row]) -> dict[str, str]:
    """For each row's id: 80% of the groups train, 10% validate and 10% test, unless rows say."""
    groups = groups_of(rows)
    named = {groups[row_id]: split for row_id, split in named_splits(rows).items()}
    splits = assign_splits(named, ["validation", "test"])
    return {row_id: splits[group] for row_id, group in groups.items()}


def assign_splits(given: Mapping[str, str | None], held_out: Sequence[str]) -> dict[str, str]:
    """A tenth of the groups that have no split go to each of `held_out`, and the rest to train.

    A split that some group already names gets no more.
    """
    free = [group for group, split in given.items() if split is None]
    free.sort(key=lambda group: hashlib.sha256(group.encode()).digest())
    wanted = [split for split in held_out if split not in given.values()]
    count = max(1, round(len(free) / 10))
    drawn = zip(free[1:], (split for split in wanted for _ in range(count)), strict=False)
    return {group: split or "train" for group, split in given.items()} | dict(drawn)
