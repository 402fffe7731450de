"""All that the aligned model knows of a transcript and its audio before the head weighs it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from detector.entailment.acoustic import HeardEvidence, add_acoustic_evidence
from detector.entailment.bert import Bert
from detector.entailment.context import Expectations, add_expectations
from detector.entailment.delivery import add_delivery
from detector.entailment.pairing import Dispute, Pairing
from detector.entailment.rivalry import add_rivalry
from detector.entailment.rivals import Rival, RivalFinder
from detector.entailment.table import Floats, Table
from detector.entailment.wording import add_wording
from detector.lexicon.frequency import frequency
from detector.lexicon.table import Term
from detector.transcripts.values import Word

_UNSURE = np.log(0.3)
_CONTENT_WORD = 5  # Zipf frequency


@dataclass(frozen=True, slots=True)
class Evidence:
    pairing: Pairing
    finder: RivalFinder
    table: Table
    states: Floats  # BERT's, a row for each of the table's
    rivals: dict[Dispute, list[Rival]]  # for every dispute, and each agreed word that is in doubt
    expectations: Expectations
    mentioned: set[Term]  # the terms in the transcript or the audio


def gather_evidence(
    words: list[Word], pairing: Pairing, finder: RivalFinder, bert: Bert
) -> Evidence:
    # BERT reads on the other cores while this one weighs the audio.
    reading = bert.start_reading([*pairing.words, "."])
    table, heard = Table(len(words)), HeardEvidence(pairing)
    table.put(
        slice(-1), confidence=[np.nan if w.confidence is None else w.confidence for w in words]
    )
    add_acoustic_evidence(table, pairing, heard)
    add_delivery(table, pairing, words)
    places = [*pairing.disputes, *_doubted_agreements(pairing, heard, finder)]
    places.sort(key=lambda place: (place.first, place.stop))
    rivals = {place: finder.rivals(pairing, place) for place in places}
    mentioned = add_wording(table, pairing, finder)
    expectations = add_expectations(table, pairing, rivals, bert)
    add_rivalry(table, pairing, finder, rivals, expectations, mentioned)
    return Evidence(pairing, finder, table, reading(), rivals, expectations, mentioned)


def _doubted_agreements(
    pairing: Pairing, heard: HeardEvidence, finder: RivalFinder
) -> Iterator[Dispute]:
    """Two models can make the same mistake, mostly on a word that is misspelt or hard to hear."""
    taken = {at for d in pairing.disputes for at in range(d.first, max(d.stop, d.first + 1))}
    for at, partners in enumerate(pairing.partners):
        written = pairing.written_phrase(at, at + 1)
        if not partners or at in taken or len(written) != 1 or len(written[0]) < 4:
            continue
        is_unsure = heard.doubt[partners.start : partners.stop].max() > _UNSURE
        if not finder.is_known(written[0]) or (is_unsure and frequency(written[0]) < _CONTENT_WORD):
            yield Dispute(at, at + 1, partners.start, partners.stop)
