from dataclasses import dataclass
from enum import StrEnum


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"  # nothing is lost or stopped
    FAULT = "fault"


@dataclass(frozen=True, slots=True)
class Finding:
    """It holds numbers, paths and storage keys, and no patient data."""

    level: Level
    message: str
    advice: str = ""
    items: tuple[str, ...] = ()


def ok(message: str) -> Finding:
    return Finding(Level.OK, message)


def warning(message: str, advice: str, items: tuple[str, ...] = ()) -> Finding:
    return Finding(Level.WARNING, message, advice, items)


def fault(message: str, advice: str, items: tuple[str, ...] = ()) -> Finding:
    return Finding(Level.FAULT, message, advice, items)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
