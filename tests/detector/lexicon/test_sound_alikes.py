from itertools import islice, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detector.lexicon.groups import Group
from detector.lexicon.sound_alikes import SoundAlikes
from detector.lexicon.sounds import pronounce, similarities
from detector.lexicon.table import Commonness, Table, Term
from detector.lexicon.terms import Lexicon, shipped_lexicon


@pytest.fixture(scope="module")
def alikes():
    return SoundAlikes(shipped_lexicon())


@pytest.mark.parametrize(
    ("heard", "term"),
    [
        ("civil court.", "Symbicort"),
        ("ventilin", "Ventolin"),
        ("mentalin", "Ventolin"),
        ("spidum", "sputum"),
        ("ram a pill", "ramipril"),
        ("my sin a pill", "lisinopril"),
        ("echo card your gram", "echocardiogram"),
        ("nice wets", "night sweats"),
        ("you tea eye", "UTI"),
    ],
)
def test_a_mishearing_reaches_its_term(alikes, heard, term):
    assert term in [near.text for near in alikes.near(heard, 20)]


def test_an_added_term_is_suggested_at_once():
    added = Term("Zorbexa", Group.DRUGS, True)
    assert SoundAlikes(shipped_lexicon().extended([added])).near("sore becks a", 1) == [added]


def test_the_commoner_of_two_terms_that_are_as_near_comes_first():
    rare = Term("malta", Group.DRUGS, True, Commonness.OBSCURE)
    usual = Term("molta", Group.DRUGS, True, Commonness.EVERYDAY)
    assert SoundAlikes(Lexicon().extended([rare, usual])).near("melta", 5) == [usual, rare]


@pytest.mark.parametrize("text", ["", "--", "咳嗽", "far too long " * 50])
def test_what_cannot_be_a_term_has_no_sound_alikes(alikes, text):
    assert alikes.near(text, 20) == []


def test_a_likely_mishearing_is_nearer_than_an_unlikely_one():
    heard, *others = pronounce(["pat", "pat", "bat", "sat"])
    same, likely, unlikely = similarities(heard, others)
    assert same == pytest.approx(1)
    assert same > likely > unlikely


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=12), max_size=6))
def test_texts_sound_the_same_together_as_alone(texts):
    assert pronounce(texts) == [pronounce([text])[0] for text in texts]


def test_a_term_that_replaces_another_is_offered_in_its_place():
    own = Term("Ramipril", Group.DRUGS, True)
    nearest = SoundAlikes(shipped_lexicon().extended([own])).near("ram a pill", 5)
    assert [term for term in nearest if term.text.lower() == "ramipril"] == [own]


def test_a_term_is_found_among_too_many_to_compare_one_by_one():
    syllables = [consonant + vowel for consonant in "bdklmnprst" for vowel in "aeio"]
    names = ["zorbexamine", *map("".join, islice(product(syllables, repeat=3), 41_000))]
    terms = {name: Term(name, Group.DRUGS, True, Commonness.OBSCURE) for name in names}
    alikes = SoundAlikes(Lexicon(Table.of(terms)))
    assert alikes.near("sore becks a mean", 1) == [terms["zorbexamine"]]
    assert alikes.near("whew", 1) == []
