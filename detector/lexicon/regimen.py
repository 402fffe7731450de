"""What a phrase says of how a medicine is taken, besides its amount. It is in comparable form."""

import re

from detector.lexicon import meanings
from detector.lexicon.meanings import A_NUMBER

_PERIOD = "hour|day|night|morning|evening|week|month|year|kilo"
_RATE = re.compile(
    rf"\b(?:every(?: single| to| {A_NUMBER})*|each|per|an?|at) ?((?:other )?(?:{_PERIOD}))"
    r"(?:gram)?s?\b|\b(hour|dai|night|week|month|year)ly\b"
)
_SHORTHAND = re.compile(r"\b(?:[btq] i d|[tq] d s|q o d|[bqo] d|q h s)\b")
_ORDER = re.compile(
    r"\b(start|restart|resum|continu|discontinu|stop|withh[eo]ld|h[eo]ld|paus|omit|skip|avoid|off"
    r"|increas|rais|decreas|reduc|taper|doubl|tripl|halv)(?:[pt]?e[ds]?|[pt]?ing|s)?\b"
)
_NO_ORDERS = re.compile(
    r"\b(?:on and off|off and on|hold on|double check\w*)\b|(?<=start|inish) off\b"
)
_STEP = re.compile(rf"\b(to|by) {A_NUMBER}\b")  # as in "reduce it by five"
_WAYS = {
    way: re.compile(rf"\b(?:{said})\b")
    for way, said in {
        "as needed": "(?:as|when|if) (?:needed|required|necessary)|p r n",
        "by mouth": "by mouth|oral|orally|p o",
        "into a muscle": "intramuscular(?:ly)?|i ?m",
        "into a vein": "intravenous(?:ly)?|i v",
        "on the skin": "topical(?:ly)?",
        "rectally": "rectal(?:ly)?|p ?r(?! n)",
        "under the skin": "subcutaneous(?:ly)?|subcut|sub ?q|s ?c",
        "under the tongue": "sublingual(?:ly)?|under the tongue",
        "before noon": "a m",
        "after noon": "p ?m",
    }.items()
}


def rates(phrase: str) -> list[str]:
    """Both "a day" and "daily" give "day"."""
    periods = ["".join(found).replace("dai", "day") for found in _RATE.findall(phrase)]
    return periods + _SHORTHAND.findall(phrase)


def directions(phrase: str) -> list[str]:
    """How often, by which way, and whether it is to begin, end or change."""
    orders = _ORDER.findall(_NO_ORDERS.sub("", phrase))
    steps = _STEP.findall(phrase) if orders else []
    ways = [way for way, said in _WAYS.items() if said.search(phrase)]
    return [*rates(phrase), *orders, *steps, *ways]


def has_dose(phrase: str) -> bool:
    return not meanings.DOSE_UNITS.isdisjoint(phrase.split()) or bool(_SHORTHAND.search(phrase))
