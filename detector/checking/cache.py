"""Keeps what was heard in a folder, so that a recording meets the encoder once."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from detector.errors import BadInputError
from detector.hearing.hub import ENCODER
from detector.hearing.store import read_hearing, write_hearing
from detector.hearing.values import Hearing


def file_hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise BadInputError.unreadable(str(path), error) from error


def hearing_path(cache: Path, sha256: str, variant: str = "", encoder: str = ENCODER) -> Path:
    return cache / f"{sha256[:32]}{variant}.{encoder}.npz"


def hearing_through(
    cache: Path | None, hear: Callable[[Path, str], Hearing], encoder: str = ENCODER
) -> Callable[[Path], Hearing]:
    """`Checker.hear`, behind a cache."""
    return lambda audio: cached_hearing(
        audio, cache, lambda: hear(audio, str(audio)), encoder=encoder
    )


def cached_hearing(
    audio: Path,
    cache: Path | None,
    hear: Callable[[], Hearing],
    variant: str = "",
    encoder: str = ENCODER,
) -> Hearing:
    """`variant` names what was done to the audio before `hear` heard it."""
    if cache is None:
        return hear()
    path = hearing_path(cache, file_hash(audio), variant, encoder)
    with suppress(OSError, ValueError), path.open("rb") as file:
        return read_hearing(file)
    hearing = hear()
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=cache, delete=False) as part:
            write_hearing(hearing, part)  # type: ignore[arg-type]
        Path(part.name).replace(path)
    except OSError as error:
        raise BadInputError.unreadable(str(cache), error) from error
    return hearing
