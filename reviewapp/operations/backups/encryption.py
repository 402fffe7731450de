"""Streams in the age format (age-encryption.org/v1), with X25519 keys as age-keygen writes them."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import pyrage
from pyrage.x25519 import Identity, Recipient

from detector.errors import BadInputError

MAGIC = b"age-encryption.org/"

_SECRET = "AGE-SECRET-KEY-"
_MAX_KEY_FILE_BYTES = 64 * 1024


def write_new_key(path: Path) -> str:
    """Returns its public half."""
    identity = Identity.generate()
    with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(f"# public key: {identity.to_public()}\n{identity}\n")
    return str(identity.to_public())


def read_recipients(path: Path) -> list[Recipient]:
    return [key.to_public() if isinstance(key, Identity) else key for key in _read_keys(path)]


def read_identities(path: Path) -> list[Identity]:
    if identities := [key for key in _read_keys(path) if isinstance(key, Identity)]:
        return identities
    raise BadInputError(str(path), f"it is a public key; restoring needs the {_SECRET} line")


def _read_keys(path: Path) -> list[Identity | Recipient]:
    with path.open("rb") as file:
        text = file.read(_MAX_KEY_FILE_BYTES).decode("utf-8-sig", errors="replace")
    lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]
    with suppress(pyrage.IdentityError, pyrage.RecipientError):
        if keys := [(Identity if _SECRET in line else Recipient).from_str(line) for line in lines]:
            return keys
    raise BadInputError(str(path), "it is not an age key; `earmark keygen` makes one")


@contextmanager
def encrypting(target: BinaryIO, recipients: list[Recipient]) -> Iterator[BinaryIO]:
    reader, writer = _pipe()
    sink = _Watched(target)

    def encrypt() -> None:
        with reader:
            pyrage.encrypt_io(reader, sink, recipients)

    with ThreadPoolExecutor(1) as thread:
        encryption = thread.submit(encrypt)
        try:
            with writer:
                yield writer
        finally:
            failure = encryption.exception()  # this waits for the thread
            if error := sink.error or failure:
                raise error


@contextmanager
def decrypting(source: BinaryIO, identities: list[Identity]) -> Iterator[BinaryIO]:
    """Read it to its end. A wrong key or damage ends it early, and is then raised."""
    reader, writer = _pipe()
    sink = _Watched(writer)

    def decrypt() -> None:
        with suppress(BrokenPipeError), writer:
            pyrage.decrypt_io(source, sink, identities)

    with ThreadPoolExecutor(1) as thread:
        decryption = thread.submit(decrypt)
        try:
            with reader:
                yield reader
        finally:
            # If the sink failed, the reader had stopped for a reason of its own.
            if (error := decryption.exception()) and not sink.error:
                is_wrong_key = "No matching keys" in str(error)
                cause = (
                    "this key does not open it" if is_wrong_key else "it is cut short or damaged"
                )
                raise BadInputError(source.name, cause) from None


def _pipe() -> tuple[BinaryIO, BinaryIO]:
    """The library runs a whole stream in one call, so it gets a thread and one end of this."""
    read_end, write_end = os.pipe()
    return os.fdopen(read_end, "rb"), os.fdopen(write_end, "wb")


class _Watched:
    """Keeps a write's error, such as a full disk, which the library would turn into its own."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.error: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            return self._file.write(data)
        except OSError as error:
            self.error = error
            raise

    def flush(self) -> None:
        """Whoever opened the file flushes it."""
