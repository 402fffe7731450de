"""The sentences of the gate's fixed set, as they were spoken or with one kind of error planted."""

import re
from pathlib import Path

_FILES = Path(__file__).with_name("drill_files")
SPEECH = _FILES / "speech.ogg"
KINDS = ("drug", "dose", "negation")

_PLANT = re.compile(r"\[(?P<kind>\w+):(?P<said>[^>]*)>(?P<written>[^\]]*)\]")


def spoken_script() -> str:
    return _PLANT.sub(r"\g<said>", _script())


def spoken_sentences() -> list[list[str]]:
    return [line.split()[1:] for line in spoken_script().splitlines()]


def spoken_places(kind: str) -> list[tuple[int, int]]:
    """Where `spoken_sentences` are right, and errors of this kind would be planted."""
    return planted(kind, "said")[1]


def planted(kind: str, wording: str = "written") -> tuple[list[list[str]], list[tuple[int, int]]]:
    """The words of each sentence, and the spans of the errors among all of the words."""
    sentences: list[list[str]] = []
    spans, count = [], 0
    for line in _script().splitlines():
        sentences.append([])
        for token in line.split()[1:]:
            plant = _PLANT.search(token)
            is_planted = plant is not None and plant["kind"] == kind
            words = _PLANT.sub(rf"\g<{wording if is_planted else 'said'}>", token).split()
            spans += [(count, count + len(words))] if is_planted else []
            sentences[-1] += words
            count += len(words)
    return sentences, spans


def _script() -> str:
    return (_FILES / "script.txt").read_text(encoding="utf-8")
