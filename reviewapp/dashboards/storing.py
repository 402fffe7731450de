"""Puts a conversation's facts in the place of its earlier ones. It must be locked."""

from collections import Counter
from string import punctuation

from django.db.models import Exists, OuterRef

from reviewapp.conversations.models.conversation import Conversation
from reviewapp.dashboards.cases import Mark
from reviewapp.dashboards.facts import Counted
from reviewapp.dashboards.models import Casebook, Detail, Fact, Label, Mishearing, Term, TermCount
from reviewapp.dashboards.selection import FILTERED_FIELDS

TermIds = dict[tuple[str, str], int]  # by text and group

_LONGEST_HEARD_AS = 600  # characters, since PostgreSQL indexes at most 2,700 bytes


def store_facts(conversation: Conversation, found: list[Counted]) -> None:
    had_facts = conversation.facts.all().delete()[0]
    if found:
        labels = {detail: _label(conversation, detail) for detail in Detail.values}
        terms = _term_ids(conversation.team_id, found)
        for counted in found:
            _store(Fact.objects.create(**counted.fields, **labels), counted, terms)
    elif had_facts:
        forget_unused_names(conversation.team_id)


def forget_unused_names(team_id: int) -> None:
    """A clinician's name, or a term, must not outlive the last conversation that had it."""
    for detail in Detail.values:
        is_used = Exists(Fact.objects.filter(**{detail: OuterRef("pk")}))
        Label.objects.filter(~is_used, team_id=team_id, detail=detail).delete()
    is_said = Exists(TermCount.objects.filter(term=OuterRef("pk")))
    Term.objects.filter(~is_said, team_id=team_id).delete()


def _label(conversation: Conversation, detail: str) -> Label:
    name = " ".join(getattr(conversation, detail).split())
    return Label.objects.get_or_create(
        team_id=conversation.team_id, detail=detail, key=Label.key_of(name), defaults={"name": name}
    )[0]


def _term_ids(team_id: int, found: list[Counted]) -> TermIds:
    cases = (case for counted in found for case in counted.cases.cases)
    said = {(case.term, case.group) for case in cases if case.has(Mark.SAID)}

    def stored() -> TermIds:
        terms = Term.objects.filter(team_id=team_id, text__in={text for text, _ in said})
        return {(text, group): pk for text, group, pk in terms.values_list("text", "group", "pk")}

    # In order, or two workers that add the same terms could deadlock.
    new = sorted(said - stored().keys())
    terms = (Term(team_id=team_id, text=text, group=group) for text, group in new)
    Term.objects.bulk_create(terms, ignore_conflicts=True)
    return stored()


def _store(fact: Fact, counted: Counted, terms: TermIds) -> None:
    cases = counted.cases
    Casebook.objects.create(fact=fact, texts=cases.texts, cases=cases.cases)
    said = [(terms[case.term, case.group], case) for case in cases.cases if case.has(Mark.SAID)]
    misses = Counter(pk for pk, case in said if not case.has(Mark.WRITTEN))
    TermCount.objects.bulk_create(
        TermCount(fact=fact, term_id=pk, stratum=fact.stratum, mentions=n, term_misses=misses[pk])
        for pk, n in Counter(pk for pk, _ in said).items()
    )
    copies = {name: fact.serializable_value(name) for name in FILTERED_FIELDS}
    Mishearing.objects.bulk_create(
        Mishearing(fact=fact, term_id=pk, heard_as=_folded(cases.written(case)), **copies)
        for pk, case in said
        if case.has(Mark.FIRST_REPORT)
    )


def _folded(words: list[str]) -> str:
    return " ".join(word.strip(punctuation) for word in words).lower()[:_LONGEST_HEARD_AS]
