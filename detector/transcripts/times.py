"""The many spellings of a time, as milliseconds, and the one that people are shown."""

import re
from collections.abc import Iterable
from typing import Any

CLOCK = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,9})?"
_NUMBER = r"\d+(?:[.,]\d+)?"
_PLAIN = re.compile(r"([\d.]+)(s?)")
_ISO_DURATION = re.compile(rf"PT(?:({_NUMBER})H)?(?:({_NUMBER})M)?(?:({_NUMBER})S)?")
_FRAMES_A_SECOND = 30
_SLOWEST_WORD_MS = 50_000

Span = tuple[int | None, int | None]


def to_ms(value: Any, unit_ms: float = 1000) -> int | None:
    """A number of units, `"1.5s"`, `"0:01:05,5"`, `"PT1M5S"` or `{"seconds": 1, "nanos": 5}`."""
    if isinstance(value, str):
        plain = _PLAIN.fullmatch(value)
        if not plain:
            return _text_ms(value.strip(), unit_ms)
        value, unit_ms = float(plain[1]), 1000 if plain[2] else unit_ms
    elif isinstance(value, dict):
        return round(float(value.get("seconds") or 0) * 1000 + float(value.get("nanos") or 0) / 1e6)
    elif value is None or value != value:  # Python's JSON writer puts NaN where there is no time
        return None
    return round(float(value) * unit_ms) if value > 0 else 0


def clock(time_ms: int) -> str:
    """As a player shows it: `1:05`, or `1:01:05`."""
    minutes, seconds = divmod(time_ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def span(start: Any, end: Any, unit_ms: float = 1000) -> Span:
    return ordered(to_ms(start, unit_ms), to_ms(end, unit_ms))


def span_lasting(start: Any, duration: Any, unit_ms: float = 1000) -> Span:
    start_ms, duration_ms = to_ms(start, unit_ms), to_ms(duration, unit_ms)
    return (None, None) if start_ms is None else (start_ms, start_ms + (duration_ms or 0))


def ordered(start_ms: int | None, end_ms: int | None) -> Span:
    """Engines sometimes end a word just before it starts."""
    if start_ms is None or end_ms is None:
        return None, None
    return start_ms, end_ms if end_ms > start_ms else start_ms


def unit_ms_of(passages: Iterable[tuple[Any, Any, str]]) -> int:
    """Whether starts and ends that name no unit count milliseconds (1) or seconds (1000).

    They are milliseconds if all are whole, and a word would otherwise take about a minute.
    """
    paces = []
    for start, end, text in passages:
        start_ms, end_ms = span(start, end)
        if start_ms is not None and end_ms is not None:
            if start_ms % 1000 or end_ms % 1000 or ":" in str(start):
                return 1000
            paces.append((end_ms - start_ms) / max(1, len(text.split())))
    return 1 if paces and sorted(paces)[(len(paces) - 1) // 2] >= _SLOWEST_WORD_MS else 1000


def seconds(time_ms: int | None) -> float | None:
    return None if time_ms is None else time_ms / 1000


def _text_ms(text: str, unit_ms: float) -> int | None:
    if not text:
        return None
    if text[0] == "P" and (iso := _ISO_DURATION.fullmatch(text)):
        parts = [part or "0" for part in iso.groups()]
    elif ":" in text or ";" in text:
        parts = text.replace(";", ":").split(":")
    else:
        unit_ms = 1 if text.endswith("ms") else 1000 if text.endswith("s") else unit_ms
        return to_ms(float(text.rstrip("ms").replace(",", ".")), unit_ms)
    frames = float(parts.pop()) if len(parts) == 4 else 0  # a video editor's time code
    total = 0.0
    for part in parts:
        total = total * 60 + float(part.replace(",", "."))
    return to_ms(total + min(frames / _FRAMES_A_SECOND, 1))
