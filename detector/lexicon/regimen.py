"""What words say of how a medicine is taken, besides its amount: how often, and whether at all."""

import re

from detector.lexicon import meanings

_PERIOD = "hour|day|night|morning|evening|week|month|year"
_RATE = re.compile(
    rf"\b(?:every|each|per|an?) ((?:other )?(?:{_PERIOD}|kilo))(?:gram)?s?\b"
    r"|\b(hour|dai|night|week|month|year)ly\b"
)
_SHORTHAND = re.compile(r"\b(?:[btq] i d|[tq] d s|q o d|[bqo] d|q h s|p r n)\b")
_ORDER = re.compile(
    r"\b(start|restart|resum|continu|discontinu|stop|hold|held|skip|avoid|off"
    r"|increas|rais|decreas|reduc|doubl|tripl|halv)(?:p?e[ds]?|p?ing|s)?\b"
)
_OF_DOSING = meanings.DOSE_UNITS | {"dose", "doses", "dosage", "medication", "medications"}


def rates(words: list[str]) -> list[str]:
    """Both "a day" and "daily" give "day". The words are in comparable form."""
    text = " ".join(words)
    periods = ["".join(found).replace("dai", "day") for found in _RATE.findall(text)]
    return periods + _SHORTHAND.findall(text)


def orders(words: list[str]) -> set[str]:
    return set(_ORDER.findall(" ".join(words)))


def is_about_dosing(words: list[str]) -> bool:
    return not _OF_DOSING.isdisjoint(words) or bool(_SHORTHAND.search(" ".join(words)))
