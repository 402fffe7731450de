"""Makes segments of the lists of words that engines give."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import lru_cache

from detector.transcripts.limits import require_short_word
from detector.transcripts.speakers import speaker_named
from detector.transcripts.values import Segment, Word
from detector.transcripts.words import is_spoken, retyped, tidy_words

Said = tuple[str | None, Word]  # a speaker and their word

_PAUSE_MS = 1_000
_SENTENCE_END = re.compile(r"(?<!\bDr)(?<!\bM[rs])(?<!\bMrs)(?<!\.\w)[.?!]$")


@lru_cache(maxsize=64)
def engine_speaker(label: str | int | None) -> str | None:
    """An engine's bare 0 or "A" would make a poor label."""
    name = speaker_named(label)
    return f"Speaker {name}" if name and re.fullmatch(r"\d+|[A-Z]", name) else name


def attach(said: list[Said], mark: str) -> None:
    """Add punctuation that the engine listed as an item of its own."""
    if said:
        speaker, word = said[-1]
        require_short_word(len(word.text))
        said[-1] = speaker, retyped(word, word.text + mark)


def in_segments(said: Iterable[Said]) -> list[Segment]:
    """Cut where the speaker changes, a sentence ends or there is a pause."""
    runs: list[tuple[str | None, list[Word]]] = []
    for speaker, word in said:
        if not runs or (
            (speaker != runs[-1][0] or _is_break(runs[-1][1][-1], word)) and is_spoken(word.text)
        ):
            runs.append((speaker, []))
        runs[-1][1].append(word)
    return [Segment(tidy_words(words), speaker) for speaker, words in runs]


def regrouped(segments: list[Segment]) -> list[Segment]:
    """Some tools time each word by giving it a segment of its own."""
    if len(segments) < 2 or any(segment.words[1:] for segment in segments):
        return segments
    return in_segments(
        (segment.speaker, Word(word.text, start_ms, end_ms, word.confidence))
        for segment in segments
        for start_ms, end_ms in [segment.span_ms or (None, None)]
        for word in segment.words
    )


def speaker_at(turns: Iterable[tuple[int | None, str | None]]) -> Callable[[Word], str | None]:
    """For engines that list when each speaker starts, apart from the words."""
    known = sorted(((ms or 0, name) for ms, name in turns), key=lambda turn: turn[0])
    starts = [start_ms for start_ms, _ in known]

    def find(word: Word) -> str | None:
        return known[max(0, bisect_right(starts, word.start_ms or 0) - 1)][1] if known else None

    return find


def _is_break(word: Word, following: Word) -> bool:
    if word.end_ms is None or following.start_ms is None:  # an untimed dose stays with its words
        return False
    return following.start_ms - word.end_ms >= _PAUSE_MS or (
        word.text[-1] in ".?!" and _SENTENCE_END.search(word.text) is not None
    )
