"""What tools and typists put around a transcript. A line that might be speech is left alone."""

import re

from detector.transcripts.speakers import opens_with_a_name, split_labels

MAX_PREAMBLE_LINES = 12

_TOOLS_OWN = re.compile(
    r"Transcribed by https://otter\.ai|[^:]{1,120} (started|stopped) transcription"
    r"|(Transcription|Meeting) ended after [\d:]+.{0,3}|This editable transcript was computer .*"
)
_MAX_TITLE_LINES = 3
# Up to ten words that are no sentence.
_SHORT = re.compile(r"[^a-z\[]\S*+(\s++\S++){0,9}(?<![.?!,\u2026\"\u201d])")
_ABOUT_A_TRANSCRIPT = re.compile(r"\btranscript(ion)?\b", re.IGNORECASE)
_ABOUT_A_VISIT = re.compile(
    r"^#|\b(transcript|visit|clinic|consult|encounter|interview|meeting|recording|report|export"
    r"|title|date\b|\d{4}\b)",
    re.IGNORECASE,
)
_A_TIME = re.compile(r"\W?\d+:\d\d")


def without_trimmings(lines: list[str]) -> list[str]:
    lines = [line for line in lines if not _TOOLS_OWN.fullmatch(line)]
    preamble = lines[: min(MAX_PREAMBLE_LINES, len(lines) - 1)]
    if "Transcript" in preamble:  # under a list of attendees, or the name of the audio
        first = preamble.index("Transcript") + 1
        if not any(map(opens_with_a_name, preamble[:first])):
            return lines[first:]
    return lines[_title_lines(lines) :]


def is_about_a_transcript(line: str) -> bool:
    return _ABOUT_A_TRANSCRIPT.search(line) is not None


def _title_lines(lines: list[str]) -> int:
    """A title names a transcript, or a dialogue follows it."""
    count = 0
    while count < min(_MAX_TITLE_LINES, len(lines) - 1) and _may_be_a_title(lines[count]):
        count += 1
    if count and split_labels(lines[count:])[0][0]:
        return count
    return int(count > 0 and is_about_a_transcript(lines[0]))


def _may_be_a_title(line: str) -> bool:
    is_speech = _A_TIME.match(line) or opens_with_a_name(line)
    return bool(_SHORT.fullmatch(line) and _ABOUT_A_VISIT.search(line) and not is_speech)
