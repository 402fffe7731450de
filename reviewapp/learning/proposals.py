"""Terms that scribes keep typing, proposed for the team's vocabulary."""

import hmac
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

from django.db import transaction
from django.db.models import Count, Min, Sum

from detector.lexicon.frequency import frequency
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.learning.exclusions import teaching
from reviewapp.learning.labels.reviews import Review
from reviewapp.learning.labels.sheet import NO_LABEL
from reviewapp.learning.models import Rules, TypedTerm
from reviewapp.registry.current import detection_for
from reviewapp.registry.versions import lock_models
from reviewapp.registry.vocabulary import MAX_TERM_CHARACTERS

_LEAST_TIMES = 3
_LEAST_CONVERSATIONS = 2  # a patient's name is typed often, but in one
_MOST_SHOWN = 50
_EVERYDAY = 3.0  # Zipf frequency
_WORD = re.compile(r"\W*([^\W\d_][\w-]+\w)(?:['\u2019]s)?\W*")


def typed_terms(conversation: Conversation, review: Review) -> list[TypedTerm]:
    lexicon = review.text.lexicon

    def rare_words() -> Iterator[str]:
        """Empty for any other word, so that only neighbours make a phrase."""
        for word in review.text.words:
            is_typed = word.is_typed and review.editors.get(word.id) != NO_LABEL
            found = is_typed and _WORD.fullmatch(word.text)
            is_rare = found and not lexicon.get(found[1]) and frequency(found[1]) < _EVERYDAY
            yield found[1] if found and is_rare else ""
            if not word.text[-1].isalnum():
                yield ""

    phrases = (" ".join(run) for is_rare, run in groupby(rare_words(), bool) if is_rare)
    counts = Counter(p for p in phrases if len(p) <= MAX_TERM_CHARACTERS and not lexicon.get(p))
    return [
        TypedTerm(conversation=conversation, key=lexicon.key_of(text), text=text, times=times)
        for text, times in counts.items()
    ]


def proposals(team_id: int) -> list[dict[str, Any]]:
    """The most typed first, each in its commonest spelling."""
    lexicon, rules = detection_for(team_id).lexicon, Rules.of(team_id)
    dismissed = set(rules.dismissed_terms)
    typed = TypedTerm.objects.filter(conversation__in=teaching(team_id))
    frequent = (
        typed.values("key")
        .annotate(
            total=Sum("times"), among=Count("conversation", distinct=True), example=Min("text")
        )
        .filter(total__gte=_LEAST_TIMES, among__gte=_LEAST_CONVERSATIONS)
        .order_by("-total", "key")
    )
    new = (t for t in frequent if _hashed(rules, t["key"]) not in dismissed)
    shown = list(islice((t for t in new if not lexicon.get(t["example"])), _MOST_SHOWN))
    spellings = typed.filter(key__in=[term["key"] for term in shown]).values_list("key", "text")
    commonest = dict(row[:2] for row in spellings.annotate(n=Sum("times")).order_by("n", "text"))
    return [
        {
            "text": commonest.get(term["key"], term["example"]),
            "times": term["total"],
            "conversations": term["among"],
        }
        for term in shown
    ]


@transaction.atomic
def dismiss(team_id: int, text: str) -> None:
    lock_models(team_id)
    rules, key = Rules.of(team_id), detection_for(team_id).lexicon.key_of(text)
    rules.dismissed_terms = sorted({*rules.dismissed_terms, _hashed(rules, key)})
    rules.save()


def _hashed(rules: Rules, key: str) -> str:
    return hmac.new(bytes.fromhex(rules.dismissal_salt), key.encode(), "sha256").hexdigest()[:32]
