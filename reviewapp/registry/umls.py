"""Importing a licensed UMLS. Only naming its finished file takes the database's write lock."""

from collections import Counter
from pathlib import Path

from django.core.files.base import ContentFile
from django.db import transaction

from detector.lexicon.table import pack_table, term_of
from detector.lexicon.umls import Advance, read_umls
from reviewapp.common.files import remove_on_commit, storing_files
from reviewapp.registry.models import UmlsImport

_NOTICE = "From the UMLS Metathesaurus, under this site's own licence. Do not pass it on."
_ONLY_ROW = 1  # of two imports at once, one replaces the other or fails


def import_umls(mrconso: Path, mrsty: Path, advance: Advance | None = None) -> UmlsImport:
    table = read_umls(mrconso, mrsty, advance)
    counts = Counter(term_of(line).group.value for line in table.lines)
    with storing_files() as store:
        key = store("umls", ContentFile(pack_table(table, _NOTICE)))
        with transaction.atomic():
            remove_umls()
            return UmlsImport.objects.create(
                pk=_ONLY_ROW,
                key=key,
                file_names=f"{_with_folder(mrconso)} and {_with_folder(mrsty)}",
                term_counts=dict(counts),
            )


@transaction.atomic
def remove_umls() -> bool:
    imports = UmlsImport.objects.select_for_update()
    remove_on_commit(imports.values_list("key", flat=True))
    return bool(imports.delete()[0])


def _with_folder(path: Path) -> str:
    """Every release has the same file names, in a folder such as 2025AA/META."""
    return "/".join(path.absolute().parts[1:][-3:])
