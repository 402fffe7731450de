"""What a head learns from: evidence on transcripts whose mistakes are known."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from detector.entailment.evidence import Evidence
from detector.entailment.table import Floats
from detector.errors import BadInputError
from detector.hearing.values import Hearing
from detector.labels.reference import (
    Mistake,
    differing_places,
    find_mistakes,
    without_reference_noise,
)
from detector.text.segmenting import cut_segments
from detector.training.simulation import Kind, SimulatedError, Simulator
from detector.training.splits import groups_of
from detector.transcripts.manifests import Row
from detector.transcripts.reading import read_transcript_file
from detector.transcripts.values import Segment, Transcript, Word

# The share of the words of each kind that is struck. Real transcripts hold too few of these.
_DANGEROUS = {
    Kind.DRUG: 0.6,
    Kind.NUMBER: 0.3,
    Kind.OPPOSITE: 0.15,
    Kind.NEGATION: 0.04,
    Kind.DROPPED_NEGATION: 0.1,
    Kind.MISHEARD_TERM: 0.05,
    Kind.DROPPED_TERM: 0.06,
    Kind.INVENTED: 0.02,
}
_SPACING_WORDS = 8
_FILLER_WORDS = 2  # an omission is placed after any fillers
_SIMULATED_WEIGHT = 0.5
_SIMULATED_TRANSCRIPTS = 3


@dataclass(frozen=True, slots=True)
class Example:
    name: str
    group: str  # examples of one group share speech, and so must share a fold
    engine: str
    evidence: Evidence
    reference: list[str]
    mistakes: list[Mistake]
    trusted_mistakes: list[Mistake]  # without those that are likelier the reference's own
    simulated: list[SimulatedError] | None = None  # None for a transcript as its engine wrote it
    is_lent: bool = False  # no engine wrote it from this audio: it is a script, or from other audio

    @property
    def is_real(self) -> bool:
        return self.simulated is None and not self.is_lent

    def segment_rows(self) -> list[slice]:
        """The words of each segment, cut by the text alone."""
        words = tuple(map(Word, self.evidence.pairing.words))
        segments = cut_segments(Transcript((Segment(words),))).segments
        edges = accumulate((len(segment.words) for segment in segments), initial=0)
        return [slice(first, stop) for first, stop in pairwise(edges)]

    def weights(self) -> Floats:
        """A simulated transcript teaches only its new errors: the rest is in the real ones."""
        weights = np.full(self.evidence.table.row_count, self.simulated is None, np.float32)
        for error in self.simulated or ():
            weights[error.first : max(error.stop, error.first + 1)] = _SIMULATED_WEIGHT
        return weights


@dataclass(frozen=True, slots=True)
class Conversation:
    """Its reference, and its rows for each recording of it."""

    reference: Path
    group: str
    rows_by_audio: dict[Path, list[Row]]


def conversations_in(rows: Sequence[Row]) -> list[Conversation]:
    conversations: dict[Path, Conversation] = {}
    groups = groups_of(rows)
    for row in rows:
        if row.reference is None:
            raise BadInputError(row.id, "the row has no reference to learn from")
        reference = row.reference.resolve()
        new = Conversation(reference, groups[row.id], defaultdict(list))
        conversations.setdefault(reference, new).rows_by_audio[row.audio.resolve()].append(row)
    return list(conversations.values())


def examples_of(
    conversation: Conversation,
    hear: Callable[[Path], Hearing],
    examine: Callable[[list[Word], Hearing], Evidence],
    simulator: Simulator,
) -> Iterator[Example]:
    reference = read_transcript_file(conversation.reference).words
    rows = [row for rows in conversation.rows_by_audio.values() for row in rows]
    written = {row: read_transcript_file(row.transcript).words for row in rows}
    main_rows = max(conversation.rows_by_audio.values(), key=len)

    def example(row: Row, words: list[Word], hearing: Hearing) -> Example:
        evidence = examine(words, hearing)
        texts, right = _texts(words), _texts(reference)
        mistakes = find_mistakes(texts, right, evidence.finder.lexicon)
        witnesses = [_texts(written[other]) for other in main_rows if other is not row]
        trusted = without_reference_noise(mistakes, texts, witnesses)
        return Example(row.id, conversation.group, row.engine, evidence, right, mistakes, trusted)

    for audio, own_rows in conversation.rows_by_audio.items():
        hearing = hear(audio)
        for row in own_rows:
            is_script = row.transcript == row.reference
            yield replace(example(row, written[row], hearing), is_lent=is_script)
        # A good transcript of audio that our encoder hears badly teaches it to doubt itself.
        for row in main_rows if own_rows is not main_rows else ():
            yield replace(example(row, written[row], hearing), is_lent=True)
        for row in own_rows[-_SIMULATED_TRANSCRIPTS:]:
            base = reference if row is own_rows[-1] else written[row]
            words, errors = simulator.simulate(base, _DANGEROUS, _SPACING_WORDS)
            # Dropping one "no" of "no, no" is no error.
            changed = differing_places(_texts(words), _texts(base))
            errors = [e for e in errors if changed[e.first : e.stop + _FILLER_WORDS + 1].any()]
            yield replace(example(row, words, hearing), simulated=errors)


def _texts(words: list[Word]) -> list[str]:
    return [word.text for word in words]
