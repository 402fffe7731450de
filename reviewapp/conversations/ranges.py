"""HTTP ranges (RFC 9110, section 14), which Django lacks and browsers need in order to seek."""

import re
from typing import BinaryIO, cast

from django.core.files.storage import FileSystemStorage, default_storage
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase

_ONE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})", re.ASCII)
_MAX_REMOTE_BYTES = 2 * 1024**2  # a minute of audio; a player asks again for what follows
_BLOCK_BYTES = 256 * 1024


def serve_with_ranges(request: HttpRequest, key: str, content_type: str) -> HttpResponseBase:
    file = default_storage.open(key)
    is_remote = not isinstance(default_storage, FileSystemStorage)
    return serve_open_file(request, cast(BinaryIO, file), file.size, content_type, is_remote)


def serve_open_file(
    request: HttpRequest, file: BinaryIO, size: int, content_type: str, is_remote: bool = False
) -> HttpResponseBase:
    """The file is closed once it has been sent."""
    # We send no validator, so none can match, and the RFC then asks for the whole file.
    header = "" if "If-Range" in request.headers else request.headers.get("Range", "")
    asked = _asked_bytes(header, size)
    if asked is not None and not asked:
        file.close()
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    if asked and is_remote:  # a player reads slowly, and would hold a thread all the while
        asked = asked[:_MAX_REMOTE_BYTES]
    part = asked or range(size)
    body = _Part(file, part) if is_remote else _SeekablePart(file, part)
    response = FileResponse(body, content_type=content_type)
    response.block_size = _BLOCK_BYTES
    response["Accept-Ranges"] = "bytes"
    response["Content-Length"] = len(part)
    if asked:
        response.status_code = 206
        response["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{size}"
    return response


def _asked_bytes(header: str, size: int) -> range | None:
    """None for a header that is absent, malformed or asks for several ranges: it is ignored."""
    match = _ONE_RANGE.fullmatch(header)
    if not match:
        return None
    first, last = match.groups()
    if not first:
        return range(max(size - int(last), 0), size) if last else None
    if not last:
        return range(int(first), size)
    return range(int(first), min(int(last) + 1, size)) if int(first) <= int(last) else None


class _Part:
    """A file that ends early."""

    def __init__(self, file: BinaryIO, part: range) -> None:
        file.seek(part.start)
        self._file, self._stop, self.close = file, part.stop, file.close

    def read(self, size: int = -1) -> bytes:
        left = max(self._stop - self._file.tell(), 0)
        return self._file.read(left if size < 0 else min(size, left))


class _SeekablePart(_Part):
    """Waitress sends this without holding a thread, from a loop that must not wait on a network."""

    def __init__(self, file: BinaryIO, part: range) -> None:
        super().__init__(file, part)
        self.seek, self.tell = file.seek, file.tell
