"""A selection as a training manifest in NeMo's layout, with an utterance on each row."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from detector.errors import BadInputError
from detector.quality.selection import Rule, Utterance


def write_selection(utterances: Sequence[Utterance], rule: Rule, path: Path) -> None:
    """Audio paths are relative to the manifest, as in any other."""
    rows = (
        {
            "id": f"{utterance.source}.{utterance.first}",
            "audio_filepath": os.path.relpath(utterance.audio.resolve(), path.resolve().parent),
            "offset": utterance.start_ms / 1000,
            "duration": (utterance.end_ms - utterance.start_ms) / 1000,
            "text": utterance.text,
            "risk": utterance.risk(rule),
        }
        for utterance in utterances
    )
    try:
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    except OSError as error:
        raise BadInputError.unreadable(str(path), error) from error
