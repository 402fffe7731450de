import gzip

import pytest

from detector.errors import BadInputError
from detector.lexicon.groups import Group
from detector.lexicon.table import Commonness, Term
from detector.lexicon.terms import Lexicon, shipped_lexicon
from detector.lexicon.umls import read_umls
from tests.umls_rows import name_row, type_row

OBSCURE = Commonness.OBSCURE


@pytest.fixture
def files(tmp_path):
    def write(names, types):
        mrconso, mrsty = tmp_path / "names.rrf", tmp_path / "types.rrf"
        mrconso.write_text("".join(names), encoding="utf-8")
        mrsty.write_text("".join(types), encoding="utf-8")
        return mrconso, mrsty

    return write


@pytest.mark.parametrize(
    ("name", "tuis", "expected"),
    [
        ("Zorbexamine", "T109 T121", Term("zorbexamine", Group.DRUGS, True, OBSCURE)),
        ("Zorb Blockers", "T121", Term("zorb blockers", Group.DRUGS, False, OBSCURE)),
        ("Zorbitis, Acute", "T047", Term("acute zorbitis", Group.DISORDERS, False, OBSCURE)),
        ("Zorbe Syndrome", "T047", Term("Zorbe syndrome", Group.DISORDERS, False, OBSCURE)),
    ],
)
def test_a_name_becomes_a_term_of_its_group(files, name, tuis, expected):
    types = [type_row(1, tui) for tui in tuis.split()]
    assert list(Lexicon(read_umls(*files([name_row(1, name)], types)))) == [expected]


@pytest.mark.parametrize(
    ("row", "tui"),
    [
        (name_row(1, "Toux", language="FRE"), "T184"),
        (name_row(1, "Zorbitis", suppressed="O"), "T047"),
        (name_row(1, "Zorbitis NOS"), "T047"),
        (name_row(1, "Zorbometer"), "T074"),
        (name_row(2, "Zorbitis"), "T047"),
        (name_row(1, "Happy"), "T033"),
        (name_row(1, "Doing well"), "T033"),
        (name_row(1, "HIP"), "T047"),
        (name_row(1, "DIGOXIN"), "T059"),
        (name_row(1, "Soaps"), "T121"),
        (name_row(1, "2-(4-chlorophenyl)ethanol"), "T121"),
        (name_row(1, "ZRB protein, human"), "T121"),
    ],
)
def test_it_leaves_out_what_is_known_or_not_spoken_as_a_medical_term_in_english(files, row, tui):
    with pytest.raises(BadInputError, match="has no English medical name that the lexicon lacks"):
        read_umls(*files([row], [type_row(1, tui)]))


@pytest.mark.parametrize("tuis", [("T059", "T121"), ("T121", "T059")])
def test_a_drug_that_is_also_the_name_of_its_blood_test_stays_a_drug(files, tuis):
    names = [name_row(concept, "Zorbexamine") for concept in (0, 1)]
    [term] = Lexicon(read_umls(*files(names, map(type_row, (0, 1), tuis))))
    assert term.is_drug


def test_progress_is_told_in_bytes(files):
    paths = files(
        [name_row(1, "Zorbitis", language="FRE")] * 9999 + [name_row(1, "Zorbitis")],
        [type_row(1, "T047")],
    )
    read = []
    read_umls(*paths, read.append)
    assert sum(read) == paths[0].stat().st_size


def test_an_imported_acronym_does_not_turn_a_word_into_a_term(files):
    names = [name_row(1, name) for name in ("DID", "SAID", "ALL", "Did")]
    lexicon = Lexicon(*shipped_lexicon().tables, read_umls(*files(names, [type_row(1, "T048")])))
    words = ["Did", "she", "say", "all", "she", "said", "about", "DID?"]
    assert [mention.first_word for mention in lexicon.mentions(words)] == [7]


def test_swapped_files_are_named_as_such(files):
    mrconso, mrsty = files([name_row(1, "Cough")], [type_row(1, "T184")])
    with pytest.raises(BadInputError, match=r"names\.rrf: looks like MRCONSO\.RRF.*swapped"):
        read_umls(mrsty, mrconso)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"term,group\ncough,Disorders\n", "line 1 is not a row of MRCONSO.RRF"),
        (name_row(1, "Cough").encode() + b"C0000002|ENG|P|", "line 2 is not a row"),
        (gzip.compress(b"C0000001|"), "line 1 is not UTF-8"),
    ],
    ids=["empty", "another format", "cut short", "packed"],
)
def test_a_wrong_file_is_refused_with_its_name_and_the_cause(files, content, cause):
    mrconso, mrsty = files([], [type_row(1, "T184")])
    mrconso.write_bytes(content)
    with pytest.raises(BadInputError, match=f"names.rrf: {cause}"):
        read_umls(mrconso, mrsty)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(BadInputError, match=r"MRSTY\.RRF: cannot be read"):
        read_umls(tmp_path / "MRCONSO.RRF", tmp_path / "MRSTY.RRF")
