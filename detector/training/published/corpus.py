"""From a manifest's audio, transcripts and references to the published data set."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from detector.audio.decoding import require_audio
from detector.checking.result import PairWarning
from detector.checking.timing import timed_words
from detector.checking.warnings import find_mismatch
from detector.entailment.pairing import pair
from detector.errors import BadInputError
from detector.hearing.values import Hearing
from detector.labels.passages import Passage
from detector.labels.reference import mistakes_in
from detector.lexicon.terms import Lexicon
from detector.text.comparison import Comparison
from detector.text.normalisation import Normalisation
from detector.training.published.segments import (
    Labelled,
    has_usable_length,
    label_passages,
    sentence_passages,
)
from detector.training.splits import groups_of
from detector.transcripts.manifests import Row
from detector.transcripts.reading import read_transcript_file
from detector.transcripts.values import Word


@dataclass(frozen=True, slots=True)
class Case:
    """One row of a manifest, compared with its reference."""

    row: Row
    group: str
    words: list[Word]  # as the engine wrote and timed them
    comparison: Comparison
    passages: list[Passage]  # every sentence, whatever its length
    segments: list[Labelled]
    mismatch: PairWarning | None  # with one, the words cannot be timed and there are no segments


def read_files(rows: Sequence[Row]) -> dict[Path, list[tuple[Row, list[Word], list[Word]]]]:
    """Each audio file's rows, with their words and references. A bad file costs no listening."""
    texts: dict[Path, list[tuple[Row, list[Word], list[Word]]]] = {}
    for row in rows:
        if row.reference is None:
            raise BadInputError(row.id, "the row has no reference")
        words, reference = (read_transcript_file(p).words for p in (row.transcript, row.reference))
        if row.audio.resolve() not in texts:
            require_audio(row.audio, str(row.audio))
        texts.setdefault(row.audio.resolve(), []).append((row, words, reference))
    return texts


def read_cases(
    rows: Sequence[Row],
    hear: Callable[[Path], Hearing],
    lexicon: Lexicon,
    normalisation: Normalisation,
) -> Iterator[tuple[Case, Hearing]]:
    """Words are timed by what was heard, as a check times them, whatever the engine's times."""
    groups = groups_of(rows)
    for audio, of_audio in read_files(rows).items():
        hearing = hear(audio)
        for row, words, reference in of_audio:
            tokens = [word.text for word in words]
            comparison = normalisation.compare(tokens, [word.text for word in reference])
            pairing = pair(tokens, hearing)
            mismatch = find_mismatch(pairing)
            passages = (
                [] if mismatch else sentence_passages(timed_words(words, pairing), comparison)
            )
            case = Case(row, groups[row.id], words, comparison, passages, [], mismatch)
            yield _labelled(case, lexicon), hearing


def rewritten(
    case: Case,
    words: list[Word],
    passages: list[Passage],
    lexicon: Lexicon,
    normalisation: Normalisation,
) -> Case:
    """The same row with other words, labelled afresh."""
    reference = case.comparison.theirs.tokens
    comparison = normalisation.compare([word.text for word in words], reference)
    return _labelled(replace(case, words=words, comparison=comparison, passages=passages), lexicon)


def _labelled(case: Case, lexicon: Lexicon) -> Case:
    mistakes, audio = mistakes_in(case.comparison, lexicon), str(case.row.audio.resolve())
    labels = label_passages(case.passages, mistakes, len(case.words))
    segments = [
        Labelled(case.row.id, audio, case.group, at, tuple(case.words[at.first : at.stop]), *label)
        for at, label in zip(case.passages, labels, strict=True)
        if has_usable_length(at)
    ]
    return replace(case, segments=segments)
