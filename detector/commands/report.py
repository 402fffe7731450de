"""A Result for a person to read in a terminal."""

import re
from collections import Counter

from rich.console import Console
from rich.text import Text

from detector.checking.result import CheckedSegment, Flag, Result
from detector.lexicon.groups import Severity
from detector.transcripts.times import clock

_STYLES = {Severity.CRITICAL: "bold red", Severity.MAJOR: "bold yellow", Severity.MINOR: "cyan"}
_CONTEXT_WORDS = 7
_INDENT = 9
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def print_draft(result: Result) -> None:
    console = Console()
    if result.segments:
        _print(console, Text("DRAFT by Whisper. No person has heard it.", "bold"))
        for segment in result.segments:
            _print(console, Text.assemble((_margin(segment.start_ms), "dim"), segment.text))
        console.print()


def print_report(result: Result) -> None:
    console = Console()
    for warning in result.warnings:
        _print(console, Text.assemble(("Warning: ", "bold red"), warning.message))
    for segment in result.segments:
        for flag in segment.flags:
            _print(console, _heading(segment, flag))
            _print(console, _in_context(segment, flag), _INDENT)
            if flag.suggestions:
                offers = "  |  ".join(text or "(delete)" for text in flag.suggestions)
                _print(console, Text.assemble("-> ", (offers, "green")), _INDENT)
            console.print()
    if not result.is_mismatched:
        _print(console, _summary(result))
    if result.estimated_accuracy:
        _print(console, Text(f"Estimated accuracy: {result.estimated_accuracy}."))


def _print(console: Console, text: Text, indent: int = 0) -> None:
    """Only a terminal gets wrapped lines, and a transcript's escape codes never reach it."""
    text.plain = _CONTROL.sub("\ufffd", text.plain)
    width = max(_INDENT, console.width - indent)
    for line in text.wrap(console, width) if console.is_terminal else [text]:
        line.rstrip()
        console.print(Text(" " * indent) + line, soft_wrap=True)


def _heading(segment: CheckedSegment, flag: Flag) -> Text:
    after = segment.words[flag.first_word :]
    start_ms = after[0].start_ms if after else segment.end_ms
    group = f" ({flag.group})" if flag.group else ""
    return Text.assemble(
        (_margin(start_ms), "dim"),
        (flag.severity.upper(), _STYLES[flag.severity]),
        f"{group}  {flag.reason}",
    )


def _in_context(segment: CheckedSegment, flag: Flag) -> Text:
    words = [word.text for word in segment.words]
    first, stop = flag.first_word, flag.first_word + flag.word_count
    parts = [
        Text(f"{segment.speaker}:" if segment.speaker else "", "dim"),
        Text(" ".join(words[max(0, first - _CONTEXT_WORDS) : first])),
        Text(f"[{' '.join(words[first:stop]) or '...'}]", _STYLES[flag.severity]),
        Text(" ".join(words[stop : stop + _CONTEXT_WORDS])),
    ]
    return Text(" ").join(part for part in parts if part)


def _summary(result: Result) -> Text:
    counts = Counter(flag.severity for segment in result.segments for flag in segment.flags)
    words = sum(len(segment.words) for segment in result.segments)
    tally = Text(", ").join(Text(f"{counts[kind]} {kind}", _STYLES[kind]) for kind in Severity)
    return Text.assemble(
        tally,
        f" in {words:,} words and {clock(result.duration_ms or 0)} of audio. ",
        ("Words without a flag can still be wrong.", "dim"),
    )


def _margin(time_ms: int | None) -> str:
    return f"{clock(time_ms or 0):>{_INDENT - 2}}  "
