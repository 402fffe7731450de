"""Merges the sources into one table. The first source to name a term decides what it is."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from detector.lexicon.frequency import frequency
from detector.lexicon.groups import Group
from detector.lexicon.guards import spoken_term
from detector.lexicon.spelling import is_acronym, term_key
from detector.lexicon.table import Commonness, Table, Term
from detector.lexicon.terms import Lexicon
from lexicon_build import mesh, ndc
from lexicon_build.own_lists import own_entries

WIDELY_SOLD = 10  # products
# Zipf frequencies from which a name is more often meant as something else. The brands and
# chemicals that are better known than this, and matter, are in our own lists.
BRAND_IS_A_WORD = 2.6
CHEMICAL_IS_A_WORD = 2.2


def assemble(sources: Path) -> dict[str, Term]:
    table = dict(reversed(list(own_entries())))  # reversed, so that the first of two stays
    own = Lexicon(Table.of(table))
    products = ndc.approved_drugs(sources / "fda_ndc_product_2019.txt.xz")
    for terms in (
        _descriptors(sources / "mesh_descriptors.tsv.xz", set(map(term_key, products)), own),
        _products(products, own),
        _newer_drugs(sources / "mesh_supplement.tsv.xz", own),
    ):
        for term in terms:
            table.setdefault(own.key_of(term.text), term)
    return table


def _descriptors(path: Path, sold: set[str], own: Lexicon) -> Iterator[Term]:
    drugs = [term.text.lower() for term in own if term.is_drug]
    for name, group, is_clinical in mesh.descriptor_names(path):
        is_chemical = group == Group.DRUGS
        if is_chemical and term_key(name) in sold:
            continue  # the FDA's directory will add it as a drug
        if is_chemical and _is_misspelt(name, drugs):
            continue
        is_drug = is_chemical and bool(mesh.GENERIC_NAME.fullmatch(name.lower()))
        if is_clinical or is_drug:
            if term := spoken_term(name, group, is_drug, own):
                yield term
        elif _may_be_a_medicine(name) and (term := spoken_term(name, group, False, own)):
            yield replace(term, commonness=Commonness.OBSCURE)


def _is_misspelt(name: str, drugs: list[str]) -> bool:
    """MeSH lists slips such as "lysinopril", which must not pass for right in a transcript."""
    return bool(
        process.extractOne(name.lower(), drugs, scorer=Levenshtein.distance, score_cutoff=1)
    )


def _may_be_a_medicine(chemical: str) -> bool:
    """Older and non-US drugs are single words that are written about, but not much."""
    is_one_word = chemical.isalpha() and not is_acronym(chemical)
    return is_one_word and 0 < frequency(chemical) < CHEMICAL_IS_A_WORD


def _products(products: Mapping[str, int], own: Lexicon) -> Iterator[Term]:
    for name, count in sorted(products.items()):
        if name.istitle() and frequency(name) >= BRAND_IS_A_WORD:
            continue
        is_plain = ", " not in name and not own.get(name)
        if is_plain and (term := spoken_term(name, Group.DRUGS, True, own)):
            is_known = " " not in name and (count >= WIDELY_SOLD or frequency(name) > 0)
            commonness = Commonness.COMMON if is_known else Commonness.OBSCURE
            yield replace(term, text=name, commonness=commonness)


def _newer_drugs(path: Path, own: Lexicon) -> Iterator[Term]:
    for name in mesh.supplement_drugs(path):
        if term := spoken_term(name, Group.DRUGS, True, own):
            yield term
