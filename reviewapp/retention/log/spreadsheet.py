from codecs import BOM_UTF8
from collections.abc import Iterator

from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone

from detector.transcripts.csv_writer import csv_file
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.retention.log.searching import Line, Search


def as_csv(request: HttpRequest, search: Search) -> StreamingHttpResponse:
    log_access(request, Action.EXPORT_LOG)
    name = {"Content-Disposition": 'attachment; filename="earmark-access-log.csv"'}
    return StreamingHttpResponse(
        _pieces(search), content_type="text/csv; charset=utf-8", headers=name
    )


def _pieces(search: Search) -> Iterator[bytes]:
    yield BOM_UTF8 + csv_file([Line._fields])  # Excel needs the mark, and only at the start
    zone = timezone.get_current_timezone()
    for lines in search.chunks():
        rows = ((line.id, line.at.astimezone(zone).isoformat(), *line[2:]) for line in lines)
        cells = (["" if cell is None else str(cell) for cell in row] for row in rows)
        yield csv_file(cells).removeprefix(BOM_UTF8)
