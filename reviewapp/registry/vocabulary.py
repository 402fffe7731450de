"""A team's own terms."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import Q, QuerySet

from detector.errors import BadInputError
from detector.lexicon.spelling import term_key
from detector.lexicon.table import Term
from detector.lexicon.terms import shipped_lexicon
from detector.lexicon.vocabulary import Kind, as_term, parse_vocabulary
from detector.transcripts.text_files import decode_text
from reviewapp.registry.models import TeamSettings, VocabularyTerm

MAX_TERMS = 20_000
MAX_TERM_CHARACTERS = 100

_MAX_LIST_BYTES = 2 * 1024**2
_MAX_KEY_CHARACTERS = 2 * MAX_TERM_CHARACTERS  # one character can stand for many letters


def find_terms(team_id: int, phrase: str = "") -> QuerySet[VocabularyTerm]:
    """Newest first, so that an admin sees what they have just added."""
    terms = VocabularyTerm.objects.filter(team_id=team_id).order_by("-pk")
    return terms.filter(Q(text__icontains=phrase) | Q(key__contains=term_key(phrase) or phrase))


def add_term(team_id: int, text: str, kind: Kind) -> VocabularyTerm:
    if not (term := as_term(text, kind)):
        raise ValidationError("A term needs a letter or a digit, and no control codes.")
    _store(team_id, [term])
    return VocabularyTerm.objects.get(team_id=team_id, key=shipped_lexicon().key_of(term.text))


def add_list(team_id: int, text: str, name: str, default: Kind | None) -> tuple[int, int]:
    """All of its terms or none. Returns how many are new, and how many were there already."""
    try:
        terms = parse_vocabulary(text, name, default)
    except BadInputError as error:
        raise ValidationError(str(error)) from error
    if not terms:
        raise ValidationError(f"{name}: there is no term in it")
    return _store(team_id, terms)


def add_file(team_id: int, file: "File[bytes]", default: Kind | None) -> tuple[int, int]:
    name = str(file.name)
    if file.size > _MAX_LIST_BYTES:
        raise ValidationError(f"{name}: the file is over the limit of {_MAX_LIST_BYTES >> 20} MB")
    try:
        text = decode_text(file.read(), name)
    except BadInputError as error:
        raise ValidationError(f"{name}: it is not text; save it as CSV") from error
    return add_list(team_id, text, name, default)


def remove_term(term: VocabularyTerm) -> None:
    with _changing(term.team_id):
        term.delete()


def _store(team_id: int, terms: Sequence[Term]) -> tuple[int, int]:
    _require_room(len(terms))
    rows = {row.key: row for row in (_row(team_id, term) for term in terms)}
    stored = VocabularyTerm.objects.filter(team_id=team_id)
    with _changing(team_id):
        before = stored.count()
        VocabularyTerm.objects.bulk_create(
            rows.values(),
            update_conflicts=True,
            unique_fields=["team", "key"],
            update_fields=["text", "group", "is_drug"],
        )
        _require_room(after := stored.count())
    return after - before, len(rows) - (after - before)


def _row(team_id: int, term: Term) -> VocabularyTerm:
    key = shipped_lexicon().key_of(term.text[: MAX_TERM_CHARACTERS + 1])
    if len(term.text) > MAX_TERM_CHARACTERS or not 0 < len(key) <= _MAX_KEY_CHARACTERS:
        cause = f"a term is words of at most {MAX_TERM_CHARACTERS} characters in all"
        raise ValidationError(f"“{term.text[:30]}…” cannot be added: {cause}.")
    return VocabularyTerm(
        team_id=team_id, text=term.text, key=key, group=term.group.value, is_drug=term.is_drug
    )


def _require_room(count: int) -> None:
    if count > MAX_TERMS:
        raise ValidationError(f"A vocabulary holds at most {MAX_TERMS:,} terms.")


@contextmanager
def _changing(team_id: int) -> Iterator[None]:
    """The stamp comes first, because its row lock makes changes take turns."""
    with transaction.atomic():
        TeamSettings.objects.update_or_create(
            team_id=team_id, defaults={"vocabulary_stamp": uuid4()}
        )
        yield
