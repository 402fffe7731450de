"""Where two states of a text say different things, and how much each place matters."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from detector.labels.reference import find_mistakes
from detector.lexicon.severity import Assessment, assess
from detector.lexicon.terms import Lexicon
from detector.text.alignment import differences
from reviewapp.conversations.history import Passage
from reviewapp.conversations.words import StoredWord

_CONTEXT = 8
_QUOTED = 3
_FIGURE = re.compile(r"\d*\.?\d+", re.ASCII)


class _Token(NamedTuple):
    """A word or, without one, the start of a passage."""

    passage: Passage
    position: int
    word: StoredWord | None

    @property
    def key(self) -> str:
        return str(self.word.id) if self.word else f"passage {self.passage.id}"


@dataclass(frozen=True, slots=True)
class Change:
    passage: Passage  # of the later text
    place: range  # of the new words in it, and empty where words were only taken out
    old: list[StoredWord]
    new: list[StoredWord]
    assessment: Assessment
    between: tuple[int, int]  # the ids of the engine's nearest words on each side

    def as_record(self) -> dict[str, Any]:
        """How a miss or an amendment keeps it."""
        spans = ((word.start_ms, word.end_ms) for word in self.old + self.new)
        times = [ms for span in spans for ms in span if ms is not None]
        return {
            "segment_id": self.passage.id,
            "start_ms": min(times, default=None),
            "end_ms": max(times, default=None),
            "before": " ".join(_texts(self.passage.words[: self.place.start][-_QUOTED:])),
            "written": " ".join(_texts(self.old)),
            "said": " ".join(_texts(self.new)),
            "after": " ".join(_texts(self.passage.words[self.place.stop :][:_QUOTED])),
            "severity": self.assessment.severity.value,
            "group": self.assessment.group or "",
        }


def find_changes(
    before: Sequence[Passage], after: Sequence[Passage], lexicon: Lexicon
) -> Iterator[Change]:
    """Matters of style, such as case, fillers and digits for words, are no changes."""
    olds, news = _tokens(before), _tokens(after)
    for run in differences([token.key for token in olds], [token.key for token in news]):
        first, stop = run.other_first, run.other_stop
        old, new = _words(olds[run.first : run.stop]), _words(news[first:stop])
        written, said = _texts(old), _texts(new)
        left = _texts(_words(news[max(first - _CONTEXT, 0) : first]))
        right = _texts(_words(news[stop : stop + _CONTEXT]))
        if written == said:
            continue
        assessment = assess(written, said, before=left, after=right, lexicon=lexicon)
        is_other_dose = assessment.what == "dose" and _has_other_figures(written, said)
        if not (
            is_other_dose
            or find_mistakes([*left, *written, *right], [*left, *said, *right], lexicon)
        ):
            continue
        home = next((token for token in news[first:stop] if token.word), news[max(first - 1, 0)])
        start = home.position if new else home.position + 1
        yield Change(
            home.passage,
            range(start, min(start + len(new), len(home.passage.words))),
            old,
            new,
            assessment,
            between=(
                _engine_id(olds, range(run.first - 1, -1, -1), 0),
                _engine_id(olds, range(run.stop, len(olds)), sys.maxsize),
            ),
        )


def _has_other_figures(written: list[str], said: list[str]) -> bool:
    """No ear can tell "250 mg" from "two 50 mg", but a reader can."""
    ours, theirs = (
        [float(figure) for figure in _FIGURE.findall(" ".join(words).replace(",", ""))]
        for words in (written, said)
    )
    return bool(ours and theirs) and ours != theirs


def _tokens(passages: Sequence[Passage]) -> list[_Token]:
    return [
        _Token(passage, position, word)
        for passage in passages
        for position, word in enumerate([None, *passage.words], -1)
    ]


def _words(tokens: list[_Token]) -> list[StoredWord]:
    return [token.word for token in tokens if token.word]


def _texts(words: list[StoredWord]) -> list[str]:
    return [word.text for word in words]


def _engine_id(tokens: list[_Token], outwards: range, at_the_end: int) -> int:
    words = (tokens[at].word for at in outwards)
    return next((word.id for word in words if word and not word.is_typed), at_the_end)
