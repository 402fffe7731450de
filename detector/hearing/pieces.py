"""The encoder's word pieces: from text to pieces, and from a Hearing to words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from tokenizers import Tokenizer

from detector.hearing.hub import PARAKEET
from detector.hearing.values import BLANK, Hearing, piece_frames

_WORD_START = "\u2581"
_UNKNOWN = 0


@dataclass(frozen=True, slots=True)
class HeardWord:
    text: str
    frames: tuple[int, ...]  # where each of its pieces sounds
    pieces: tuple[int, ...]


@cache
def _tokenizer() -> Tokenizer:
    return Tokenizer.from_file(str(PARAKEET.file("tokenizer.json")))


@cache
def piece_texts() -> list[str]:
    """A piece that starts a word starts with a space."""
    names = {piece: name for name, piece in _tokenizer().get_vocab().items()}
    texts = [names[piece].replace(_WORD_START, " ") for piece in range(BLANK)]
    texts[_UNKNOWN] = ""
    return texts


@lru_cache(maxsize=65_536)
def word_pieces(word: str) -> tuple[int, ...]:
    return tuple(_tokenizer().encode(word, add_special_tokens=False).ids)


def heard_words(hearing: Hearing) -> list[HeardWord]:
    frames = piece_frames(hearing.surprise)
    pieces = hearing.surprise[frames].argmin(axis=1)
    return spelt_words(frames.tolist(), pieces.tolist(), piece_texts())


def spelt_words(frames: list[int], pieces: list[int], texts: Sequence[str]) -> list[HeardWord]:
    starts = [at for at, piece in enumerate(pieces) if at == 0 or texts[piece].startswith(" ")]
    words = []
    for first, stop in zip(starts, [*starts[1:], len(pieces)], strict=False):
        if text := "".join(texts[piece] for piece in pieces[first:stop]).strip():
            words.append(HeardWord(text, tuple(frames[first:stop]), tuple(pieces[first:stop])))
    return words
