"""A scribe who corrects and slips, with each edit rechecked. Import it once Django is set up."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from replaying import settle_flags

from detector.checking.checker import Checker
from detector.lexicon.terms import shipped_lexicon
from detector.metrics.flags import touches
from detector.text.comparison import compare
from detector.training.simulation import Kind, Simulator
from detector.transcripts.values import Word
from reviewapp.checks.running import run_recheck
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.jobs.models import Queue
from reviewapp.jobs.worker import Worker
from tests.factories import api_client, make_user, patch, segments_of

Json = dict[str, Any]

# How often each strikes a word that it can: the fewer such words, the more often.
SLIPS = {
    Kind.DRUG: 1,
    Kind.NUMBER: 0.3,
    Kind.NEGATION: 0.1,
    Kind.DROPPED_NEGATION: 0.1,
    Kind.OPPOSITE: 0.15,
    Kind.MISHEARD_TERM: 0.05,
}


class Scribe:
    def __init__(self) -> None:
        self._api = api_client(make_user())
        self._worker = Worker(Queue.RECHECKS, partial(run_recheck, Checker(threads=1)))
        self._simulator = Simulator(shipped_lexicon(), seed=0)

    def work_on(self, external_id: str, reference: list[str]) -> Counter[str]:
        conversation = Conversation.objects.get(external_id=external_id)
        before = {each["id"]: each["text"] for each in segments_of(self._api, conversation)}
        settle_flags(self._api, conversation, reference)
        self._worker.run_waiting_jobs()
        segments = segments_of(self._api, conversation)
        comparison = compare([w["text"] for each in segments for w in each["words"]], reference)
        errors = [comparison.ours.token_span(d.first, d.stop) for d in comparison.differences]
        counts, start = Counter[str](), 0
        for segment in segments:
            counts["corrected segments"] += segment["text"] != before[segment["id"]]
            raised = list(_raised(segment, start))
            for span, flag in raised:
                is_real = any(touches(span, error) for error in errors)
                false_alarms = f"{flag['severity']} false alarms"
                counts["real errors flagged" if is_real else false_alarms] += 1
            whole = (start, start := start + len(segment["words"]))
            if not raised and not any(touches(whole, error) for error in errors):
                counts.update(self._slip(segment))
        return counts

    def _slip(self, segment: Json) -> Iterator[str]:
        words = [Word(word["text"]) for word in segment["words"]]
        slipped, errors = self._simulator.simulate(words, SLIPS, spacing=len(words))
        for error in errors:
            after = self._type(segment, " ".join(word.text for word in slipped))
            yield error.kind
            if any(touches(span, (error.first, error.stop)) for span, _ in _raised(after, 0)):
                yield f"{error.kind} flagged"
            self._type(after, segment["text"])

    def _type(self, segment: Json, text: str) -> Json:
        assert patch(self._api, segment, text).status_code == 200
        self._worker.run_waiting_jobs()
        return self._api.get(f"/api/v1/segments/{segment['id']}/").json()


def _raised(segment: Json, start: int) -> Iterator[tuple[tuple[int, int], Json]]:
    for flag in segment["flags"]:
        if flag["rechecked"]:
            first = start + flag["first_word"]
            yield (first, first + flag["word_count"]), flag
