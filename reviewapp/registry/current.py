"""What a team's transcripts are judged with at this moment."""

import zlib
from functools import lru_cache
from threading import Lock
from typing import NamedTuple
from uuid import UUID

from django.db.models import Subquery

from detector.checking.sensitivity import Sensitivity
from detector.errors import SetupError
from detector.lexicon.table import read_table
from detector.lexicon.terms import Lexicon, shipped_lexicon
from reviewapp.accounts.models import Team
from reviewapp.common.files import open_stored
from reviewapp.registry.models import UmlsImport, VocabularyTerm

_building = Lock()  # so that threads share one lexicon, which the Checker caches by identity


class Detection(NamedTuple):
    lexicon: Lexicon
    sensitivity: Sensitivity


def detection_for(team_id: int) -> Detection:
    """One query, and the same Lexicon object, for as long as the team's terms stay the same."""
    sensitivity, stamp, umls_key = (
        Team.objects.annotate(umls_key=Subquery(UmlsImport.objects.values("key")[:1]))
        .values_list("settings__sensitivity", "settings__vocabulary_stamp", "umls_key")
        .get(pk=team_id)
    )
    with _building:
        lexicon = _with_umls(umls_key)
        if stamp:
            lexicon = _with_vocabulary(lexicon, team_id, stamp)
    return Detection(lexicon, Sensitivity(sensitivity or Sensitivity.STANDARD))


@lru_cache(maxsize=1)
def _with_umls(key: str | None) -> Lexicon:
    _with_vocabulary.cache_clear()  # they would keep the UMLS before this one in memory
    if key is None:
        return shipped_lexicon()
    try:
        with open_stored(key) as file:
            return Lexicon(*shipped_lexicon().tables, read_table(file))
    except (OSError, EOFError, zlib.error) as error:
        current_key = UmlsImport.objects.values_list("key", flat=True).first()
        if current_key != key:  # replaced a moment ago
            return _with_umls(current_key)
        cause = "The imported UMLS cannot be read. Import it again, or run `earmark umls --remove`."
        raise SetupError(cause) from error


@lru_cache(maxsize=64)
def _with_vocabulary(lexicon: Lexicon, team_id: int, stamp: UUID) -> Lexicon:
    terms = VocabularyTerm.objects.filter(team_id=team_id).order_by("pk")
    return lexicon.extended(term.as_value() for term in terms)
