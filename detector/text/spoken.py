"""How a written word may have been said: "2.5mg" as "two point five milligrams"."""

import re
import unicodedata
from functools import lru_cache
from itertools import islice, product

from detector.text.abbreviations import ABBREVIATIONS, CURRENCIES, UNITS
from detector.text.context import noted_tokens, spellings_in_context
from detector.text.numbers import NUMBER, number_readings

Reading = tuple[str, ...]

_MAX_READINGS = 200
_DOTTED_LETTERS = re.compile(r"\b[a-z](?:\.[a-z])+\b")
_NOT_SPEECH = re.compile(r"^(\[.*\]|<.*>|\((inaudible|laughs?|laughter|coughs?|pause)\))\W*$")
_CHUNK = re.compile(
    rf"{NUMBER.pattern}|[a-z]+(?:'[a-z]+)*|[%&+=@#\u00b0\u00b1\u2264\u2265]|\u03bc[gm]"
    r"|[<>](?=\s?\.?\d)|(?<= )[<>]$"
    r"|(?<=\d)[-:](?=\d)|(?<=[a-z\d])/(?=[a-z\d])|[^\x00-\u036f\u2000-\u2bff]+",
    re.ASCII,
)
# Else "1 1/2" could be read as "one half".
_MIXED_FRACTIONS = {"1/2": ["and a half", "and one half"], "1/4": ["and a quarter"]}
_LINKS = {
    "-": ["to", "", "or", "dash"],
    ":": ["to", "", "in"],
    "/": ["", "per", "a", "an", "or", "slash", "over"],
}


@lru_cache(maxsize=65_536)
def readings(token: str, after_number: bool = False) -> tuple[Reading, ...]:
    """Each way to say the token, as lower-case words. The likeliest is first, and may be empty."""
    text = _plain(token)
    if note := _NOT_SPEECH.match(text):  # "[cough]", or a word that its typist was unsure of
        return ((), tuple(re.findall(r"[a-z]+", note[1])))
    text = _DOTTED_LETTERS.sub(lambda letters: letters[0].replace(".", ""), text)
    choices: list[list[str]] = []
    for chunk in _CHUNK.finditer(text):
        choices.append(_chunk_readings(chunk, after_number))
        after_number = chunk.lastgroup is not None or chunk[0] in "/\u00b0"
    choices += [said for sign, said in CURRENCIES.items() if sign in text]
    combined = (tuple(" ".join(parts).split()) for parts in product(*choices))
    return tuple(dict.fromkeys(islice(combined, _MAX_READINGS)))


def token_readings(tokens: list[str]) -> list[tuple[Reading, ...]]:
    notes = noted_tokens(tokens)
    return [
        tuple(
            said
            for spelling in spellings_in_context(tokens, at, notes)
            for said in readings(spelling, before[-1:].isdigit())
        )
        for at, before in enumerate(["", *tokens][:-1])
    ]


def _plain(token: str) -> str:
    text = re.sub(r"(?<=\d)(?=[\u00bc-\u00be])", " ", token)
    text = unicodedata.normalize("NFKD", text).lower()
    text = text.replace("\u2019", "'").replace("\u2044", "/").replace("\u2013", "-")
    return "".join(character for character in text if not unicodedata.combining(character))


def _chunk_readings(chunk: re.Match[str], after_number: bool) -> list[str]:
    if after_number and chunk[0] in _MIXED_FRACTIONS:
        return _MIXED_FRACTIONS[chunk[0]]
    if chunk.lastgroup:
        return number_readings(chunk)
    text = chunk[0]
    units = UNITS if after_number else {}
    return units.get(text) or ABBREVIATIONS.get(text) or _LINKS.get(text) or [text]
