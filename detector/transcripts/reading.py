"""The way in for every transcript. The content decides the format, never the name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from detector.errors import BadInputError
from detector.transcripts import ctm, json_reader, subtitles, tables, textgrid
from detector.transcripts.layouts import Json, Layout, earmark, fhir
from detector.transcripts.limits import MAX_TRANSCRIPT_BYTES as MAX_TRANSCRIPT_BYTES
from detector.transcripts.limits import (
    MAX_WORDS,
    UnreadableError,
    require_few_words,
    require_short_word,
)
from detector.transcripts.notice import STATEMENT, Exported, notice_in
from detector.transcripts.plain_text import read_plain_text
from detector.transcripts.text_files import decode_text, read_bytes, require_small
from detector.transcripts.unclear import unmarked
from detector.transcripts.values import Segment, Transcript, Word
from detector.transcripts.words import without_blank_confidences, without_stray_marks

TRANSCRIPT_SUFFIXES = (
    ".json", ".jsonl", ".vtt", ".srt", ".sbv", ".ctm", ".textgrid", ".csv", ".tsv", ".docx", ".txt",
)  # fmt: skip

# Each has `name_of(lines)`, which is None for another format, and `read(lines)`.
_LINE_FORMATS = (textgrid, subtitles, ctm, tables)
_MAX_TEXT_MB = 60  # a TextGrid with phones is the bulkiest
_MAX_LINES = 20 * MAX_WORDS
_MAX_NAME_CHARACTERS = 200
_LATEST_MS = 100 * 3600 * 1000
_NOT_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_OTHER_FILES = {
    b"%PDF": "a PDF; copy its text, or save it from Word as .docx",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as .docx or CSV",
    b"{\\rtf": "RTF; save it as .docx or as plain text",
}
# Read as plain text, these formats' times and markup would become words to check.
_OTHER_TEXT = {
    "not text, or UTF-16 with no byte order mark": r"[\x00-\x08\x0e-\x19]",
    "JSON after other text": r'\{\s*"\w+": ?',
    "XML or HTML": r"\A(<\?xml|<!doctype|<html|<tt\b)",
    "SubStation subtitles": r"\A\[Script Info\]",
    "STM": r"(?m)^\S+ \w \S+ \d+\.\d+ \d+\.\d+ <\S+> ",
    "RTTM, which holds no words": r"\ASPEAKER \S+ \d+ [\d.]+ [\d.]+ <NA>",
    "a printed API response; save it as JSON": r"\A(results|alternatives) \{",
}
_TELLING_CHARACTERS = 4096  # a format shows within so many
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


@dataclass(frozen=True, slots=True)
class Recognised:
    transcript: Transcript
    format: str
    engine: str = ""  # where the format is one engine's own
    export: Exported | None = None  # where the file is one, with all that it says about its review


def read_transcript_file(path: Path | str) -> Transcript:
    return recognise_file(Path(path)).transcript


def recognise_file(path: Path) -> Recognised:
    return recognise(read_bytes(path), str(path))


def read_transcript(content: bytes, name: str = "the transcript") -> Transcript:
    """`name` is only for messages."""
    return recognise(content, name).transcript


def recognise(content: bytes, name: str) -> Recognised:
    require_small(content, name)
    try:
        for signature, kind in _OTHER_FILES.items():
            if content.startswith(signature):
                raise UnreadableError(f"unknown transcript format ({kind})")
        if content.startswith(b"PK\x03\x04"):
            from detector.transcripts.word_reader import word_text

            return replace(_recognise_text(word_text(content)), format="Word")
        return _recognise_text(decode_text(content, name))
    except UnreadableError as error:
        raise BadInputError(name, str(error)) from error


def _recognise_text(text: str) -> Recognised:
    if not text or text.isspace():
        raise UnreadableError("the file is empty")
    label = "plain text"
    try:
        if json_reader.START.match(text):
            layout, messages = json_reader.find_layout(text)
            label = layout.NAME
            return _recognise_json(layout, messages)
        if len(text) > _MAX_TEXT_MB << 20:
            raise UnreadableError(f"the file is over the limit of {_MAX_TEXT_MB} MB for text")
        if not STATEMENT.match(text):
            lines = _lines(text)
            for reader in _LINE_FORMATS:
                if label := reader.name_of(lines):
                    return _recognised(reader.read(lines), label, text)
            _refuse_other_text(text)
        label = "plain text"
        return _recognised(read_plain_text(text).segments, label, text)
    except _MALFORMED as error:
        raise UnreadableError(
            f"this looks like {label or 'text'}, but a part is malformed"
        ) from error


def _recognise_json(layout: Layout, messages: list[Json]) -> Recognised:
    segments = layout.read(messages)
    if layout is fhir:
        return _recognised(segments, layout.NAME, fhir.attached_text(messages))
    notice = earmark.read_notice(messages) if layout is earmark else None
    export = (Transcript(tuple(segments)), notice) if notice else None
    return Recognised(_checked(segments), layout.NAME, layout.ENGINE, export)


def _recognised(segments: Sequence[Segment], label: str, text: str) -> Recognised:
    export = unmarked(segments, notice) if segments and (notice := notice_in(text)) else None
    return Recognised(_checked(export[0].segments if export else segments), label, export=export)


def _lines(text: str) -> list[str]:
    if max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        raise UnreadableError(f"the transcript is over the limit of {_MAX_LINES:,} lines")
    return [line.strip(" \ufeff") if line.strip() else "" for line in text.splitlines()]


def _refuse_other_text(text: str) -> None:
    start = text[:_TELLING_CHARACTERS].lstrip()
    for kind, pattern in _OTHER_TEXT.items():
        if re.search(pattern, start, re.IGNORECASE):
            raise UnreadableError(f"unknown transcript format ({kind})")


def _checked(segments: Sequence[Segment]) -> Transcript:
    segments = without_stray_marks(without_blank_confidences(segments))
    transcript = Transcript(tuple(map(Segment.with_span, segments)))
    words = transcript.words
    if not words:
        raise UnreadableError("the transcript has no words")
    require_few_words(len(words))
    require_short_word(max(len(word.text) for word in words))
    speakers = {segment.speaker or "" for segment in transcript.segments}
    if max(map(len, speakers)) > _MAX_NAME_CHARACTERS:
        raise UnreadableError(f"a speaker's name is over {_MAX_NAME_CHARACTERS} characters long")
    if _NOT_CHARACTERS.search(" ".join([*speakers, *(word.text for word in words)])):
        raise UnreadableError("the text holds control codes or broken characters")
    timed: list[Word | Segment] = [*words, *transcript.segments]
    if any((part.end_ms or 0) > _LATEST_MS for part in timed):
        raise UnreadableError("a time in it is over 100 hours; times must be in seconds")
    return transcript
