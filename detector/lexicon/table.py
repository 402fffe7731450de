"""A term, and how terms are stored: as sorted lines, in memory and in a file."""

import gzip
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import BinaryIO

from detector.lexicon.groups import Group


class Commonness(IntEnum):
    """How likely a term is to be said in a consultation; the likeliest sorts first."""

    EVERYDAY = 0
    COMMON = 1
    OBSCURE = 2


@dataclass(frozen=True, slots=True)
class Term:
    text: str  # as written in the middle of a sentence
    group: Group
    is_drug: bool = False  # names one drug, rather than a class or a form
    commonness: Commonness = Commonness.EVERYDAY


_GROUPS = {group.value: group for group in Group}
_TIERS = {f"{tier:d}": tier for tier in Commonness}


class Table:
    """Terms as sorted lines that each start with a key.

    A million of them load in a moment, in a fraction of the memory that as many objects take.
    """

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = sorted(lines)

    @classmethod
    def of(cls, terms: Mapping[str, Term]) -> "Table":
        return cls(line_of(key, term) for key, term in terms.items())

    def get(self, key: str) -> Term | None:
        line = self.first_starting_with(f"{key}\t")
        return term_of(line) if line else None

    def first_starting_with(self, start: str) -> str | None:
        at = bisect_left(self.lines, start)
        return self.lines[at] if at < len(self.lines) and self.lines[at].startswith(start) else None

    def all_starting_with(self, start: str) -> list[str]:
        first, stop = (bisect_left(self.lines, edge) for edge in (start, f"{start}\U0010ffff"))
        return self.lines[first:stop]


def likeliest_first(line: str) -> tuple[str, int]:
    return line[-1], line.index("\t")  # its commonness, and the length of its key


def line_of(key: str, term: Term) -> str:
    return f"{key}\t{term.text}\t{term.group}\t{term.is_drug:d}\t{term.commonness:d}"


def term_of(line: str) -> Term:
    _, text, group, is_drug, commonness = line.split("\t")
    return Term(text, _GROUPS[group], is_drug == "1", _TIERS[commonness])


def pack_table(table: Table, credit: str) -> bytes:
    lines = [*(f"# {line}" for line in credit.splitlines()), *table.lines]
    return gzip.compress("\n".join(lines).encode(), mtime=0)


def read_table(file: BinaryIO) -> Table:
    with gzip.open(file, "rt", encoding="utf-8", newline="\n") as lines:
        return Table(line.removesuffix("\n") for line in lines if line[0] != "#")
