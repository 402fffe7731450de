"""Terms from a licensed copy of the UMLS Metathesaurus."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from detector.errors import BadInputError
from detector.lexicon.groups import Group
from detector.lexicon.guards import spoken_term
from detector.lexicon.table import Table, Term, line_of, term_of
from detector.lexicon.terms import shipped_lexicon

Advance = Callable[[int], None]

# The types of NLM's five semantic groups that people speak of in a consultation. Left out are
# molecules and cell parts, genetics, teaching and research. The first group that fits wins.
_TYPES = {
    Group.DRUGS: "T121 T195 T200 T125 T127 T131 T196",
    Group.DISORDERS: "T019 T020 T033 T037 T046 T047 T048 T184 T190 T191",
    Group.PROCEDURES: "T058 T059 T060 T061",
    Group.ANATOMY: "T017 T018 T021 T022 T023 T024 T025 T029 T030 T031",
    Group.PHYSIOLOGY: "T032 T039 T040 T041 T042 T201",
}
_GROUPS = list(_TYPES)
_RANK_OF_TYPE = {tui: rank for rank, tuis in enumerate(_TYPES.values()) for tui in tuis.split()}
_MEDICINE_TYPES = {"T121", "T195", "T200"}
_MEDICINE = 1 << len(_GROUPS)
# A class of drugs has the same types as one drug, so only its name tells them apart.
_DRUG_CLASS = re.compile(
    r"^anti|(?:agent|agonist|blocker|inhibitor|drug|product|preparation|vaccine)s?\b|[^aeiou]s$"
    r"|[nd]es$",
    re.IGNORECASE,
)

_CONCEPT = re.compile(r"C[0-9]{7}")
_CONCEPT_NUMBERS = 10_000_000
_FIELDS = {"MRCONSO.RRF": 18, "MRSTY.RRF": 6}
_ROWS_A_REPORT = 10_000
_MAX_LINE_BYTES = 100_000  # a name has at most 4,000 characters


def read_umls(mrconso: Path, mrsty: Path, advance: Advance | None = None) -> Table:
    """English, unsuppressed names that pass the guards of the shipped lexicon, and that it lacks.

    UMLS also files a drug's name under its blood test. So no shipped term changes its group, and a
    name with several concepts takes the one that matters most. `advance` is told of bytes read.
    """
    known = shipped_lexicon()
    lines: dict[str, str] = {}
    for term in _terms(mrconso, mrsty, advance):
        key = known.key_of(term.text)
        if key and (key not in lines or _rank(term) < _rank(term_of(lines[key]))):
            lines[key] = line_of(key, term)
    if not lines:
        raise BadInputError(mrconso.name, "has no English medical name that the lexicon lacks")
    return Table(lines.values())


def _rank(term: Term) -> tuple[bool, int]:
    return not term.is_drug, _GROUPS.index(term.group)


def _terms(mrconso: Path, mrsty: Path, advance: Advance | None) -> Iterator[Term]:
    kinds = _kinds_of_concepts(mrsty, advance)
    known = shipped_lexicon()
    for concept, fields in _rows(mrconso, "MRCONSO.RRF", advance):
        language, name, suppressed = fields[1], fields[14], fields[16]
        kind = kinds[concept]
        if not kind or language != "ENG" or suppressed != "N":
            continue
        group = next(group for rank, group in enumerate(_GROUPS) if kind & 1 << rank)
        is_drug = bool(kind & _MEDICINE) and not _DRUG_CLASS.search(name)
        term = spoken_term(name, group, is_drug, known)
        if term and not known.get(term.text):
            yield term


def _kinds_of_concepts(mrsty: Path, advance: Advance | None) -> bytearray:
    """For each concept, a bit for each of its groups and one for being a medicine."""
    kinds = bytearray(_CONCEPT_NUMBERS)
    for concept, (_, tui, *_) in _rows(mrsty, "MRSTY.RRF", advance):
        if tui in _RANK_OF_TYPE:
            kinds[concept] |= 1 << _RANK_OF_TYPE[tui] | _MEDICINE * (tui in _MEDICINE_TYPES)
    return kinds


def _rows(path: Path, layout: str, advance: Advance | None) -> Iterator[tuple[int, list[str]]]:
    number = reported = 0
    try:
        with path.open("rb") as file:
            for number, line in enumerate(iter(partial(file.readline, _MAX_LINE_BYTES), b""), 1):
                if advance and not number % _ROWS_A_REPORT:
                    advance(file.tell() - reported)
                    reported = file.tell()
                *fields, rest = line.decode("utf-8-sig" if number == 1 else "utf-8").split("|")
                if len(fields) == _FIELDS[layout] and _CONCEPT.fullmatch(fields[0]):
                    yield int(fields[0][1:]), fields
                elif fields or rest.strip():
                    raise BadInputError(path.name, _why_not(layout, number, len(fields)))
    except UnicodeDecodeError:
        cause = f"line {number} is not UTF-8 text; give the unpacked {layout}"
        raise BadInputError(path.name, cause) from None
    except OSError as error:
        raise BadInputError(path.name, f"cannot be read ({error.strerror})") from None
    if not number:
        raise BadInputError(path.name, f"is empty, but should be {layout}")


def _why_not(layout: str, number: int, field_count: int) -> str:
    for other, count in _FIELDS.items():
        if other != layout and count == field_count and number == 1:
            return f"looks like {other}, but should be {layout}; are the two files swapped?"
    return f"line {number} is not a row of {layout} ({_FIELDS[layout]} fields, a concept id first)"
