"""What a site has changed in the encoder: a few megabytes beside the shipped weights."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from detector.errors import BadInputError, SetupError
from detector.hearing.beam import Search
from detector.hearing.hub import ENCODER, is_adapted
from detector.hearing.ngram import NgramModel

_FORMAT_VERSION = 1
_WEIGHTS_FILE, _LANGUAGE_FILE = "encoder.safetensors", "encoder_language.safetensors"

Matrix = NDArray[np.float32]
# By the name of a Linear layer, `down` and `up`: its output gains `input @ down @ up`.
Changes = dict[str, tuple[Matrix, Matrix]]


@dataclass(frozen=True, slots=True)
class Adaptation:
    changes: Changes
    language: NgramModel
    search: Search

    def save(self, folder: Path) -> str:
        """Returns the encoder's name, which differs whenever it would hear differently."""
        arrays = {
            "format_version": np.array([_FORMAT_VERSION]),
            "search": np.array([self.search.weight, self.search.word_bonus], float),
        }
        for layer, (down, up) in self.changes.items():
            arrays |= {f"{layer}.down": down, f"{layer}.up": up}
        save_file(arrays, folder / _WEIGHTS_FILE)
        self.language.save(folder / _LANGUAGE_FILE)
        return _name(folder)


def first_block(changes: Changes) -> int:
    return min(int(layer.split(".")[1]) for layer in changes)


def read_adaptation(folder: Path, encoder: str) -> Adaptation | None:
    """None for the shipped encoder."""
    if not is_adapted(encoder):
        return None
    damaged = BadInputError(str(folder), "a file of this model's encoder is missing or damaged")
    try:
        with safe_open(folder / _WEIGHTS_FILE, "numpy") as file:
            arrays = file.get_tensors()
        if _name(folder) != encoder:
            raise damaged
    except (OSError, SafetensorError) as error:
        raise damaged from error
    if arrays["format_version"][0] > _FORMAT_VERSION:
        raise SetupError(f"the encoder in {folder} needs a newer Earmark")
    layers = [name.removesuffix(".down") for name in arrays if name.endswith(".down")]
    return Adaptation(
        {layer: (arrays[f"{layer}.down"], arrays[f"{layer}.up"]) for layer in layers},
        NgramModel.load(folder / _LANGUAGE_FILE),
        Search(*arrays["search"].tolist()),
    )


def _name(folder: Path) -> str:
    content = b"".join((folder / name).read_bytes() for name in (_WEIGHTS_FILE, _LANGUAGE_FILE))
    return f"{ENCODER}+{hashlib.sha256(content).hexdigest()[:12]}"
