"""A sheet as CSV, a line for each figure: first its titles, for people, and last its keys."""

from collections.abc import Iterator

from detector.transcripts.csv_writer import csv_file
from reviewapp.dashboards.tables import Sheet, Table

_NUMBERS = ("value", "low", "high", "count", "n")
_HEADER = ("section", "row", "measure", *_NUMBERS, "basis", "note", "table", "figure")
_UNITS = {"": "", "%": " (1 = 100%)", "s": " (seconds)"}


def as_csv(sheet: Sheet) -> bytes:
    lines = (
        {"section": table.title, "table": key} | line
        for key, table in sheet.items()
        for line in _lines(table)
    )
    return csv_file([_HEADER, *([line.get(name, "") for name in _HEADER] for line in lines)])


def _lines(table: Table) -> Iterator[dict[str, str]]:
    if table.note:
        yield {"note": table.note}
    for row in table.rows:
        for key, figure in row.figures.items():
            yield {name: _number(getattr(figure, name)) for name in _NUMBERS} | {
                "row": row.name,
                "measure": figure.column.title + _UNITS[figure.column.unit],
                "basis": figure.basis or "",
                "note": row.note,
                "figure": key,
            }
        for text, times in row.heard_as:
            yield {
                "row": row.name,
                "measure": "Times heard as the note" if text else "Times left out",
                "value": str(times),
                "basis": "observed",
                "note": text,
                "figure": "heard_as",
            }


def _number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 6):.12g}"
