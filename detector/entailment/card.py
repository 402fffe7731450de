"""A model's card: what it is, what it needs, and what it was fitted on."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from detector.errors import BadInputError, SetupError

SHIPPED_MODEL = Path(__file__).with_name("shipped")
KINDS = ("aligned", "pooled", "confidence")
ADAPTED = "adapted"  # the kind of run that gives an aligned model its own encoder
FORMAT_VERSION = 1
_CARD_FILE = "card.json"


@dataclass(frozen=True, slots=True)
class Card:
    name: str  # differs for every fit
    kind: str
    encoder: str
    thresholds: dict[str, dict[str, float]]  # by sensitivity, then by severity
    segment_calibration: dict[str, list[float]]  # slope and intercept, for "error" and "medical"
    suggestion_weights: dict[str, float]
    figures: dict[str, Any]
    data: dict[str, Any]
    credit: list[str]
    format_version: int = FORMAT_VERSION

    @property
    def automatic_recordings(self) -> list[str]:
        """The SHA-256 of each recording whose unreviewed words the encoder has learnt as true.

        It would hear them there, right or wrong, so it must not judge these recordings.
        """
        return list(self.data.get("recordings", {}).get("automatic", ()))

    def as_json(self) -> dict[str, Any]:
        """A fit that diverged leaves NaN, which JSON lacks."""
        fields: dict[str, Any] = json.loads(json.dumps(asdict(self)), parse_constant=lambda _: None)
        return fields


def read_card(folder: Path) -> Card:
    try:
        fields = json.loads((folder / _CARD_FILE).read_text(encoding="utf-8"))
        if fields["format_version"] > FORMAT_VERSION:
            raise SetupError(f"the model in {folder} needs a newer Earmark")
        return Card(**fields)
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = f"this is not a model: it has no {_CARD_FILE} that Earmark wrote"
        raise BadInputError(str(folder), cause) from error


def copy_model(folder: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for path in filter(Path.is_file, folder.iterdir()):
        shutil.copyfile(path, target / path.name)


def write_card(card: Card, folder: Path) -> None:
    (folder / _CARD_FILE).write_text(json.dumps(card.as_json(), indent=1) + "\n", encoding="utf-8")
