"""What one wording of a place in a transcript says, in the respects that decide severity."""

import re
from collections.abc import Sequence
from functools import cached_property

from detector.lexicon import meanings, regimen
from detector.lexicon.groups import Group
from detector.lexicon.meanings import A_NUMBER
from detector.lexicon.table import Term
from detector.lexicon.terms import Lexicon
from detector.text.comparable import plain_words
from detector.text.denials import can_be_denied
from detector.text.murmurs import with_murmurs_spelt_out

CONTEXT_WORDS = 3
_NEEDS_COMPANY = frozenset(["one", "point", "once"])  # "the blue one"
_SIDES_OR_BOTH = meanings.SIDES | {"both", "l", "r"}
_SIDED = frozenset(["side", "sides", "sided", "hand", "upper", "lower", "one"])
_DENIAL_OPENERS = frozenset(["i", "it", "there", "not", "never", "nothing", "none"])
_UNITS = meanings.DOSE_UNITS | meanings.TIME_UNITS | meanings.OTHER_UNITS
_QUANTITIES = meanings.NUMBERS | _UNITS
# The longer stems keep out "unless", "inside" and "around".
_NEGATED = re.compile(r"(?:un|non)(\w{5,}|well|safe)|(?:i[lmnr]|dis|ab?)(\w{6,})")
_IDIOMS = re.compile(
    rf"\b(?:used to|every other|(?:bi|uni)lateral|(?:over|under|at least|at most)(?= {A_NUMBER}\b))"
)
_IN_NUMBERS = re.compile(rf"\b(?:minus(?= {A_NUMBER}\b)|and a (?:half|quarter))\b")
_IN_RANGE = re.compile(rf"\bone (?:to |or |and )?(?:a )?{A_NUMBER}\b")
_ANOTHER_YES = re.compile(r"(well|actually) (yes|yeah)|(i|he|she|it) (do|does|did)")


class Wording:
    def __init__(
        self, before: Sequence[str], tokens: Sequence[str], after: Sequence[str], lexicon: Lexicon
    ) -> None:
        self._all = [*before, *tokens, *after]
        self._lexicon = lexicon
        self.words = plain_words(with_murmurs_spelt_out(tokens))
        self.before, self.after = plain_words(list(before)), plain_words(list(after))
        self._with_neighbours = ["".join(self.before[-1:]), *self.words, "".join(self.after[:1])]
        self._phrase = " ".join(plain_words(self._all))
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
        return self._with_neighbours[at], self._with_neighbours[at + 2]

    def numbers(self) -> list[str]:
        has_company = {"once": self.is_about_medicine(), "one": _IN_RANGE.search(self._phrase)}
        return [
            word
            for at, word in enumerate(self.words)
            if word in meanings.NUMBERS
            and (
                word not in _NEEDS_COMPANY
                or has_company.get(word)
                or not _QUANTITIES.isdisjoint(self.beside(at))
            )
        ] + _IN_NUMBERS.findall(self._phrase)

    def units(self) -> list[str]:
        return [
            word.removesuffix("s")
            for at, word in enumerate(self.words)
            if (word in _UNITS and self.beside(at)[0] in meanings.NUMBERS)
            or {word, self.beside(at)[0]} <= meanings.DOSE_UNITS  # as in "mg/kg"
        ]

    def sides(self) -> list[str]:
        def is_side(at: int) -> bool:
            before, after = self.beside(at)
            return (
                after in _SIDED
                or self._is_anatomy(after)
                or (self.words[at] == "left" and any(map(self._is_anatomy, self.after[:2])))
                or before in ("the", "my", "your", "his", "her")
            )

        return [w for at, w in enumerate(self.words) if w in _SIDES_OR_BOTH and is_side(at)]

    def _is_anatomy(self, word: str) -> bool:
        term = self._lexicon.get(word) if word else None
        return term is not None and term.group == Group.ANATOMY

    def negations(self) -> int:
        return sum(
            word in meanings.NEGATIONS and not (word == "no" and self._is_echo(at))
            for at, word in enumerate(self.words)
        )

    def _is_echo(self, at: int) -> bool:
        """Unlike that of "no fever, no cough", the "no" of "no, no" or "no, I haven't"."""
        if can_be_denied(self.beside(at)[1]):
            return False
        after = self.after[:CONTEXT_WORDS] if at == len(self.words) - 1 else []
        opens_denial = bool(after) and after[0] in _DENIAL_OPENERS
        return "no" in self.beside(at) or (opens_denial and bool(meanings.NEGATIONS & {*after}))

    def negates(self, other: "Wording") -> bool:
        """As "irregular" does "regular"."""
        others = set(other.words)
        found = map(_NEGATED.fullmatch, set(self.words) - others)
        return any((match[1] or match[2]) in others for match in found if match)

    def rates(self) -> list[str]:
        return regimen.rates(self._phrase)

    def directions(self) -> list[str]:
        return regimen.directions(self._phrase)

    def has_number(self) -> bool:
        return not meanings.NUMBERS.isdisjoint(self._phrase.split())

    def sense(self) -> set[str]:
        return {*self.among(meanings.PLAIN_MEANINGS), *_IDIOMS.findall(self._phrase)}

    def content(self) -> set[str]:
        words = (word for word in self.words if word not in meanings.PADDING)
        return {word.removesuffix("s") for word in words if can_be_denied(word) or word == "or"}

    def has_drug_or_dose(self) -> bool:
        has_drug = any(term.is_drug for term in self.terms.values())
        return has_drug or regimen.has_dose(self._phrase)

    def is_about_medicine(self) -> bool:
        return self.has_drug_or_dose() or not meanings.MEDICINES.isdisjoint(self._phrase.split())

    def says_yes(self) -> bool:
        return bool(self.among(meanings.AFFIRMATIONS))

    def answers_yes(self) -> bool:
        """The "yeah" of "yeah, I do" is harmless; a "yes" before a "no" is not."""
        is_yes = bool(self.words) and self.words[0] in meanings.AFFIRMATIONS
        is_contradicted = not meanings.NEGATIONS.isdisjoint(self.after)
        if is_yes and self.words[0] == "yes" and is_contradicted:
            return True
        is_yes = is_yes or bool(_ANOTHER_YES.fullmatch(" ".join(self.words)))
        return is_yes and self.is_answer and not self.goes_on
