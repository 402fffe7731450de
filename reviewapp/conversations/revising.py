"""A revision in the making: it changes the segments, and notes how."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.db.models import F

from detector.transcripts.words import split_words
from reviewapp.accounts.models import User
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.text import Origin, Revision, Segment
from reviewapp.conversations.operations import (
    Cut,
    Operation,
    Recut,
    Retype,
    apply_splices,
    share_out,
)
from reviewapp.conversations.splices import edited_words, splices_between
from reviewapp.conversations.words import StoredWord

_WORDING = ("speaker", "start_ms", "end_ms", "stored_words", "removed_words", "terms")


class PendingRevision:
    """The conversation must be locked from here until this is saved."""

    def __init__(self, conversation: Conversation) -> None:
        self.conversation = conversation
        self.touched: dict[int, Segment] = {}
        self._operations: list[Operation] = []
        if not conversation.revisions.exists():
            conversation.original.cuts = [row.cut for row in conversation.segments.current()]
            conversation.original.save(update_fields=["cuts"])

    def retype(self, segment: Segment, text: str, suspects: Iterable[range] = ()) -> None:
        words = edited_words(
            segment.words,
            split_words(text),
            next_id=self.conversation.next_word_id,
            span_ms=segment.span_ms,
            suspects=suspects,
            removed=segment.removed,
        )
        self.conversation.next_word_id = max(
            [self.conversation.next_word_id, *(word.id + 1 for word in words)]
        )
        self.set_words(segment, words)

    def set_words(self, segment: Segment, words: Sequence[StoredWord]) -> None:
        if not (splices := splices_between(segment.words, words)):
            return
        kept = {word.id for word in words}
        engines = [word for word in segment.words + segment.removed if not word.is_typed]
        segment.removed_words = sorted(word for word in engines if word.id not in kept)
        segment.needs_recheck |= not all(splice.is_style for splice in splices)
        segment.stored_words = apply_splices(segment.words, splices)
        self._note(Retype(segment.pk, tuple(splices)), [segment])

    def set_speaker(self, segment: Segment, speaker: str) -> None:
        if speaker != segment.speaker:
            old, segment.speaker = segment.cut, speaker
            self._note(Recut((old,), (segment.cut,)), [segment])

    def split(self, segment: Segment, at: int, speaker: str) -> None:
        rest = Segment.objects.create(
            conversation=self.conversation, position=segment.position, replaced_by=segment
        )
        cuts = [segment.cut._replace(word_count=at), Cut(rest.pk, speaker, len(segment.words) - at)]
        self.recut([segment], [segment, rest], cuts)

    def merge(self, segments: Sequence[Segment]) -> None:
        cut = segments[0].cut._replace(word_count=sum(len(row.stored_words) for row in segments))
        self.recut(segments, segments[:1], [cut])

    def recut(self, old: Sequence[Segment], new: Sequence[Segment], cuts: Sequence[Cut]) -> None:
        """Share the words of the neighbouring rows `old` among the rows `new`."""
        operation = Recut(tuple(row.cut for row in old), tuple(cuts))
        removed = [word for row in old for word in row.removed]
        pieces = list(share_out([word for row in old for word in row.words], cuts))
        spans = _spans(pieces, old)
        self._make_room(old, new)
        for row, cut, words, span in zip(new, cuts, pieces, spans, strict=True):
            row.speaker, row.stored_words, row.removed_words = cut.speaker, words, []
            row.start_ms, row.end_ms = span
            row.needs_recheck = True
        for word in removed:
            earlier = (row for row in reversed(new) if _has_word_before(row, word))
            next(earlier, new[0]).removed_words.append(word)
        self.conversation.recut_stamp = self.conversation.stamp + 1
        self._note(operation, [*old, *new])

    def save(
        self, author: User, origin: str, client_id: UUID | None, versions_seen: dict[str, int]
    ) -> None:
        Revision.objects.create(
            conversation=self.conversation,
            operations=[operation.as_json() for operation in self._operations],
            author=author,
            by_lead=author.is_lead,
            origin=self._origin(origin),
            client_id=client_id,
            versions_seen=versions_seen,
            stamp_seen=self.conversation.stamp,
        )
        for segment in self.touched.values():
            segment.version += 1
            segment.save(update_fields=[*_WORDING, "replaced_by", "version", "needs_recheck"])
        self.conversation.save(update_fields=["next_word_id", "recut_stamp"])

    def _note(self, operation: Operation, segments: Iterable[Segment]) -> None:
        self._operations.append(operation)
        self.touched |= {segment.pk: segment for segment in segments}

    def _origin(self, claimed: str) -> str:
        is_style = all(
            isinstance(operation, Retype) and all(splice.is_style for splice in operation.splices)
            for operation in self._operations
        )
        return Origin.STYLE if is_style and claimed != Origin.RESTORE else claimed

    def _make_room(self, old: Sequence[Segment], new: Sequence[Segment]) -> None:
        rows = self.conversation.segments
        first = rows.values_list("position", flat=True).get(pk=old[0].pk)
        rows.filter(position__gt=first).update(position=F("position") + len(new) - 1)
        for row in old:
            row.replaced_by = new[0]
        for position, row in enumerate(new, first):
            row.replaced_by = None
            rows.filter(pk=row.pk).update(position=position)


def _has_word_before(segment: Segment, removed: StoredWord) -> bool:
    """The engine's words are numbered in order, so their ids say where they belong."""
    return any(not word.is_typed and word.id < removed.id for word in segment.words)


def _spans(
    pieces: list[list[StoredWord]], old: Sequence[Segment]
) -> list[tuple[int | None, int | None]]:
    """The ends of the whole stay. A piece with no words has the pause in which it stands."""
    spans = [row.span_ms for row in old if row.span_ms]
    words = [word for piece in pieces for word in piece]
    times = [ms for word in words for ms in (word.start_ms, word.end_ms) if ms is not None]
    if not spans or len(times) < 2 * len(words):
        return [(None, None)] * len(pieces)
    start_ms, end_ms = min(start for start, _ in spans), max(end for _, end in spans)
    edges, at = [start_ms, *times, end_ms], 0
    found: list[tuple[int | None, int | None]] = []
    for index, piece in enumerate(pieces):
        stop = at + 2 * len(piece)
        inside = edges[at + 1 : stop + 1] or edges[at : at + 2]
        inside += [start_ms] * (index == 0) + [end_ms] * (index == len(pieces) - 1)
        found.append((min(inside), max(inside)))
        at = stop
    return found
