"""Tokens whose reading depends on their case, their shape or their neighbours."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import lru_cache

from detector.text.numbers import CARDINALS, MONTHS

_SAME = r"\g<0>"
_NUMBER_WORD = rf"(?:\w+-)?(?:{'|'.join(sorted(CARDINALS))})\b"
_MONTH = rf"(?:{'|'.join(sorted(month[:3] for month in MONTHS))})"
_RANK = r"(?:type|stage|grade|class|phase|factor|level|nerve|schedule)$"
_ROMAN = {"I": 1, "IV": 4, "V": 5, "VI": 6, "VII": 7, "VIII": 8, "IX": 9, "X": 10, "XII": 12}
_DAY = r"^\d\d?(?=\W*$)"
_DOTTED_TIME = r"^(\d\d?)\.([0-5]\d)"
_HALF_DAY = r"[ap]\.?m\b"
_FEET = r"(?<=\d)['\u2019\u2032]"
_INCHES = r"(?:[\"\u201d\u2033]|'')"
_NOTE_WORDS = 4
_NOISE = (
    "inaudible|unintelligible|crosstalk|silence|pause|noise|music|laugh(s|ing|ter)|cough(s|ing)"
    "|sighs|clears throat"
)
_NOTE = re.compile(rf"\[[^\[\]]*\b({_NOISE})\b[^\[\]]*\]\W*", re.IGNORECASE)
_BROKEN_OFF = re.compile(r"([a-z]+)-")


@dataclass(frozen=True, slots=True)
class _Rule:
    """Where the neighbours start as given, `part` of a token is said as one of `spellings`."""

    part: str
    spellings: tuple[str, ...]
    before: str = ""
    after: str = ""


# The first rule that fits is used, and its first spelling is the likeliest.
_RULES = (
    _Rule(r"(?-i:\bER\b)|\be\.r\b", ("e r", "emergency room"), before=r"(?-i:(?![A-Z]{3}))"),
    _Rule(r"\ber\b", (_SAME, "e r")),
    _Rule(
        r"^mm\b(?!-h)", ("millimeters", "millimeter"), before=f"{_NUMBER_WORD}$", after="(?!h+m)"
    ),
    _Rule(r"^(um|mm|uh)-hum+\b", ("mm-hmm",)),
    _Rule(r"^oh?\b", (_SAME, "zero"), after=_NUMBER_WORD),
    _Rule(r"^oh?\b", (_SAME, "zero"), before=f"{_NUMBER_WORD}$"),
    _Rule(r"^o(?=2\b)", ("o ", "zero ")),
    *(_Rule(rf"^{roman}\b", (_SAME, str(n)), before=_RANK) for roman, n in _ROMAN.items()),
    _Rule(_DAY, (_SAME, rf"{_SAME}th"), before=_MONTH),
    _Rule(_DAY, (_SAME, rf"{_SAME}th"), after=rf"{_MONTH}|of$"),
    # Anywhere else, reading 1.25 as "one twenty five" would hide a hundredfold dose.
    _Rule(rf"{_DOTTED_TIME}(?={_HALF_DAY})", (r"\1:\2",)),
    _Rule(rf"{_DOTTED_TIME}$", (r"\1:\2", _SAME), after=_HALF_DAY),
    _Rule(
        rf"{_DOTTED_TIME}(?=\W*$)",
        (_SAME, r"\1:\2"),
        before="(?:at|around|about|until|till|since)$",
        after=r"(?!m[cgilm]|k[gi]|g\b|gram|unit|per)",
    ),
    _Rule(r"(?<=\d) ?[-\u2013]$", (" to", "", " or"), after=r"\d"),
    _Rule(r"^[-\u2212](?=\.?\d)", ("minus ", "negative "), before=r"(?!.*\d$)"),
    _Rule(
        rf"{_FEET}(\d\d?){_INCHES}?",
        (r" foot \1", r" feet \1", r" foot \1 inches", r" feet \1 inches", r" \1"),
    ),
    _Rule(rf"{_FEET}(?=\W*$)", ("", " feet", " foot")),
    _Rule(rf"(?<=\d){_INCHES}", ("", " inches", " inch")),
    _Rule(r"\bq\.?(?=\d)", ("q ", "every ")),
    _Rule(r"^q\.?$", ("q", "every"), after=r"\d"),
    _Rule(r"^2x\b", (_SAME, "twice")),
    _Rule(r"^x2\b", ("times 2", "twice", "for 2", _SAME)),
    _Rule(r"^x(?=\d)", ("times ", "for ", "x ")),
    _Rule(r"^x$", ("times", "for", "by", "x"), after=r"\d"),
    _Rule(r"(?<![a-z])y[./]?o\b", ("year old", "years old", "y o"), before=r".*\d$"),
    _Rule(r"(?<=\d)y[./]?o\b", (" year old", " years old", " y o")),
    _Rule(r"(?<=^let)['\u2019]s\b", (_SAME, " us")),
    _Rule(r"(?<=[a-z]{3})(?<!that)(?<!here)(?<!what)['\u2019]s\b", (_SAME, " is", " has")),
)


def noted_tokens(tokens: Sequence[str]) -> set[int]:
    """Those of notes such as "[inaudible 00:03:12]". A note of one token needs no context."""
    return {
        at
        for first, token in enumerate(tokens)
        if token.startswith("[") and "]" not in token
        for stop in range(first + 2, min(first + _NOTE_WORDS, len(tokens)) + 1)
        if _NOTE.fullmatch(" ".join(tokens[first:stop]))
        for at in range(first, stop)
    }


def spellings_in_context(tokens: Sequence[str], at: int, notes: Container[int]) -> list[str]:
    """Ways to write token `at` that need no context to be read. The likeliest is first."""
    token = tokens[at]
    if _is_false_start(token, tokens[at + 1 : at + 3]) or at in notes:
        return ["", token]
    for rule in _rules_for(token):
        before, after = tokens[at - 1] if at else "", "".join(tokens[at + 1 : at + 2])
        if re.match(rule.before, before, re.I) and re.match(rule.after, after, re.I):
            return [re.sub(rule.part, spelt, token, flags=re.I) for spelt in rule.spellings]
    return [token]


@lru_cache(maxsize=65_536)
def _rules_for(token: str) -> tuple[_Rule, ...]:
    return tuple(rule for rule in _RULES if re.search(rule.part, token, re.I))


def _is_false_start(token: str, following: Sequence[str]) -> bool:
    """The "th-" of "th- the pain"."""
    start = _BROKEN_OFF.fullmatch(token.lower())
    return start is not None and any(word.lower().startswith(start[1]) for word in following)
