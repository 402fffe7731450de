"""Turns the names in a published vocabulary into terms that people say, or refuses them."""

import re
from functools import cache
from pathlib import Path

from detector.lexicon.frequency import frequency
from detector.lexicon.groups import Group
from detector.lexicon.spelling import is_acronym, singulars, term_key
from detector.lexicon.table import Commonness, Term
from detector.lexicon.terms import Lexicon

STOP_LIST = Path(__file__).with_name("stop_list.txt")
_MAX_WORDS = 5

# Zipf frequencies.
_EVERYDAY_ALONE = 3.3
_EVERYDAY_IN_A_PHRASE = 4.0
_COMMON = 2.0

_SAYABLE = re.compile(r"[^\W\d_]+(?:(?:[ -]|'s? )(?:[^\W\d_]+|[A-Z]?\d{1,2}\b))*(?:'s)?")
_LABORATORY = re.compile(
    r"\b(?:protein|receptor|gene|antigen|subunit|isoform|cell line|NOS|NEC|unspecified)s?\b"
    r"|(?:meth|eth|prop|but|phen|benz|acet|hydrox|carbox)yl.*(?:yl|oxy|amino)|[a-z]{25}",
    re.IGNORECASE,
)
_TITLE_CASE = re.compile(r"\b[A-Z][a-z]+\b(?!')")
_ADJECTIVE = re.compile(r"(?:al|ic|ry|ar|ous|ive|ion|ne|oid)$")
_EPONYM = re.compile(r"\b[A-Z][a-z]+(?:-[A-Z][a-z]+)*(?= (?:Disease|Syndrome)$)")


def spoken_term(name: str, group: Group, is_drug: bool, known: Lexicon) -> Term | None:
    """The term for a name, unless it is an everyday word, a code or a laboratory chemical.

    A name that `known` holds is trusted, and keeps its written form and commonness.
    """
    text = " ".join(reversed(name.split(", "))) if name.count(", ") == 1 else name
    if term := known.get(text):
        if _is_short_acronym(text) and term.text.islower():
            return None  # "HIP" must not take the place of "hip"
        is_drug = group == Group.DRUGS and term.is_drug
        return Term(term.text, group, is_drug, term.commonness)
    words = text.replace("-", " ").split()
    if len(text) < 3 or len(words) > _MAX_WORDS or not _SAYABLE.fullmatch(text):
        return None
    if _LABORATORY.search(text) or _is_everyday(text, words, known):
        return None
    is_common = len(words) == 1 and not is_acronym(text) and frequency(text) >= _COMMON
    commonness = Commonness.COMMON if is_common else Commonness.OBSCURE
    return Term(_in_sentence_case(text), group, is_drug, commonness)


def listed_words(path: Path) -> list[str]:
    """The entries of a list that is separated by commas and line ends, with `#` comment lines."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [entry for line in lines if line and line[0] != "#" for entry in line.split(", ")]


@cache
def _stopped() -> frozenset[str]:
    return frozenset(map(term_key, listed_words(STOP_LIST)))


def _is_short_acronym(text: str) -> bool:
    return is_acronym(text) and len(text) <= 4


def _is_everyday(text: str, words: list[str], known: Lexicon) -> bool:
    key = term_key(text)
    if not _stopped().isdisjoint([key, *singulars(key)]):
        return True
    if len(words) > 1:
        is_plain = min(map(frequency, words)) >= _EVERYDAY_IN_A_PHRASE
        return is_plain and not known.mentions(words)
    if _is_short_acronym(text):
        return False
    # A term also matches its plural, which may be the everyday word: "doe", "len".
    return max(frequency(text), frequency(f"{text}s")) >= _EVERYDAY_ALONE


def _in_sentence_case(text: str) -> str:
    """Vocabularies put Every Word In Capitals; acronyms and people's names keep theirs."""
    if text.isupper() and (" " in text or len(text) > 6):
        return text.lower()
    lowered = _TITLE_CASE.sub(lambda word: word[0].lower(), text)
    eponym = _EPONYM.match(text)
    if eponym and not _ADJECTIVE.search(eponym[0]) and frequency(eponym[0]) < _EVERYDAY_ALONE:
        return eponym[0] + lowered[eponym.end() :]
    return lowered
