"""The archive: a tar file, written and read in one pass. Its parts: docs/reference/operations.md"""

import hashlib
import json
import tarfile
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import BinaryIO

from django.utils import timezone

from detector.errors import BadInputError

FORMAT = 1
HEADER = "earmark-backup.json"
FILES = "files/"
ROWS = "rows/"
SUMMARY = "summary.json"

_SEAL = "sha256"
_CHUNK_BYTES = 4 * 1024**2  # on S3, each is a request
_END = bytes(2 * tarfile.BLOCKSIZE)


@dataclass(frozen=True)
class Summary:
    """What the snapshot held. It comes last, because only then is it known."""

    taken_at: str
    migrations: list[list[str]]
    rows: dict[str, int]  # by table
    last_ids: dict[str, int]  # by table: the last given out, whether or not its row is left
    file_count: int
    file_bytes: int
    missing_files: list[str]  # named by a row, but not in the site's storage
    deleted_files: list[str]  # in the archive, but deleted before the snapshot

    @property
    def local_time(self) -> str:
        return f"{timezone.localtime(datetime.fromisoformat(self.taken_at)):%Y-%m-%d %H:%M:%S %Z}"


class Writer:
    def __init__(self, target: BinaryIO, release: str) -> None:
        self._target, self._digest = target, hashlib.sha256()
        self.add(HEADER, json.dumps({"format": FORMAT, "earmark": release}).encode())

    def add(self, name: str, content: bytes) -> None:
        self._write(_heading(name, len(content)) + content + _padding(len(content)))

    def add_file(self, name: str, file: BinaryIO, size: int) -> bool:
        """If it vanishes on the way, as one on S3 can, zeros fill its place and this is False."""
        self._write(_heading(name, size))
        is_whole = True
        for start in range(0, size, _CHUNK_BYTES):
            count = min(_CHUNK_BYTES, size - start)
            try:
                chunk = file.read(count) if is_whole else b""
            except FileNotFoundError:
                chunk = b""
            is_whole = len(chunk) == count
            self._write(chunk.ljust(count, b"\0"))
        self._write(_padding(size))
        return is_whole

    def finish(self, summary: Summary) -> None:
        self.add(SUMMARY, json.dumps(asdict(summary)).encode())
        self.add(_SEAL, self._digest.hexdigest().encode())
        self._target.write(_END)

    def _write(self, data: bytes) -> None:
        self._digest.update(data)
        self._target.write(data)


class Reader:
    """Its parts are to be trusted only once they have all been read without an error."""

    def __init__(self, source: BinaryIO, name: str) -> None:
        self._source, self._name, self._digest = source, name, hashlib.sha256()

    def parts(self) -> Iterator[tuple[str, Iterator[bytes]]]:
        """Each name with its content in chunks, from the first after the header."""
        self._require_known_format()
        while True:
            sealed, (name, size) = self._digest.hexdigest(), self._read_heading()
            if name == _SEAL:
                break
            chunks = self._chunks(size)
            yield name, chunks
            for _ in chunks:
                pass
        rest = sealed.encode() + _padding(len(sealed)) + _END
        if self._source.read(len(rest) + 1) != rest:
            raise self._damaged()

    def _require_known_format(self) -> None:
        try:
            name, size = self._read_heading()
        except BadInputError:
            name, size = "", 0
        if name != HEADER or size > _CHUNK_BYTES:
            raise BadInputError(self._name, "it is not an Earmark backup")
        try:
            header = json.loads(b"".join(self._chunks(size)))
            is_newer = header["format"] > FORMAT
        except (LookupError, TypeError, ValueError):
            raise self._damaged() from None
        if is_newer:
            raise made_by_newer(self._name)

    def _read_heading(self) -> tuple[str, int]:
        try:
            info = tarfile.TarInfo.frombuf(self._read(tarfile.BLOCKSIZE), "ascii", "strict")
        except (tarfile.HeaderError, ValueError):
            raise self._damaged() from None
        return info.name, info.size

    def _chunks(self, size: int) -> Iterator[bytes]:
        for start in range(0, size, _CHUNK_BYTES):
            yield self._read(min(_CHUNK_BYTES, size - start))
        self._read(len(_padding(size)))

    def _read(self, count: int) -> bytes:
        data = self._source.read(count)
        if len(data) < count:
            raise self._damaged()
        self._digest.update(data)
        return data

    def _damaged(self) -> BadInputError:
        return BadInputError(self._name, "it is cut short or damaged")


def made_by_newer(name: str) -> BadInputError:
    return BadInputError(name, "a newer Earmark made it; upgrade this one first")


def _heading(name: str, size: int) -> bytes:
    """One block. GNU's form has room for any size, and ours have names under its 100 bytes."""
    info = tarfile.TarInfo(name)
    info.size, info.mode, info.mtime = size, 0o600, int(time.time())
    return info.tobuf(tarfile.GNU_FORMAT)


def _padding(size: int) -> bytes:
    return bytes(-size % tarfile.BLOCKSIZE)
