"""Notices a file that holds less or more than it says: a part would pass for the whole visit."""

import io
from typing import BinaryIO

from detector.errors import BadInputError

_MAX_MISSING_S = 5
_STREAMED_BYTES = 0x7F00_0000  # a writer that cannot go back to its header declares more than this
_MAX_TRAILER_BYTES = 2**16  # that other programs add after a WAV; also the longest page of an Ogg
_OGG_HEADER_BYTES = 27
_OGG_LAST_PAGE = 4
_ADVICE = "copy it again, or save what is left as a new file in an audio editor"


def declared_bytes(file: BinaryIO) -> int:
    """The size that a WAV or an MP3 claims, or 0. FFmpeg goes by their real size instead."""
    head = _read(file, 0, 28)
    if head.startswith(b"RIFF"):
        declared = 8 + int.from_bytes(head[4:8], "little")
        return declared if declared < _STREAMED_BYTES else 0
    if head.startswith(b"RF64"):
        return 8 + int.from_bytes(head[20:28], "little")
    has_tags = head.startswith(b"ID3")  # their size is in four bytes of seven bits
    start = 10 + sum(byte << 7 * at for at, byte in enumerate(head[9:5:-1])) if has_tags else 0
    frame = _read(file, start, 64)
    at = max(frame.find(b"Xing\0\0\0\x0f"), frame.find(b"Info\0\0\0\x0f"))
    return start + int.from_bytes(frame[at + 12 : at + 16]) if at > 0 else 0


def outruns_its_header(file: BinaryIO) -> bool:
    """A recorder that loses power leaves a WAV whose header tells only of the first part."""
    if _read(file, 0, 4) != b"RIFF" or not (declared := declared_bytes(file)):
        return False
    beyond = _read(file, declared, _MAX_TRAILER_BYTES)
    return len(beyond) == _MAX_TRAILER_BYTES and not beyond.startswith(b"ID3")


def require_whole(missing_s: float, name: str) -> None:
    if missing_s > _MAX_MISSING_S:
        cause = f"the file is cut short, and its last {missing_s:,.0f} seconds are missing"
        raise BadInputError(name, f"{cause}; {_ADVICE}")


def require_whole_ogg(file: BinaryIO, name: str) -> None:
    """An Ogg declares no length, but each of its pages does, and the last says that it is last."""
    if _read(file, 0, 4) != b"OggS":
        return
    tail = _read(file, max(0, file.seek(0, io.SEEK_END) - _MAX_TRAILER_BYTES), _MAX_TRAILER_BYTES)
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) >= _OGG_HEADER_BYTES and not page[5] & _OGG_LAST_PAGE:
        body = _OGG_HEADER_BYTES + page[_OGG_HEADER_BYTES - 1]
        if len(page) < body + sum(page[_OGG_HEADER_BYTES:body]):
            raise BadInputError(name, f"the file is cut short; {_ADVICE}")


def _read(file: BinaryIO, start: int, count: int) -> bytes:
    file.seek(start)
    return file.read(count)
