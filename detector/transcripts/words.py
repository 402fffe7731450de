"""What counts as one word, whichever format it came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from detector.transcripts.limits import MAX_WORDS, require_few_words
from detector.transcripts.values import Segment, Word

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_TIDY = re.compile(r"(?=\S*?[^\W_])\S+")
_NOT_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


def split_words(text: str) -> list[str]:
    """Split at white space. A token with no letter or digit joins the word before it."""
    tokens = text.split()
    starts = [at for at, token in enumerate(tokens) if at == 0 or is_spoken(token)]
    if len(starts) == len(tokens):
        return tokens
    return [" ".join(tokens[first:stop]) for first, stop in pairwise([*starts, len(tokens)])]


def untimed_words(text: str) -> tuple[Word, ...]:
    require_few_words(len(text.split(maxsplit=2 * MAX_WORDS + 2)) // 2)
    return tuple(map(Word, split_words(text)))


def tidy_words(words: Iterable[Word]) -> tuple[Word, ...]:
    """Apply the rule of `split_words` to an engine's tokens, keeping their times."""
    listed = tuple(words)
    if all(_TIDY.fullmatch(word.text) for word in listed):
        return listed
    tidy: list[list[Word]] = []
    for word in listed:
        for token in word.text.split():
            if not tidy or is_spoken(token):
                tidy.append([])
            tidy[-1].append(word if token == word.text else retyped(word, token))
        require_few_words(len(tidy))
    return tuple(
        retyped(run[0], " ".join(word.text for word in run)) if run[1:] else run[0] for run in tidy
    )


def without_stray_marks(segments: Iterable[Segment]) -> list[Segment]:
    """Punctuation that opens a segment joins the word before it, unless that is another's word."""
    kept: list[Segment] = []
    marks: list[str] = []
    for segment in segments:
        words = segment.words
        if words and not is_spoken(words[0].text):
            mark, words = words[0].text, words[1:]
            if words and not (kept and kept[-1].speaker == segment.speaker):
                words = (retyped(words[0], f"{mark} {words[0].text}"), *words[1:])
            elif kept:
                marks.append(mark)
        if words:
            if marks:
                _append_marks(kept, marks)
            kept.append(segment if words is segment.words else replace(segment, words=words))
    if marks:
        _append_marks(kept, marks)
    return kept


def _append_marks(segments: list[Segment], marks: list[str]) -> None:
    *words, last = segments[-1].words
    last = retyped(last, " ".join([last.text, *marks]))
    segments[-1] = replace(segments[-1], words=(*words, last))
    marks.clear()


def is_spoken(token: str) -> bool:
    return _LETTER_OR_DIGIT.search(token) is not None


def retyped(word: Word, text: str) -> Word:
    return Word(text, word.start_ms, word.end_ms, word.confidence)


def confidence(value: Any) -> float | None:
    """Engines write it as a number or as text, and -1 or NaN for none."""
    score = None if value is None or value == "" else float(value)
    return score if score is not None and 0 <= score <= 1 else None


def without_blank_confidences(segments: Sequence[Segment]) -> Sequence[Segment]:
    """Some of Azure's modes score nothing and write 0, which would put every word in doubt."""
    scores = (word.confidence for segment in segments for word in segment.words)
    if set(scores) - {None} != {0}:
        return segments
    return [
        replace(segment, words=tuple(replace(word, confidence=None) for word in segment.words))
        for segment in segments
    ]


def joined(pieces: Sequence[Word]) -> Word:
    """One word from the pieces in which an engine listed it."""
    if len(pieces) == 1:
        return pieces[0]
    times = [ms for piece in pieces for ms in (piece.start_ms, piece.end_ms) if ms is not None]
    confidences = [piece.confidence for piece in pieces if piece.confidence is not None]
    return Word(
        "".join(piece.text for piece in pieces),
        min(times, default=None),
        max(times, default=None),
        min(confidences, default=None),
    )


def timed_by(written: Sequence[Word], timed: Sequence[Word]) -> tuple[Word, ...]:
    """For engines that list timed words apart from the text, and without its punctuation."""
    if [word.text for word in written] == [word.text for word in timed]:
        return tuple(timed)
    ours, theirs = ([bare(word) for word in words] for words in (written, timed))
    pairs: Iterable[tuple[int, int]] = enumerate(range(len(timed)))
    if timed and ours != theirs:
        from rapidfuzz.distance import Levenshtein

        pairs = (
            (block.src_start + offset, block.dest_start + offset)
            for block in Levenshtein.opcodes(ours, theirs, score_hint=len(ours) // 20)
            if block.tag in ("equal", "replace")
            for offset in range(block.src_end - block.src_start)
        )
    words = list(written)
    for at, partner in pairs:
        words[at] = retyped(timed[partner], words[at].text)
    return tuple(words)


def all_timed_by(segments: Sequence[Segment], timed: Sequence[Word]) -> list[Segment]:
    words = iter(timed_by([word for segment in segments for word in segment.words], timed))
    return [replace(s, words=tuple(next(words) for _ in s.words)) for s in segments]


def bare(word: Word) -> str:
    return _NOT_LETTER_OR_DIGIT.sub("", word.text.lower())
