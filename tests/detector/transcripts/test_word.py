import io
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest

from detector.errors import BadInputError
from detector.transcripts.reading import read_transcript

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def saved(*paragraphs, table=()):
    document, file = docx.Document(), io.BytesIO()
    document.add_heading("Monday's visit", 0)
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    if table:
        rows = document.add_table(len(table), len(table[0])).rows
        for row, texts in zip(rows, table, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
    document.save(file)
    return file.getvalue()


def zipped(body, part="word/document.xml", before=""):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(part, f'{before}<document xmlns="{NAMESPACE}">{body}</document>')
    return file.getvalue()


def turns(content):
    return [(s.speaker, s.text, s.start_ms) for s in read_transcript(content).segments]


@pytest.mark.parametrize(
    ("paragraphs", "table"),
    [
        (["0:0:1.0 --> 0:0:2.90\nAna\nAny pain?", "", "0:0:3.0 --> 0:0:4.0\nTom\nNo."], ()),
        (["June 3, 2026, 4:00PM", "\nAna   0:01\nAny pain?", "\nTom   0:03\nNo."], ()),
        (["SPEAKERS", "Ana, Tom", "Ana  00:01", "Any pain?", "Tom  00:03", "No."], ()),
        (["Ana:\t00:00:01\tAny pain?", "Tom:\t00:00:03\tNo."], ()),
        (
            [],
            [("Time", "Speaker", "Content"), ("0:01", "Ana", "Any\npain?"), ("0:03", "Tom", "No.")],
        ),
        ([], [("Ana", "00:00:01", "Any pain?"), ("Tom", "00:00:03", "No.")]),
    ],
    ids=["old Teams", "Teams", "Otter", "Rev", "table", "table with no header"],
)
def test_meeting_tools_documents_give_turns_with_times(paragraphs, table):
    assert turns(saved(*paragraphs, table=table)) == [
        ("Ana", "Any pain?", 1000),
        ("Tom", "No.", 3000),
    ]


def test_a_table_of_speakers_and_their_words_is_a_dialogue():
    content = saved(table=[("Doctor", "Any pain?"), ("Patient:", "No.")])
    assert turns(content) == [("Doctor", "Any pain?", None), ("Patient", "No.", None)]


def test_the_title_style_hides_no_words_below_the_top_or_once_it_is_taken_off():
    title = f'<pPr><pStyle xmlns:w="{NAMESPACE}" w:val="Title"/></pPr>'
    once = f"<pPr><pPrChange>{title}</pPrChange></pPr>"
    body = f"<p>{once}<r><t>Chest pain.</t></r></p><p>{title}<r><t>No allergies.</t></r></p>"
    assert [text for _, text, _ in turns(zipped(body))] == ["Chest pain.", "No allergies."]


def test_tracked_changes_count_as_accepted():
    runs = "<r><t>Take </t></r><del><r><delText>15</delText></r></del><ins><r><t>50</t></r></ins>"
    moved = "<moveFrom><r><t> today</t></r></moveFrom>"
    assert turns(zipped(f"<p>{runs}{moved}</p>")) == [(None, "Take 50", None)]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped(" " * 70_000_000), "unpacks to far more"),
        (lambda: zipped("<p/>" * 3_000_000), "unpacks to far more"),
        (lambda: zipped("<p>&a;</p>", before='<!DOCTYPE d [<!ENTITY a "b">]>'), "unpacks"),
        (lambda: zipped("<p>" * 5_000 + "</p>" * 5_000), "nested too deeply"),
        (lambda: zipped("", "xl/workbook.xml"), "no Word document"),
        (lambda: zipped("<p/>")[:60], "damaged"),
    ],
)
def test_a_bomb_or_another_archive_is_refused(make, cause):
    with pytest.raises(BadInputError, match=cause):
        read_transcript(make())
