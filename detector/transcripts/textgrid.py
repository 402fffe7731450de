"""Praat's TextGrid, long or short: both are the same run of numbers and quoted texts.

praatio is not used, as it drops the rest of a short file after a blank line without a word.
"""

import re
from collections.abc import Iterator
from itertools import islice

from detector.transcripts.assembling import regrouped
from detector.transcripts.channels import in_time_order
from detector.transcripts.limits import UnreadableError, require_few_words
from detector.transcripts.speakers import speaker_named
from detector.transcripts.times import span
from detector.transcripts.values import Segment
from detector.transcripts.words import untimed_words

Intervals = list[tuple[str, str, str]]

_VALUE = re.compile(r'"((?:[^"]++|"")*+)"|\[\d*\]|(-?\d[\d.,]*(?:[eE][-+]?\d+)?)')
# What a tier's name may say besides its speaker, from the best to read to the worst.
_LEVELS = [
    re.compile(rf"(?<![a-z])({names})(?![a-z])", re.IGNORECASE)
    for names in (
        "words?|ort(-mau)?|tokens?(align)?",
        "sentences?|utterances?|phrases?|transcript(ion)?|text|ortho|orthography|ipus?|default|segments?",
    )
]
_NOT_SPEECH = re.compile(
    r"(?<![a-z])(phon(e|eme|etic|o)?|syll?(able)?|tone|pitch|stress|translation|comment|silence"
    r"|mau|kan|pos|note)(e?s|align)?(?![a-z])",
    re.IGNORECASE,
)
_MAY_BE_PHONES = re.compile("segment", re.IGNORECASE)  # a phonetician's phones, Whisper's phrases
_TAG = re.compile(r"</?[A-Z][A-Z_]*\s?/?>")
_SILENCES = ("sil", "sp", "spn", "<p:>", "<eps>", "<sil>", "#")


def name_of(lines: list[str]) -> str | None:
    return (
        "TextGrid"
        if any('"ooTextFile' in line for line in islice(filter(None, lines), 4))
        else None
    )


def read(lines: list[str]) -> list[Segment]:
    named = [
        (n, rows) for n, rows in _tiers("\n".join(lines)) if rows and not _NOT_SPEECH.search(n)
    ]
    sure = [(name, rows) for name, rows in named if not _MAY_BE_PHONES.search(name)]
    tiers = [(*_level_and_speaker(name), intervals) for name, intervals in sure or named]
    best = min((level for level, _, _ in tiers), default=0)
    segments, read_already, count = [], set(), 0
    for level, speaker, intervals in tiers:
        if level == best and (best == len(_LEVELS) or speaker not in read_already):
            read_already.add(speaker)
            tier = []
            for start, end, text in intervals:
                if words := untimed_words(_TAG.sub("", text)):
                    tier.append(Segment(words, speaker, *span(start, end)))
                    require_few_words(count := count + len(words))
            segments += regrouped(tier) if level == 0 else tier
    return in_time_order(segments)


def _level_and_speaker(name: str) -> tuple[int, str | None]:
    level = next((at for at, names in enumerate(_LEVELS) if names.search(name)), len(_LEVELS))
    for names in _LEVELS:
        name = names.sub("", name)
    return level, speaker_named(name.strip(' -_@:"'))


def _tiers(text: str) -> Iterator[tuple[str, Intervals]]:
    values = (
        number or quoted.replace('""', '"')
        for match in _VALUE.finditer(text, text.index('"ooTextFile'))
        for quoted, number in [match.groups()]
        if number or quoted is not None
    )

    def take(count: int) -> list[str]:
        taken = list(islice(values, count))
        if len(taken) < count:
            raise UnreadableError("the TextGrid ends before its last interval")
        return taken

    _, kind = take(2)
    if kind != "TextGrid":
        raise UnreadableError("this Praat file is not a TextGrid")
    for _ in range(int(take(3)[-1])):
        kind, name, _, _, size = take(5)
        if kind == "IntervalTier":
            run = take(3 * int(size))
            intervals = zip(run[::3], run[1::3], run[2::3], strict=True)
            yield name, [row for row in intervals if row[2].strip() not in ("", *_SILENCES)]
        else:
            take(2 * int(size))
