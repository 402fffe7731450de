"""Earlier states of a text, replayed from the original, and the way back to them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.text import Revision, Segment
from reviewapp.conversations.operations import (
    Cut,
    Operation,
    Retype,
    apply_splices,
    load_cuts,
    load_operation,
    share_out,
)
from reviewapp.conversations.revising import PendingRevision
from reviewapp.conversations.words import StoredWord, load_words, time_from_neighbours


@dataclass(frozen=True, slots=True)
class Passage:
    """A segment as it once stood."""

    id: int
    speaker: str
    words: list[StoredWord]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def cut(self) -> Cut:
        return Cut(self.id, self.speaker, len(self.words))

    @property
    def wording(self) -> tuple[Cut, list[tuple[int, str]]]:
        """All but the times, which a check may have changed since."""
        return self.cut, [(word.id, word.text) for word in self.words]


Change = tuple[list[Passage], list[Passage]]  # a stretch of the text, before and after


class Replay:
    """A conversation's text, from the original forward through its revisions."""

    def __init__(self, conversation: Conversation) -> None:
        original = conversation.original
        words = [word for part in original.segments for word in load_words(part["stored_words"])]
        is_revised = conversation.revisions.exists()
        cuts = original.cuts if is_revised else [row.cut for row in conversation.segments.current()]
        self._passages = {part.id: part for part in _passages(words, load_cuts(cuts))}
        self._order = list(self._passages)
        self.last_seen: dict[int, StoredWord] = {}  # each word that was removed, as it then was

    @property
    def passages(self) -> list[Passage]:
        return [self._passages[pk] for pk in self._order]

    def apply(self, revision: Revision) -> Change:
        before: dict[int, Passage] = {}
        after: dict[int, Passage] = {}
        for stored in revision.operations:
            old, new = self._apply(load_operation(stored))
            for passage in old:
                if not after.pop(passage.id, None):
                    before[passage.id] = passage
            after |= {passage.id: passage for passage in new}
        return list(before.values()), list(after.values())

    def _apply(self, operation: Operation) -> Change:
        if isinstance(operation, Retype):
            old = [self._passages[operation.segment]]
            new = [replace(old[0], words=apply_splices(old[0].words, operation.splices))]
            self.last_seen |= {word.id: word for splice in operation.splices for word in splice.old}
        else:
            old = [self._passages[cut.segment] for cut in operation.old]
            new = _passages((word for passage in old for word in passage.words), operation.new)
            at = self._order.index(old[0].id)
            self._order[at : at + len(old)] = [passage.id for passage in new]
        self._passages |= {passage.id: passage for passage in new}
        return old, new


def changes_between(before: Sequence[Passage], after: Sequence[Passage]) -> Iterator[Change]:
    """The stretches that differ. Each starts at a segment that both states have."""
    shared = {passage.id for passage in before} & {passage.id for passage in after}
    for old, new in zip(_stretches(before, shared), _stretches(after, shared), strict=True):
        if [passage.wording for passage in old] != [passage.wording for passage in new]:
            yield old, new


def restore(pending: PendingRevision, revision_id: int | None, segment_id: int | None) -> None:
    """Go back to just after a revision, or to the original: everywhere, or around one segment."""
    replay = Replay(pending.conversation)
    target = replay.passages
    for revision in pending.conversation.revisions.all():
        replay.apply(revision)
        if revision.pk == revision_id:
            target = replay.passages
    rows = pending.conversation.segments.in_bulk()
    for now, then in changes_between(replay.passages, target):
        if segment_id is None or segment_id in {passage.id for passage in now + then}:
            _restore_stretch(pending, [rows[p.id] for p in now], then, rows, replay.last_seen)


def _restore_stretch(
    pending: PendingRevision,
    now: list[Segment],
    then: list[Passage],
    rows: dict[int, Segment],
    last_seen: dict[int, StoredWord],
) -> None:
    first = now[0]
    if len(now) > 1:
        pending.merge(now)
    pending.set_words(first, _timed([word for p in then for word in p.words], first, last_seen))
    if [passage.id for passage in then] == [first.pk]:
        pending.set_speaker(first, then[0].speaker)
    else:
        pending.recut([first], [rows[p.id] for p in then], [passage.cut for passage in then])


def _timed(
    words: list[StoredWord], segment: Segment, last_seen: dict[int, StoredWord]
) -> list[StoredWord]:
    """Words return with the times that they last had, if those still fit."""
    present = {word.id: word for word in segment.words}
    words = [
        (present.get(word.id) or last_seen.get(word.id, word))._replace(text=word.text)
        for word in words
    ]
    times = [ms for word in words for ms in (word.start_ms, word.end_ms)]
    if not segment.span_ms or times == sorted(ms for ms in times if ms is not None):
        return words
    untimed = [w if w.id in present else w._replace(start_ms=None, end_ms=None) for w in words]
    return time_from_neighbours(untimed, *segment.span_ms)


def _passages(words: Iterable[StoredWord], cuts: Sequence[Cut]) -> list[Passage]:
    pieces = zip(cuts, share_out(words, cuts), strict=True)
    return [Passage(cut.segment, cut.speaker, piece) for cut, piece in pieces]


def _stretches(passages: Sequence[Passage], starts: set[int]) -> list[list[Passage]]:
    stretches: list[list[Passage]] = [[]]
    for passage in passages:
        if passage.id in starts:
            stretches.append([])
        stretches[-1].append(passage)
    return stretches
