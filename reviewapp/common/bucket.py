"""Files in an S3 bucket. Only Earmark reads them: no address of one is ever given out."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

from reviewapp.common.outages import StorageError

_BLOCK_BYTES = 256 * 1024
_ABSENT = ("NoSuchKey", "404")  # an answer to HEAD has no body to name its error


@contextmanager
def _asking() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        if isinstance(error, ClientError) and error.response["Error"]["Code"] in _ABSENT:
            raise FileNotFoundError from error
        raise StorageError from error


class BucketStorage(S3Storage):  # type: ignore[misc]
    object_parameters = {"ContentType": "application/octet-stream"}  # noqa: RUF012
    client_config = Config(
        s3={"addressing_style": "path"},
        signature_version="s3v4",
        connect_timeout=5,
        read_timeout=30,
        retries={"mode": "standard", "total_max_attempts": 2},
    )

    _save = _asking()(S3Storage._save)
    delete = _asking()(S3Storage.delete)
    exists = _asking()(S3Storage.exists)
    get_modified_time = _asking()(S3Storage.get_modified_time)
    listdir = _asking()(S3Storage.listdir)
    size = _asking()(S3Storage.size)

    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        """The library's own file would download the whole object at the first read."""
        reader = _Reader(self.bucket.Object(self._normalize_name(name)), self.size(name))
        file: File[bytes] = File(io.BufferedReader(reader, _BLOCK_BYTES), name)
        file.size = reader.size
        return file


class _Reader(io.RawIOBase):
    """Each read is a request for just those bytes."""

    def __init__(self, stored: Any, size: int) -> None:
        self._stored, self.size, self._position = stored, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        data = self._fetch(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        return self._fetch(self.size)

    def _fetch(self, count: int) -> bytes:
        stop = min(self._position + count, self.size)
        if stop <= self._position:
            return b""
        with _asking():
            data: bytes = self._stored.get(Range=f"bytes={self._position}-{stop - 1}")[
                "Body"
            ].read()
        self._position += len(data)
        return data
