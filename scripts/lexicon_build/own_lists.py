"""Our own lists: terms are separated by commas or line ends, and `#` starts a comment line.

`cough+` is a verb, and adds "coughed" and "coughing". `AIDS!` matches in capitals only.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from detector.lexicon.frequency import frequency
from detector.lexicon.groups import Group
from detector.lexicon.guards import listed_words
from detector.lexicon.spelling import term_key
from detector.lexicon.table import Commonness, Term

LISTS = Path(__file__).with_name("lists")
RARER_PLURAL = 0.5  # on the Zipf scale, so about a third as common
GROUPS = {
    "disorders": Group.DISORDERS,
    "anatomy": Group.ANATOMY,
    "physiology": Group.PHYSIOLOGY,
    "procedures": Group.PROCEDURES,
    "drug_words": Group.DRUGS,
    "drug_names": Group.DRUGS,
}


def own_entries() -> Iterator[tuple[str, Term]]:
    for name, group in GROUPS.items():
        for entry in listed_words(LISTS / f"{name}.txt"):
            for text in _forms(entry):
                key = text if entry.endswith("!") else term_key(text)
                yield key, Term(text, group, name == "drug_names", Commonness.EVERYDAY)


def _forms(entry: str) -> list[str]:
    text = entry.rstrip("+!")
    stem = text.removesuffix("e")
    verb_forms = [f"{stem}ed", f"{stem}ing"] if entry.endswith("+") else []
    return [text, *verb_forms, *_usual_plural(text)]


def _usual_plural(text: str) -> list[str]:
    """Matching needs no plurals, but a suggestion must be able to say "antibiotics"."""
    if not text.islower() or text.endswith("s"):
        return []
    plural = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"([cs]h|x)$", r"\1e", text)) + "s"
    one, many = (frequency(form.split()[-1]) for form in (text, plural))
    return [plural] if many > 0 and many >= one - RARER_PLURAL else []
