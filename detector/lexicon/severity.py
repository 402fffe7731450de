"""How much it matters that a transcript has some words where others were said."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from detector.lexicon import meanings
from detector.lexicon.groups import Group, Severity
from detector.lexicon.table import Term
from detector.lexicon.terms import Lexicon
from detector.text.comparable import plain_words
from detector.text.murmurs import with_murmurs_spelt_out

PASSAGE_WORDS = 6
_CONTEXT_WORDS = 3
_DENIAL_WORDS = 6
_NEEDS_COMPANY = frozenset(["one", "point", "half", "quarter", "once"])  # "the blue one"
_SIDED = frozenset(["side", "sided", "hand", "upper", "lower", "one"])
_DENIAL_OPENERS = frozenset(["i", "it", "there", "not", "never", "nothing", "none"])
_UNITS = meanings.DOSE_UNITS | meanings.TIME_UNITS


@dataclass(frozen=True, slots=True)
class Assessment:
    severity: Severity
    group: Group | None
    what: str  # what changed, as a noun: "drug", "negation"; empty for a minor change
    term: Term | None = None  # the term that was said, or else the one that was written


class _Version:
    """One wording of a place in a transcript, with its neighbours."""

    def __init__(
        self, before: Sequence[str], tokens: Sequence[str], after: Sequence[str], lexicon: Lexicon
    ) -> None:
        self._all = [*before, *tokens, *after]
        self._lexicon = lexicon
        self.words = plain_words(with_murmurs_spelt_out(tokens))
        self.before, self.after = plain_words(list(before)), plain_words(list(after))
        said_before = [token for token in before if token.endswith("?") or plain_words([token])]
        self.is_answer = bool(said_before) and said_before[-1].endswith("?")
        self.goes_on = bool(after) and (after[0][0].islower() or after[0].split("'")[0] == "I")

    @cached_property
    def terms(self) -> dict[str, Term]:
        """With the neighbours' terms, which differ too when "back pain" becomes "bad pain"."""
        mentions = self._lexicon.mentions(self._all)
        return {found.term.text.lower().removesuffix("s"): found.term for found in mentions}

    def among(self, members: frozenset[str]) -> list[str]:
        return [word.removesuffix("s") for word in self.words if word in members]

    def beside(self, at: int) -> tuple[str, str]:
        words = ["", *self.before[-1:], *self.words, *self.after[:1], ""]
        at += 1 + len(self.before[-1:])
        return words[at - 1], words[at + 1]

    def numbers(self) -> list[str]:
        quantities = meanings.NUMBERS | _UNITS
        return [
            word
            for at, word in enumerate(self.words)
            if word in meanings.NUMBERS
            and (word not in _NEEDS_COMPANY or quantities & set(self.beside(at)))
        ]

    def units(self) -> list[str]:
        return [
            word.removesuffix("s")
            for at, word in enumerate(self.words)
            if word in _UNITS and self.beside(at)[0] in meanings.NUMBERS
        ]

    def sides(self) -> list[str]:
        def is_side(at: int) -> bool:
            before, after = self.beside(at)
            term = self._lexicon.get(after) if after else None
            is_of_body = after in _SIDED or (term is not None and term.group == Group.ANATOMY)
            return is_of_body or before in ("the", "my", "your", "his", "her")

        return [w for at, w in enumerate(self.words) if w in meanings.SIDES and is_side(at)]

    def negations(self) -> int:
        return sum(
            word in meanings.NEGATIONS and not (word == "no" and self._is_echo(at))
            for at, word in enumerate(self.words)
        )

    def _is_echo(self, at: int) -> bool:
        """Unlike that of "no fever, no cough", the "no" of "no, no" or "no, I haven't"."""
        after = self.after[:_CONTEXT_WORDS] if at == len(self.words) - 1 else []
        opens_denial = bool(after) and after[0] in _DENIAL_OPENERS
        return "no" in self.beside(at) or (opens_denial and bool(meanings.NEGATIONS & {*after}))

    def says_yes(self) -> bool:
        return bool(self.among(meanings.AFFIRMATIONS))

    def answers_yes(self) -> bool:
        """The "yeah" of "yeah, I do" is harmless; a "yes" before a "no" is not."""
        is_yes = bool(self.words) and self.words[0] in meanings.AFFIRMATIONS
        is_contradicted = not meanings.NEGATIONS.isdisjoint(self.after)
        if is_yes and self.words[0] == "yes" and is_contradicted:
            return True
        return is_yes and self.is_answer and not self.goes_on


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
    before, after = before[-_CONTEXT_WORDS:], after[:_CONTEXT_WORDS]
    ours, theirs = (_Version(before, tokens, after, lexicon) for tokens in (written, said))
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
    if is_passage or set(ours.among(meanings.PLAIN_MEANINGS)) != set(
        theirs.among(meanings.PLAIN_MEANINGS)
    ):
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
    words, denial = plain_words(list(extra)), plain_words(list(before))
    if words == ["yes"] and denial[-1:] == ["no"]:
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


def _critical_change(ours: _Version, theirs: _Version) -> str:
    def differ(aspect: Callable[[_Version], object]) -> bool:
        return aspect(ours) != aspect(theirs)

    says_no = "no" in (*ours.words, *theirs.words)
    if differ(_Version.says_yes) and differ(lambda version: "no" in version.words):
        return "answer"
    if differ(_Version.negations):
        return "answer" if ours.is_answer and says_no else "negation"
    if differ(_Version.numbers) or differ(_Version.units):
        has_drug = any(term.is_drug for term in ours.terms.values())
        is_dose = has_drug or meanings.DOSE_UNITS & {*ours.words, *theirs.words, *ours.after[:1]}
        return "dose" if is_dose else "number" if differ(_Version.numbers) else "unit"
    is_swap = {*ours.among(meanings.SIDES)} ^ {*theirs.among(meanings.SIDES)} == meanings.SIDES
    if is_swap or differ(_Version.sides):
        return "side"
    if differ(lambda version: bool(version.among(meanings.ALLERGY))):
        return "allergy"
    return "answer" if differ(_Version.answers_yes) else ""
