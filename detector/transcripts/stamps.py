"""Time stamps in text, as Otter, Teams, Zoom, Rev and Word's own transcription write them."""

import re
from collections import Counter
from dataclasses import dataclass

from detector.transcripts.speakers import (
    NAME,
    is_a_heading,
    is_a_name,
    is_a_role,
    opens_with_a_name,
)
from detector.transcripts.times import CLOCK, to_ms
from detector.transcripts.trimmings import MAX_PREAMBLE_LINES, is_about_a_transcript

_TIME = rf"(?P<open>[\[(])?(?P<time>{CLOCK})(?(open)[\])])"
_TIME_FIRST = re.compile(rf"{_TIME}(?:\s*[-:|\u2013]\s|:?\s+|:?$)\s*(?P<rest>.*)")
_NAME_FIRST = re.compile(
    rf"(?:\[(?P<bracketed>[^\[\]]{{1,80}})\]|(?P<name>[^\W_][^:\t]{{0,119}}?))"
    rf"(?P<gap>:\s{{1,9}}|\s[-|\u2013]\s|\s{{1,9}}){_TIME}(?P<colon>:?)(?P<rest>\s.*|)"
)
_HAS_A_TIME = re.compile(r"\d:\d\d")
_NAME = re.compile(NAME)
_SENTENCE = re.compile(r".*[a-z]{2}[.?!]")
_PLAIN_WORDS = re.compile(r"(?<!\S)(?:[a-z']++ ){5}[a-z]")
_OPENING_MS = 10_000
_CLOCK_ON_THE_WALL_MS = 4 * 3600 * 1000  # no recording is so long


@dataclass(frozen=True, slots=True)
class _Stamp:
    start_ms: int
    name: str
    rest: str
    is_sure: bool  # if not, it may be a dictated time of day


def split_stamps(lines: list[str]) -> tuple[list[int | None], list[str]]:
    """Each line's time, and the line without it. A name beside a time becomes a sure label."""
    stamps = _believable(
        [_stamp(line) if _HAS_A_TIME.search(line, 0, 140) else None for line in lines]
    )
    first, opening = next(((at, stamp) for at, stamp in enumerate(stamps) if stamp), (0, None))
    if opening is None:
        return [None] * len(lines), lines
    has_preamble = first <= MAX_PREAMBLE_LINES and _is_preamble(lines[:first], opening)
    zero_ms = opening.start_ms if opening.start_ms > _CLOCK_ON_THE_WALL_MS else 0
    starts: list[int | None] = []
    texts = []
    for line, stamp in list(zip(lines, stamps, strict=True))[first if has_preamble else 0 :]:
        if stamp:
            starts.append(max(0, stamp.start_ms - zero_ms))
            texts.append(f"[{stamp.name}]: {stamp.rest}" if stamp.name else stamp.rest)
        else:
            starts.append(None)
            texts.append(line)
    return starts, texts


def _is_preamble(lines: list[str], opening: _Stamp) -> bool:
    """What stands above the first stamp is a title, a date and attendees, unless it is speech."""
    if opening.start_ms and any(map(_is_speech, lines)):
        return False
    return opening.start_ms < _OPENING_MS or bool(opening.name)


def _is_speech(line: str) -> bool:
    """A sentence, a turn or a run of plain words. Not "Patient: Jane Roe", nor Otter's keywords."""
    if is_about_a_transcript(line):
        return False
    label, _, said = line.partition(":")
    is_turn = is_a_role(label) and any(word.islower() for word in said.split())
    return is_turn or bool(_SENTENCE.fullmatch(line) or _PLAIN_WORDS.search(line))


def _stamp(line: str) -> _Stamp | None:
    if match := _TIME_FIRST.fullmatch(line):
        rest, start_ms = match["rest"], to_ms(match["time"]) or 0
        is_sure = bool(match["open"]) or match["time"].count(":") == 2 or opens_with_a_name(rest)
        if len(rest) < 40 and is_a_role(rest) and _NAME.fullmatch(rest) and rest[-1] != ".":
            return _Stamp(start_ms, rest, "", True)
        return _Stamp(start_ms, "", rest, is_sure)
    match = _NAME_FIRST.fullmatch(line)
    if not match:
        return None
    name, gap, rest = (match["bracketed"] or match["name"]).strip(), match["gap"], match["rest"]
    is_apart = gap.isspace() and gap != " "
    is_marked = bool(match["open"] or match["colon"]) or match["time"].count(":") == 2
    is_named = bool(match["bracketed"] or (_NAME.fullmatch(name) and is_a_name(name)))
    if is_a_heading(name) or not (is_named or (is_apart and not rest)):
        return None
    if not (is_marked or is_apart) and (rest or gap[0] == ":"):
        return None  # "Patient: 8:30", "Doctor 8:30 tomorrow"
    is_sure = is_apart or bool(match["bracketed"] or match["colon"]) or is_a_role(name)
    return _Stamp(to_ms(match["time"]) or 0, name, rest.strip(), is_sure)


def _believable(stamps: list[_Stamp | None]) -> list[_Stamp | None]:
    """A doubtful stamp counts where its like recur: the same name, or times that only rise."""
    found = [stamp for stamp in stamps if stamp]
    names = Counter(stamp.name for stamp in found if stamp.name)
    times = [stamp.start_ms for stamp in found]
    rises = bool(times) and times == sorted(times)
    is_anchored = rises and (times[0] < 60_000 or any(stamp.is_sure for stamp in found))
    has_cast = is_anchored or any(count > 1 for count in names.values())
    is_run = is_anchored and len(times) > 1
    lead_lines = is_run and 3 * len(found) >= 2 * len(stamps)

    def counts(stamp: _Stamp) -> bool:
        return stamp.is_sure or (has_cast if stamp.name else lead_lines if stamp.rest else is_run)

    return [stamp if stamp and counts(stamp) else None for stamp in stamps]
