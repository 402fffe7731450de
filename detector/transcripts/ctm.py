"""CTM: `recording channel start duration word [confidence [type speaker]]` on each line."""

import re
from collections import defaultdict
from itertools import islice

from detector.transcripts.assembling import (
    Said,
    attach,
    engine_speaker,
    in_segments,
)
from detector.transcripts.channels import merged_channels
from detector.transcripts.limits import UnreadableError, require_few_words
from detector.transcripts.times import span_lasting
from detector.transcripts.values import Segment, Word
from detector.transcripts.words import confidence

_NUMBER = r"-?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?"
_ROW = re.compile(
    rf"(\S+)\s+(\w{{0,9}}\d|[A-Za-z]|NA|<NA>)\s+({_NUMBER})\s+({_NUMBER})\s+(\S+)"
    rf"(?:\s+(?:({_NUMBER})|(?i:<?NA>?|nan|null))(?:\s+\S+(?:\s+(\S+))?)?)?"
)
_SPEAKER_IN_NAME = re.compile(r"(.+)_\d{5}_.+")  # as Gecko writes it
_SILENCES = ("<eps>", "<sil>", "<s>", "</s>", "<b>", "!SIL")
_COMMENTS = (";;", "#")


def name_of(lines: list[str]) -> str | None:
    opening = list(islice((line for line in lines if line and not line.startswith(_COMMENTS)), 4))
    rows = [_ROW.fullmatch(line) for line in opening]
    is_one_row = len(rows) == 1 and rows[0] and "." in rows[0][4]
    return "CTM" if is_one_row or (sum(map(bool, rows)) > 1 and all(rows[-2:])) else None


def read(lines: list[str]) -> list[Segment]:
    require_few_words(sum(map(bool, lines)) // 2)
    channels: dict[object, list[Said]] = defaultdict(list)
    recordings: dict[object, set[str]] = defaultdict(set)
    for number, line in enumerate(lines, 1):
        row = _ROW.fullmatch(line)
        if not row:
            if channels and line and not line.startswith(_COMMENTS):  # before that, it is a title
                raise UnreadableError(f"line {number} is not a row of CTM")
            continue
        recording, channel, start, duration, text, score, speaker = row.groups()
        if named := _SPEAKER_IN_NAME.fullmatch(recording):
            recording, speaker = "", named[1]
        recordings[channel].add(recording)
        if not text.strip(".,?!;:"):
            attach(channels[channel], text)
        elif text not in _SILENCES:
            certainty = confidence(score and score.replace(",", "."))
            word = Word(text, *span_lasting(start, duration), certainty)
            channels[channel].append((None if speaker == "NA" else engine_speaker(speaker), word))
    for channel, said in channels.items():
        if len(recordings[channel]) == 1:  # each of several utterances counts from its own start
            said.sort(key=lambda entry: entry[1].start_ms or 0)
    return merged_channels({channel: in_segments(said) for channel, said in channels.items()})
