"""A site's own terms, as a file."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from detector.errors import BadInputError
from detector.lexicon.groups import Group
from detector.lexicon.table import Term
from detector.lexicon.terms import Lexicon, shipped_lexicon
from detector.transcripts.text_files import read_text_file
from detector.transcripts.words import is_spoken

_GROUPS = {
    name.lower().removesuffix("s"): group for group in Group for name in (group.value, group.name)
}
_PADDING = ' \t,;"'
_LINE = re.compile(r"(?P<text>.*)[\t,;](?P<group>[^\t,;]*)")
_TERM = "(term|word|name|drug|medication)s?"
_GROUP = "(group|category|type|class|kind)"
_TERM_COLUMN = re.compile(rf"(\w+ )?{_TERM}", re.IGNORECASE)
_GROUP_COLUMN = re.compile(rf"(\w+ )?{_GROUP}( name)?", re.IGNORECASE)
# A title or a header, but not "type 2 diabetes", "blood group" or "full term".
_HEADING = re.compile(
    rf"{_TERM}|.*\b(terms|vocabulary)\b[^\t,;]*|.*[\t,;][^\t,;]*\b{_GROUP}", re.IGNORECASE
)


class Kind(NamedTuple):
    group: Group
    is_drug: bool


class _Columns(NamedTuple):
    delimiter: str
    term: int
    group: int
    width: int

    def of(self, line: str) -> str:
        """The line as if it had no other columns."""
        if (self.term, self.group, self.width) == (0, 1, 2):
            return line  # a term's own commas then need no quotes
        cells = next(csv.reader([line], delimiter=self.delimiter)) + [""] * self.width
        return f"{cells[self.term]}\t{cells[self.group]}"


def lexicon_with(vocabulary: Path | None) -> Lexicon:
    shipped = shipped_lexicon()
    return shipped.extended(read_vocabulary(vocabulary)) if vocabulary else shipped


def read_vocabulary(path: Path) -> list[Term]:
    return parse_vocabulary(read_text_file(path), str(path))


def parse_vocabulary(text: str, name: str, default: Kind | None = None) -> list[Term]:
    """Each line has a term and its group, with a tab, comma or semicolon between.

    With a default, a line may hold a term alone. Under a header, the two may be any columns.
    """
    terms: list[Term] = []
    columns = None
    for number, line in enumerate(text.splitlines(), 1):
        if not terms and (header := _columns(line)):
            columns = header
            continue
        line = (columns.of(line) if columns else line).strip(_PADDING)
        if not line or (not terms and _HEADING.fullmatch(line)):
            continue
        if term := _term(line, default):
            terms.append(term)
        else:
            shape = "one term, alone or" if default else "a term"
            cause = f"line {number} is not {shape} followed by one of: {', '.join(Group)}"
            raise BadInputError(name, cause)
    return terms


def as_term(text: str, kind: Kind) -> Term | None:
    text = " ".join(text.strip(_PADDING).split())
    return Term(text, *kind) if is_spoken(text) and text.isprintable() else None


def _columns(header: str) -> _Columns | None:
    for delimiter in "\t;,":
        names = [cell.strip(_PADDING) for cell in header.rstrip(_PADDING).split(delimiter)]
        groups = [at for at, name in enumerate(names) if _GROUP_COLUMN.fullmatch(name)]
        terms = [at for at, name in enumerate(names) if _TERM_COLUMN.fullmatch(name)]
        if groups and (terms := [at for at in terms if at != groups[0]]):
            return _Columns(delimiter, terms[0], groups[0], len(names))
    return None


def _term(line: str, default: Kind | None) -> Term | None:
    if not (found := _LINE.fullmatch(line)):
        return as_term(line, default) if default else None
    group = _GROUPS.get(found["group"].strip(_PADDING).lower().removesuffix("s"))
    return as_term(found["text"], Kind(group, is_drug=group == Group.DRUGS)) if group else None
