"""A manifest's transcripts as the utterances that selection chooses among."""

from collections.abc import Iterator
from dataclasses import replace

from detector.checking.result import Result
from detector.quality.counts import count_edits
from detector.quality.selection import Rule, Utterance
from detector.text.comparison import compare
from detector.transcripts.manifests import Row
from detector.transcripts.reading import read_transcript_file
from detector.transcripts.values import Word


def utterances_of(
    row: Row, words: list[Word], result: Result, own_times: bool = False
) -> Iterator[Utterance]:
    """One for each segment of the check of these words, or none if the pair does not match.

    With `own_times`, words that their engine timed keep those times.
    """
    if result.is_mismatched:
        return
    truth = None
    if row.reference:
        reference = read_transcript_file(row.reference).words
        edits = count_edits(compare(*([word.text for word in its] for its in (words, reference))))
        truth = tuple(zip(edits.errors.tolist(), edits.said.tolist(), strict=True))
    first, audio = 0, row.audio.resolve()
    for segment in result.segments:
        rows = slice(first, first + len(segment.words))
        timed = tuple(
            word
            if own_times and word.start_ms is not None
            else replace(word, start_ms=checked.start_ms, end_ms=checked.end_ms)
            for word, checked in zip(words[rows], segment.words, strict=True)
        )
        if timed and (rate := segment.predicted_error_rate) is not None:
            yield Utterance(
                row.id, audio, first, timed, {Rule.EARMARK: rate}, truth and truth[rows]
            )
        first = rows.stop
