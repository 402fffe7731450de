"""How much it matters that a transcript has some words where others were said."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from detector.lexicon import meanings
from detector.lexicon.groups import Group, Severity
from detector.lexicon.table import Term
from detector.lexicon.terms import Lexicon
from detector.lexicon.wording import CONTEXT_WORDS, Wording
from detector.text.comparable import plain_words

PASSAGE_WORDS = 6
_DENIAL_WORDS = 6
_AFTERTHOUGHT_WORDS = 3


@dataclass(frozen=True, slots=True)
class Assessment:
    severity: Severity
    group: Group | None
    what: str  # what changed, as a noun: "drug", "negation"; empty for a minor change
    term: Term | None = None  # the term that was said, or else the one that was written


def assess(
    written: Sequence[str],
    said: Sequence[str],
    *,
    before: Sequence[str],
    after: Sequence[str],
    lexicon: Lexicon,
) -> Assessment:
    """`before` and `after` are the transcript's words on each side, as written."""
    is_restart = not written and _is_restart(plain_words(list(said)), before)
    if is_restart or _is_spare_no(written, said, before, after, lexicon):
        return Assessment(Severity.MINOR, None, "")
    reversal = "" if written and said else _reversal([*written, *said], before)
    before, after = before[-CONTEXT_WORDS:], after[:CONTEXT_WORDS]
    ours, theirs = (Wording(before, tokens, after, lexicon) for tokens in (written, said))
    changed = [
        term
        for one, other in ((theirs, ours), (ours, theirs))
        for key, term in one.terms.items()
        if key not in other.terms
    ]
    if drug := next((term for term in changed if term.is_drug), None):
        return Assessment(Severity.CRITICAL, drug.group, "drug", drug)
    term = changed[0] if changed else None
    group = term.group if term else None
    if what := _critical_change(ours, theirs) or reversal:
        return Assessment(Severity.CRITICAL, Group.DRUGS if what == "dose" else group, what)
    if term:
        return Assessment(Severity.MAJOR, group, "medical term", term)
    is_passage = abs(len(ours.words) - len(theirs.words)) >= PASSAGE_WORDS
    # No list has every word that matters beside a drug.
    is_instruction = ours.has_drug_or_dose() and ours.content() != theirs.content()
    if is_passage or is_instruction or ours.sense() != theirs.sense():
        return Assessment(Severity.MAJOR, None, "meaning")
    return Assessment(Severity.MINOR, None, "")


def _is_restart(said: list[str], before: Sequence[str]) -> bool:
    """Saying "it's not in my" twice adds nothing. A number said twice may be another number."""
    if len(said) < 2 or not before or not before[-1][-1].isalnum():
        return False
    is_repeat = plain_words(list(before[-len(said) :]))[-len(said) :] == said
    return is_repeat and meanings.NUMBERS.isdisjoint(said)


def _reversal(extra: Sequence[str], before: Sequence[str]) -> str:
    """Words that only one side has can take back a denial: "No. Yes", "I am not, I am allergic"."""
    words = plain_words(list(extra))
    denial = plain_words(list(before[-len(words) - _DENIAL_WORDS :]))
    if "yes" in words and len(words) <= _AFTERTHOUGHT_WORDS and denial[-1:] == ["no"]:
        return "answer"
    return "negation" if len(words) > 1 and denial[-len(words) - 1 :] == [*words, "not"] else ""


def _is_spare_no(
    written: Sequence[str],
    said: Sequence[str],
    before: Sequence[str],
    after: Sequence[str],
    lexicon: Lexicon,
) -> bool:
    """The last word of "Any fever? I don't think so, no." adds nothing, written or not."""
    if (written and said) or plain_words([*written, *said]) != ["no"]:
        return False
    near = before[-_DENIAL_WORDS - 1 :]
    asked = max((at for at, token in enumerate(near) if token.endswith("?")), default=len(near))
    denial = set(plain_words(list(near[asked + 1 :])))
    is_denied = denial <= meanings.IN_DENIALS and not denial.isdisjoint(meanings.NEGATIONS)
    # Otherwise it may be the "no" of "not really, no cough".
    is_last = not after or (after[0][0].isupper() and not lexicon.term_words(after[:3])[0])
    return is_denied and not near[-1][-1].isalnum() and is_last


def _critical_change(ours: Wording, theirs: Wording) -> str:
    def differ(aspect: Callable[[Wording], object]) -> bool:
        return aspect(ours) != aspect(theirs)

    is_dose = ours.is_about_medicine() or theirs.is_about_medicine()
    says_no = "no" in (*ours.words, *theirs.words)
    if differ(Wording.says_yes) and differ(lambda wording: "no" in wording.words):
        return "answer"
    if differ(Wording.negations):
        return "answer" if ours.is_answer and says_no else "negation"
    if differ(Wording.numbers) or differ(Wording.units):
        return "dose" if is_dose else "number" if differ(Wording.numbers) else "unit"
    if ours.negates(theirs) or theirs.negates(ours):
        return "negation"
    if is_dose and differ(Wording.directions):
        return "dose"
    if ours.rates() and theirs.rates() and differ(Wording.rates) and ours.has_number():
        return "unit"
    is_swap = {*ours.among(meanings.SIDES)} ^ {*theirs.among(meanings.SIDES)} == meanings.SIDES
    if is_swap or differ(Wording.sides):
        return "side"
    if differ(lambda wording: bool(wording.among(meanings.ALLERGY))):
        return "allergy"
    return "answer" if differ(Wording.answers_yes) else ""
