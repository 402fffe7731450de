"""A Hearing as a file: NumPy arrays in a zip, one for each minute, so a part can be read alone."""

import zipfile
from io import BytesIO
from typing import Any, BinaryIO

import numpy as np

from detector.hearing.frames import FRAME_MS
from detector.hearing.values import Hearing

_FORMAT_VERSION = 1
_CHUNK_FRAMES = 60_000 // FRAME_MS


def write_hearing(hearing: Hearing, file: BinaryIO) -> None:
    arrays: dict[str, Any] = {
        "format_version": _FORMAT_VERSION,
        "duration_ms": hearing.duration_ms,
        "loudness_db": hearing.loudness_db,
    }
    if hearing.peak_db is not None:
        arrays["peak_db"] = hearing.peak_db
    for first in range(0, hearing.frame_count, _CHUNK_FRAMES):
        arrays[f"surprise_{first}"] = hearing.surprise[first : first + _CHUNK_FRAMES]
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array)


def read_hearing(file: BinaryIO) -> Hearing:
    """Raises ValueError if it is damaged or in another format."""
    content = BytesIO(file.read())  # first, so that an outage is not taken for damage
    try:
        return _unpacked(content)
    except Exception as error:  # zipfile, zlib and NumPy each have several
        raise ValueError(f"the Hearing cannot be read: {error}") from error


def _unpacked(file: BinaryIO) -> Hearing:
    with np.load(file) as arrays:
        if arrays["format_version"] != _FORMAT_VERSION:
            raise ValueError(f"unknown Hearing format {arrays['format_version']}")
        loudness_db = arrays["loudness_db"]
        firsts = range(0, len(loudness_db), _CHUNK_FRAMES)
        surprise = np.concatenate([arrays[f"surprise_{first}"] for first in firsts])
        return Hearing(surprise, loudness_db, int(arrays["duration_ms"]), arrays.get("peak_db"))
