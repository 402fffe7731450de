"""Plain text: a turn on each line, with or without `Doctor:` or `[doctor]` before it."""

import re
from itertools import groupby

from detector.transcripts.limits import require_few_words
from detector.transcripts.notice import Notice, without_header
from detector.transcripts.speakers import Turn, as_line, labelled, opens_with_a_name, split_labels
from detector.transcripts.stamps import split_stamps
from detector.transcripts.times import ordered
from detector.transcripts.trimmings import without_trimmings
from detector.transcripts.unclear import marked
from detector.transcripts.values import Segment, Transcript
from detector.transcripts.words import untimed_words

# In a dialogue that lost its line breaks, as it does in a spreadsheet's cell.
_ROLE = r"(?:Doctor|Patient|Speaker[ _]\w{1,2})"
_NEXT_TURN = re.compile(rf"(?<=[.?!]) (?={_ROLE}: )| (?=\[{_ROLE}\])", re.IGNORECASE)
_FULL_STOPS = (".", "?", "!")


def read_plain_text(text: str) -> Transcript:
    speech = without_header(text)
    is_export = len(speech) < len(text)
    lines = list(filter(None, map(str.strip, speech.splitlines())))
    require_few_words(len(lines) // 2)
    if is_export:
        return Transcript(tuple(_segments(split_labels(lines), [None] * len(lines))))
    if len(lines) == 1 and opens_with_a_name(lines[0]):
        lines = turns if len(turns := _NEXT_TURN.split(lines[0])) > 2 else lines
    starts, lines = split_stamps(without_trimmings(lines))
    return Transcript(tuple(_segments(split_labels(lines), starts)))


def _segments(turns: list[Turn], starts: list[int | None]) -> list[Segment]:
    """What follows a time stamp lasts until the next one."""
    passages: list[tuple[int | None, str | None, list[str]]] = []
    for (speaker, text), start_ms in zip(turns, starts, strict=True):
        stamped_ms, speaking, texts = passages[-1] if passages else (None, None, [])
        if start_ms is None and stamped_ms is not None and not any(texts):
            passages[-1] = stamped_ms, speaker, [text]
        elif start_ms is None and stamped_ms is not None and speaker == speaking:
            texts.append(text)
        else:
            passages.append((start_ms, speaker, [text]))
    segments, next_ms, count = [], None, 0
    for start_ms, speaker, texts in reversed(passages):
        if words := untimed_words(" ".join(texts)):
            segments.append(Segment(words, speaker, *ordered(start_ms, next_ms or start_ms)))
        next_ms, count = next_ms if start_ms is None else start_ms, count + len(words)
        require_few_words(count)
    return segments[::-1]


def write_text(transcript: Transcript, notice: Notice | None) -> bytes:
    header = "".join(f"# {line}\n" for line in notice.lines) if notice else ""
    return (header + write_plain_text(marked(transcript, notice))).encode()


def write_plain_text(transcript: Transcript) -> str:
    return "".join(f"{as_line(turn)}\n" for turn in labelled_turns(transcript))


def labelled_turns(transcript: Transcript) -> list[Turn]:
    """A speaker's segments are one turn. With no speaker, each segment or sentence is."""
    spoken = (segment for segment in transcript.segments if segment.words)
    turns: list[Turn] = []
    for speaker, run in groupby(spoken, key=lambda segment: segment.speaker):
        texts = [segment.text for segment in run]
        turns += [(speaker, text) for text in ([" ".join(texts)] if speaker else _mended(texts))]
    return labelled(turns)


def _mended(texts: list[str]) -> list[str]:
    """Joins a sentence that a pause has cut in two. Text with no full stops keeps its cuts."""
    is_punctuated = any(text.endswith(_FULL_STOPS) for text in texts)
    lines: list[list[str]] = []
    for text in texts:
        is_unfinished = is_punctuated and lines and not lines[-1][-1].endswith(_FULL_STOPS)
        if is_unfinished and text[:1].islower():
            lines[-1].append(text)
        else:
            lines.append([text])
    return [" ".join(line) for line in lines]
