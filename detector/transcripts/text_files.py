"""A file's bytes, up to the limit, and its text."""

from math import inf
from pathlib import Path

import charset_normalizer

from detector.errors import BadInputError
from detector.transcripts.limits import MAX_TRANSCRIPT_BYTES

# The first that fits is taken: a guess turns "°C" into "Â°C". UTF-16 needs its byte order mark.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text_file(path: Path) -> str:
    return decode_text(read_bytes(path), str(path))


def decode_text(content: bytes, name: str) -> str:
    require_small(content, name)
    matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=inf)
    if not matches:
        raise BadInputError(name, "unknown transcript format (not text)")
    return str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding)))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_TRANSCRIPT_BYTES + 1)
    except OSError as error:
        raise BadInputError.unreadable(str(path), error) from error


def require_small(content: bytes, name: str) -> None:
    if len(content) > MAX_TRANSCRIPT_BYTES:
        raise BadInputError(name, f"the file is over the limit of {MAX_TRANSCRIPT_BYTES >> 20} MB")
