"""Chooses what to offer in place of doubted words, and writes it as the transcript would."""

import re
from collections.abc import Mapping

import numpy as np

from detector.entailment.evidence import Evidence
from detector.entailment.pairing import Dispute
from detector.entailment.rivals import Rival, Words, spoken_form
from detector.lexicon.frequency import frequency
from detector.lexicon.sounds import sound_likeness
from detector.lexicon.terms import Lexicon
from detector.text.comparable import plain_words
from detector.text.denials import can_be_denied
from detector.text.digits import with_digits
from detector.text.segmenting import ends_sentence

_MAX_SUGGESTIONS = 3
_MIN_SHARE = 0.005  # the chance of being right below which a rival is only noise
_MIN_SHARE_OF_BEST = 0.03
_SAME_SOUND = 0.5
_COMMON_SHORT_WORD = 3.7  # Zipf frequency
_LEADS_ON = frozenset(["and", "but", "or", "so", "like", "the", "a", "i", "in", "not"])
_LEADING = re.compile(r"\W*")
_TRAILING = re.compile(r"[^\w%\u00b0]*$")


def describe_rivals(evidence: Evidence, dispute: Dispute) -> dict[Words, dict[str, float]]:
    """The rivals that are real words, each with what counts for and against it."""
    pairing, rivals = evidence.pairing, evidence.rivals.get(dispute, [])
    heard = pairing.heard_phrase(dispute.heard_first, dispute.heard_stop)
    written = pairing.written_phrase(dispute.first, dispute.stop)
    # One drug is never offered for another unless it fits the audio better.
    is_drug = any(term and term.is_drug for term in evidence.finder.lexicon.term_words(written))
    real = [
        rival
        for rival in rivals
        if evidence.finder.is_real(rival)
        and not _has_fragment(rival, evidence.finder.lexicon)
        and (rival.gain > 0 or not is_drug)
    ]

    def describe(rival: Rival) -> dict[str, float]:
        term, words = rival.term, [word.lower() for word in rival.words]
        changed = [word for word in words if word not in heard] or words
        return {
            "any": 1,  # against none of them being right
            "behind": np.arcsinh((real[0].gain - rival.gain) / 4),
            "behind_heard": np.arcsinh((rivals[0].gain - rival.gain) / 4),
            "gain": np.arcsinh(rival.gain / 4),
            "like_heard": sound_likeness(rival.words, heard),
            "like_written": sound_likeness(rival.words, written),
            "words": len(words),
            "is_heard": rival.words == heard,
            "is_term": any(evidence.finder.lexicon.term_words(words)),
            "rarity": term.commonness if term else 0,
            "is_drug": term is not None and term.is_drug,
            "is_mentioned": term in evidence.mentioned,
            "frequency": min(map(frequency, changed), default=6),
            "is_rare": min(map(frequency, words), default=6) < 3.5,
            "expected": evidence.expectations.get((dispute, rival.words), -8.0),
        }

    return {rival.words: describe(rival) for rival in real}


def _has_fragment(rival: Rival, lexicon: Lexicon) -> bool:
    """Word lists count scraps such as "ly" and "wor" as words."""
    return any(
        len(word) <= 3 and frequency(word) < _COMMON_SHORT_WORD and not term
        for word, term in zip(rival.words, lexicon.term_words(rival.words), strict=True)
    )


def likeliest_wordings(
    evidence: Evidence, dispute: Dispute, weights: Mapping[str, float]
) -> list[Words]:
    described = describe_rivals(evidence, dispute)
    if not described:
        respelt = evidence.finder.respelt(evidence.pairing, dispute.heard_first, dispute.heard_stop)
        written = evidence.pairing.written_phrase(dispute.first, dispute.stop)
        is_new = written not in (respelt, spoken_form(respelt))
        return [respelt] if is_new and dispute.differences else []
    scores = np.array([sum(weights[name] * v for name, v in d.items()) for d in described.values()])
    shares = np.exp(scores - np.logaddexp.reduce(scores, initial=0))
    ranked = sorted(zip(shares.tolist(), described, strict=True), reverse=True)[:_MAX_SUGGESTIONS]
    least = max(_MIN_SHARE, _MIN_SHARE_OF_BEST * ranked[0][0])
    return [words for share, words in ranked if share >= least]


def is_only_misspelt_by_ear(evidence: Evidence, dispute: Dispute) -> bool:
    """The encoder wrote a non-word, and the real word that fits it best is the one written."""
    pairing, heard_span = evidence.pairing, (dispute.heard_first, dispute.heard_stop)
    written = pairing.written_phrase(dispute.first, dispute.stop)
    if written == pairing.heard_phrase(*heard_span):
        return False
    return written == spoken_form(evidence.finder.respelt(pairing, *heard_span))


def without_garbled_drugs(
    evidence: Evidence, dispute: Dispute, wordings: list[Words]
) -> list[Words]:
    """The encoder spells a drug that it does not know in plain words: "add bill" is no fix."""
    pairing, lexicon = evidence.pairing, evidence.finder.lexicon
    written = pairing.written_phrase(dispute.first, dispute.stop)
    if not written or not all(term and term.is_drug for term in lexicon.term_words(written)):
        return wordings
    heard = pairing.heard_phrase(dispute.heard_first, dispute.heard_stop)
    return [
        words
        for words in wordings
        if not words
        or (words == heard and len(words) == 1)
        or any(term and term.is_drug for term in lexicon.term_words(words))
        or sound_likeness(words, written) < _SAME_SOUND
    ]


def as_written(wording: Words, tokens: list[str], first: int, stop: int, lexicon: Lexicon) -> str:
    """The wording with the case, digits and punctuation that it needs in place of [first, stop)."""
    if not wording:
        return ""
    replaced, nearby = tokens[first:stop], tokens[max(0, first - 30) : stop + 30]
    words = list(wording)
    if any(character.isdigit() for character in "".join(replaced)):
        words = with_digits(words)
    text = " ".join(_cased(words, lexicon) if any(map(str.isupper, "".join(nearby))) else words)
    follows_sentence = first == 0 or ends_sentence(tokens[first - 1])
    next_text = "".join(tokens[first : first + 1])
    starts_sentence = follows_sentence and next_text != next_text.lower()
    if starts_sentence and words[0].islower():
        text = text[0].upper() + text[1:]
    if not replaced:
        stands_alone = starts_sentence or (follows_sentence and not next_text)
        leads_on = words[-1] in _LEADS_ON or _is_second_no(words, tokens, first)
        return f"{text}." if stands_alone and not leads_on else text
    leading, trailing = _LEADING.match(replaced[0]), _TRAILING.search(replaced[-1])
    return f"{leading[0] if leading else ''}{text}{trailing[0] if trailing else ''}"


def _is_second_no(words: list[str], tokens: list[str], at: int) -> bool:
    """A full stop would make "No. No allergies" into "No. No. Allergies"."""
    before, after = plain_words(tokens[at - 1 : at]), plain_words(tokens[at : at + 1])
    return words == before == ["no"] and any(map(can_be_denied, after[:1]))


def _cased(words: list[str], lexicon: Lexicon) -> list[str]:
    cased = [re.sub(r"^i(?=$|')", "I", word) for word in words]
    for mention in lexicon.mentions(words):
        span = slice(mention.first_word, mention.first_word + mention.word_count)
        if " ".join(words[span]) == mention.term.text.lower():
            cased[span] = mention.term.text.split()
    return cased
