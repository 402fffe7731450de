"""Says in a line why a place is flagged."""

import re

from detector.entailment.pairing import Dispute, Pairing
from detector.lexicon.severity import PASSAGE_WORDS, Assessment

_QUOTED_WORDS = 8
_MIN_REPEATED_WORDS = 4
_CONSEQUENCES = {
    "drug": "a drug is involved",
    "dose": "the dose would change",
    "number": "the number would change",
    "unit": "the unit would change",
    "negation": "the meaning would reverse",
    "answer": "the answer would change",
    "side": "the side would change",
    "allergy": "an allergy is involved",
}


def reason_for(
    pairing: Pairing, dispute: Dispute, assessment: Assessment, offer: str | None
) -> str:
    size = max(len((offer or "").split()), len(pairing.written_phrase(dispute.first, dispute.stop)))
    if size > _QUOTED_WORDS:  # too much changes to name one thing
        return _observation(pairing, dispute, offer)
    term = assessment.term
    if term and term.is_drug:
        name = re.compile(rf"(?<!\w){re.escape(term.text)}(?!\w)", re.IGNORECASE)
        is_written = name.search(" ".join(pairing.words[dispute.first : dispute.stop]))
        if is_written and offer is None:
            return f"May be right, but could not be made out: keep {term.text} if you hear it"
        if is_written and not name.search(offer or ""):
            return f"{_observation(pairing, dispute, offer)}: keep {term.text} only if you hear it"
        if offer and name.search(offer) and not is_written:
            if dispute.first == dispute.stop:
                return f"The drug {term.text} is heard here but not written"
            return f"Sounds like the drug {term.text}"
    consequence = _CONSEQUENCES.get(assessment.what)
    return _observation(pairing, dispute, offer) + (f": {consequence}" if consequence else "")


def _observation(pairing: Pairing, dispute: Dispute, offer: str | None) -> str:
    written = pairing.written_phrase(dispute.first, dispute.stop)
    if offer is None:
        return "Does not fit the sound or the sentence well"
    if not offer:
        if _is_repeat(pairing, dispute):
            return "Written more often than it was said"
        return (
            "This passage is not in the audio"
            if len(written) >= PASSAGE_WORDS
            else "Not heard in the audio"
        )
    count = len(offer.split())
    if len(written) > _QUOTED_WORDS:
        return "This passage does not match what is said here"
    if count - len(written) >= PASSAGE_WORDS:
        return f"A passage of about {count} words is heard here but not written"
    if count > _QUOTED_WORDS:
        return "Sounds quite different"
    quoted = f"\u201c{offer.strip('.,?!;:')}\u201d"
    return f"Sounds like {quoted}" if written else f"{quoted} is heard here but not written"


def _is_repeat(pairing: Pairing, dispute: Dispute) -> bool:
    first, stop = dispute.first, dispute.stop
    written, size = pairing.written_phrase(first, stop), stop - first
    if len(written) < _MIN_REPEATED_WORDS:
        return False
    around = pairing.written_phrase(max(0, first - size), first) + pairing.written_phrase(
        stop, min(len(pairing.words), stop + size)
    )
    return set(written) <= set(around) or len(set(written)) * 3 <= len(written)
