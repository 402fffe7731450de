import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detector.lexicon.groups import Group
from detector.lexicon.table import Commonness, Term
from detector.lexicon.terms import shipped_lexicon


def mentioned(text, lexicon=None):
    words = text.split()
    return [
        " ".join(words[mention.first_word : mention.first_word + mention.word_count])
        for mention in (lexicon or shipped_lexicon()).mentions(words)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Who did all that? Sure, come back as soon as you can.",
        "He said it was cold, so I had a cold drink in the back of the car.",
        "On the other hand, keep an eye on it over a long period of time.",
        "It aids nothing to sob about the pet, so add water and head home.",
        "WHO DID YOU SAY ALL THAT TO",
        "Hi Yasmin, do you smoke, or eat grapefruit or ice cream?",
        "Then E M S came, a wee bit late.",
        "We met face-to-face and I was six feet away.",
    ],
)
def test_everyday_talk_has_no_terms(text):
    assert mentioned(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Come back if the back pain returns.", ["back pain"]),
        ("I hurt my back and caught a cold.", ["back", "cold."]),
        ("any shortness of breath or chest pains", ["shortness of breath", "chest pains"]),
        ("It's in my chest. Pain comes later.", ["chest.", "Pain"]),
        ("Any in the chest, pain or otherwise?", ["chest,", "pain"]),
        ("She has AIDS and he has ALL.", ["AIDS", "ALL."]),
        ("an mri for his copd", ["mri", "copd"]),
        ("an M R I or an E.C.G. or two CTs", ["M R I", "E.C.G.", "CTs"]),
        ("It grew E. coli.", ["E. coli."]),
        ("an x ray, an X-ray or an xray", ["x ray,", "X-ray", "xray"]),
        ("asthma-like, with nausea/vomiting", ["asthma-like,", "nausea/vomiting"]),
        ("He coughed, and he's been wheezing.", ["coughed,", "wheezing."]),
    ],
)
def test_it_finds_the_longest_terms_within_a_phrase(text, expected):
    assert mentioned(text) == expected


@pytest.mark.parametrize(
    ("written", "term"),
    [
        ("diarrhoea", "diarrhea"),
        ("Anaemia", "anemia"),
        ("oesophagus", "esophagus"),
        ("tumour", "tumor"),
        ("nebuliser", "nebulizer"),
        ("caesarean", "cesarean"),
        ("faeces", "feces"),
        ("Crohn\u2019s", "Crohn's"),
        ("Ménière's", "Meniere's"),
        ("liver's", "liver"),
        ("hysterectomies", "hysterectomy"),
        ("(SYMBICORT)", "Symbicort"),
        ("Ramipril,", "ramipril"),
        ("hba1c", "HbA1c"),
    ],
)
def test_a_term_keeps_its_written_form_however_it_is_spelt(written, term):
    [mention] = shipped_lexicon().mentions([written])
    assert mention.term.text == term


@pytest.mark.parametrize(
    ("text", "group", "is_drug"),
    [
        ("Gravol", Group.DRUGS, True),
        ("Calpol", Group.DRUGS, True),
        ("Daypro", Group.DRUGS, True),
        ("baricitinib", Group.DRUGS, True),
        ("antibiotic", Group.DRUGS, False),
        ("craniopharyngioma", Group.DISORDERS, False),
        ("tummy", Group.ANATOMY, False),
        ("blood pressure", Group.PHYSIOLOGY, False),
        ("blood work", Group.PROCEDURES, False),
    ],
)
def test_a_term_has_its_group_and_says_whether_it_names_a_drug(text, group, is_drug):
    term = shipped_lexicon().get(text)
    assert (term.text, term.group, term.is_drug) == (text, group, is_drug)


def test_a_misspelt_drug_is_not_a_term():
    assert mentioned("lysinopril or propanolol") == []


def test_each_word_of_a_mention_gets_its_term():
    throat = shipped_lexicon().get("sore throat")
    assert shipped_lexicon().term_words(["a", "sore", "throat"]) == [None, throat, throat]


def test_added_terms_win_and_leave_the_shipped_lexicon_alone():
    own = [Term("Zorbex forte", Group.DRUGS, True), Term("echocardiogram", Group.PHYSIOLOGY)]
    words = ["zorbex", "forte", "and", "an", "echocardiogram"]
    assert [mention.term for mention in shipped_lexicon().extended(own).mentions(words)] == own
    [mention] = shipped_lexicon().mentions(words)
    assert mention.term == Term("echocardiogram", Group.PROCEDURES, False, Commonness.EVERYDAY)


def test_an_added_acronym_needs_capitals_only_if_it_is_also_a_word():
    added = [Term(text, Group.DISORDERS) for text in ("DID", "HFPEF", "HIV", "--")]
    lexicon = shipped_lexicon().extended(added)
    assert mentioned("did she have DID, -- hfpef or hiv", lexicon) == ["DID,", "hfpef", "hiv"]


@pytest.mark.parametrize(
    ("typed", "first"), [("Ramip", "ramipril"), ("amoxicill", "amoxicillin"), ("zorb", "Zorbexa")]
)
def test_a_word_that_is_being_typed_is_completed(typed, first):
    lexicon = shipped_lexicon().extended([Term("Zorbexa", Group.DRUGS, True)])
    assert lexicon.starting_with(typed, 3)[0].text == first


PHRASES = [term for term in shipped_lexicon() if " " in term.text]
WORDS = st.lists(
    st.sampled_from(
        [
            "my",
            "back",
            "pain.",
            "chest",
            "pain",
            "a",
            "cold",
            "M",
            "R",
            "I",
            "ALL",
            "short",
            "of",
            "breath",
            "--",
        ]
    )
    | st.text(max_size=6),
    max_size=25,
)


@settings(derandomize=True, deadline=None)
@given(WORDS)
def test_mentions_are_in_order_apart_and_inside_the_words(words):
    free_from = 0
    for mention in shipped_lexicon().mentions(words):
        assert mention.first_word >= free_from
        assert mention.word_count > 0
        free_from = mention.first_word + mention.word_count
    assert free_from <= len(words)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(WORDS, st.integers(0, len(PHRASES) - 1), WORDS)
def test_any_phrase_of_the_lexicon_is_found_whole_between_two_sentences(before, place, after):
    term = PHRASES[place]
    words = [*before, "Yes.", *f"{term.text}?".split(), *after]
    found = shipped_lexicon().term_words(words)[len(before) + 1 :]
    assert found[: len(term.text.split())] == [term] * len(term.text.split())


def test_the_fingerprint_changes_with_the_terms_and_only_with_them():
    shipped, term = shipped_lexicon(), Term("Zorbexa", Group.DRUGS)
    assert shipped.extended([]).fingerprint == shipped.fingerprint
    assert shipped.extended([term]).fingerprint != shipped.fingerprint
