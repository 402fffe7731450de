import io
from typing import BinaryIO


class Cursor:
    """Reads a file from a position of its own, and leaves the file's where it was."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._position = 0

    def read(self, count: int) -> bytes:
        theirs = self._file.tell()
        self._file.seek(self._position)
        content = self._file.read(count)
        self._position += len(content)
        self._file.seek(theirs)
        return content

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        theirs = self._file.tell()
        self._file.seek(self._position)
        self._position = self._file.seek(offset, whence)
        self._file.seek(theirs)
        return self._position

    def tell(self) -> int:
        return self._position
