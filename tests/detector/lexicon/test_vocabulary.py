import pytest

from detector.errors import BadInputError
from detector.lexicon.groups import Group
from detector.lexicon.table import Term
from detector.lexicon.vocabulary import Kind, parse_vocabulary, read_vocabulary


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "terms.csv").write_text(text, "utf-8")
        return read_vocabulary(tmp_path / "terms.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "Zorvex\tChemicals & Drugs\nfracture, open\tDisorders",
        '\ufeffTerm,Group\r\nZorvex,drugs,\r\n,,\r\n"fracture, open","DISORDERS"\r\n',
        'No.,Category,Term,Notes\n1,Drugs,Zorvex,"new, in May"\n2,Disorders,"fracture, open"',
        "Our vocabulary\n\nterm;group\n Zorvex ; drug\nfracture,  open;disorders\n",
    ],
)
def test_terms_are_read_as_spreadsheets_save_them(read, text):
    assert read(text) == [
        Term("Zorvex", Group.DRUGS, is_drug=True),
        Term("fracture, open", Group.DISORDERS),
    ]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Zorvex,pills", 1),
        ("type 2 diabetes,illness", 1),
        ("blood group", 1),
        ("Zorvex,drugs\n\nulna", 3),
        ("--,drugs", 1),
    ],
)
def test_a_line_without_a_term_and_its_group_is_refused(read, text, line):
    with pytest.raises(BadInputError, match=f"terms.csv: line {line} .*Anatomy"):
        read(text)


def test_the_header_of_a_single_column_is_no_term():
    terms = parse_vocabulary("Term\nfull term", "list", Kind(Group.PHYSIOLOGY, is_drug=False))
    assert [term.text for term in terms] == ["full term"]
