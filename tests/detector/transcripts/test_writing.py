import csv
import io
import json
from base64 import b64decode
from dataclasses import replace
from datetime import UTC, datetime

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detector.commands.main import main
from detector.errors import BadInputError
from detector.transcripts.notice import Notice
from detector.transcripts.reading import read_transcript, recognise
from detector.transcripts.values import Segment, Transcript, Word
from detector.transcripts.writing import FORMATS, write_transcript

AWKWARD = [
    "no", "Plan:", "Doctor:", "8:30", "250", "=SUM(A1)", "+1", "'@a", "<i>", "<v", "&amp;", "a,b",
    '"so', "é --", "x -->", "{\\an8}", "NOTE", "[cough]", "text", "a\\Nb",
]  # fmt: skip
SPEAKERS = st.sampled_from([None, "Doctor", "Patient", "Ana", "0", "Plan", "=a <b> & c: d"])


@st.composite
def transcripts(draw):
    segments, now_ms = [], 0
    for _ in range(draw(st.integers(1, 4))):
        words = []
        for text in draw(st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4)):
            start_ms = now_ms + draw(st.integers(0, 600_000))
            now_ms = start_ms + draw(st.integers(1, 2_000))
            words.append(Word(text, start_ms, now_ms, draw(st.sampled_from([None, 0.25]))))
        segments.append(Segment(tuple(words), draw(SPEAKERS)).with_span())
    return Transcript(tuple(segments))


def spoken(text, speaker="Doctor"):
    words = (Word(word, 1000 * at, 1000 * at + 900) for at, word in enumerate(text.split()))
    return Transcript((Segment(tuple(words), speaker),))


def shown(transcript, to, notice=None, **options):
    """The text that a person sees on opening the export."""
    content = write_transcript(transcript, to, notice, **options)
    if to == "docx":
        return "\n".join(part.text for part in docx.Document(io.BytesIO(content)).paragraphs)
    if to == "fhir":
        content = b64decode(json.loads(content)["content"][0]["attachment"]["data"])
    return content.decode()


@pytest.mark.parametrize("to", FORMATS)
def test_writing_then_reading_gives_what_the_format_holds(to):
    notice = Notice(title="Doctor: 1 --> 2", patient="7", unclear={0: [range(0), range(1)]})

    @settings(max_examples=10 if to == "docx" else 60)
    @given(transcripts(), st.sampled_from([None, notice]))
    def round_trip(transcript, notice):
        back = read_transcript(write_transcript(transcript, to, notice))
        assert [(s.speaker, w.text) for s in back.segments for w in s.words] == [
            (s.speaker, w.text) for s in transcript.segments for w in s.words
        ]
        if to in ("srt", "vtt", "csv"):
            assert [s.span_ms for s in back.segments] == [s.span_ms for s in transcript.segments]
        assert to != "json" or back == transcript

    round_trip()


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("Aspirin and|ramipril.|no more", "Aspirin and ramipril.\nno more\n"),
        ("any pain|no", "any pain\nno\n"),
    ],
)
def test_a_sentence_that_a_pause_cut_is_written_on_one_line(said, written):
    segments = (spoken(text, None).segments[0] for text in said.split("|"))
    assert shown(Transcript(tuple(segments)), "txt") == written


@pytest.mark.parametrize("to", FORMATS)
def test_only_an_unreleased_export_says_draft_and_each_says_how_much_was_heard(to):
    draft = shown(spoken("No pain."), to, Notice(heard_percent=40))
    release = shown(spoken("No pain."), to, Notice(release=2, heard_percent=100))
    assert "DRAFT. A person has heard 40% of the audio." in draft
    assert "Release 2. A person has heard 100%" in release
    assert "DRAFT" not in release


@pytest.mark.parametrize("to", FORMATS)
def test_what_nobody_could_tell_is_marked_where_it_stands_once_fillers_are_gone(to):
    notice = Notice(unclear={0: [range(2, 4), range(5, 5)]})
    text = shown(spoken("um take five mg now", None), to, notice, keep_fillers=False)
    if to == "json":
        places = json.loads(text)["segments"][0]["unclear"]
        assert [tuple(place.values()) for place in places] == [(1, 2), (4, 0)]
    else:
        assert "take [unclear: five mg] now [unclear]" in " ".join(text.split())


@pytest.mark.parametrize("to", FORMATS)
def test_a_converted_draft_is_still_a_draft_with_its_marks(to, tmp_path, capsys):
    first, second = spoken("take " + "five " * 30 + "now"), spoken("", "Patient")
    transcript = Transcript(
        (*first.segments, replace(*second.segments, start_ms=50_000, end_ms=51_000))
    )
    notice = Notice(heard_percent=40, unclear={0: [range(1, 31)], 1: [range(0)]})
    (tmp_path / "draft").write_bytes(write_transcript(transcript, to, notice))

    assert main(["convert", str(tmp_path / "draft"), "--to", "txt"], "earmark") == 0

    assert capsys.readouterr().out.replace("] [unclear:", "") == shown(transcript, "txt", notice)


@pytest.mark.parametrize("to", ["txt", "docx", "json", "fhir"])
def test_an_exports_standing_and_patient_are_read_back(to):
    notice = Notice(2, is_superseded=True, heard_percent=9, patient="MRN 7", encounter="e1")
    _, read = recognise(write_transcript(spoken("No."), to, notice), "visit").export
    assert read.lines == notice.lines


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("Um, yes, uh, twice, um.", "Yes, twice."),
        ("Well, er, hmm, no.", "Well, no."),
        ("Mm-hmm. Uh-huh. Uh-uh. Uh huh. uh uh. mm hmm", None),
        ("5 mm, one oh five, the er, metformin ER, AH", None),
    ],
)
def test_fillers_go_but_answers_units_and_abbreviations_stay(said, written):
    assert shown(spoken(said, None), "txt", keep_fillers=False) == f"{written or said}\n"


@pytest.mark.parametrize("to", FORMATS)
@pytest.mark.parametrize("place", range(3))
def test_a_dose_that_whisperx_left_untimed_survives(to, place):
    words = [{"word": word, "start": at, "end": at + 1} for at, word in enumerate(["take", "mg"])]
    words.insert(place, {"word": "250"})
    transcript = read_transcript(json.dumps({"segments": [{"words": words}]}).encode())
    back = read_transcript(write_transcript(transcript, to))
    assert [word.text for word in back.words] == [word["word"] for word in words]


def test_no_cell_starts_a_formula_and_no_cue_holds_markup():
    transcript = spoken("=1+1 <b>x --> y", speaker="@Ana")
    assert list(csv.reader(shown(transcript, "csv").splitlines()))[1][2:] == [
        "'@Ana",
        "'=1+1 <b>x --> y",
    ]
    for text in (shown(transcript, "srt"), shown(transcript, "vtt")):
        assert ("<b>" in text, text.count("-->")) == (False, 1)


def test_a_long_segment_becomes_cues_that_can_be_read_at_their_words_times():
    cues = read_transcript(write_transcript(spoken("tablet " * 40), "vtt")).segments
    counts = [len(cue.words) for cue in cues]
    assert max(len(cue.text) for cue in cues) <= 84
    assert [cue.start_ms for cue in cues] == [1000 * sum(counts[:at]) for at in range(len(cues))]


@pytest.mark.parametrize("to", ["srt", "vtt"])
def test_subtitles_need_times(to):
    with pytest.raises(BadInputError, match="needs times"):
        write_transcript(read_transcript(b"Doctor: Any pain?"), to)


def test_a_fhir_document_carries_its_patient_encounter_and_standing():
    when = datetime(2026, 6, 3, 16, tzinfo=UTC)
    notice = Notice(patient="MRN 7", encounter="Encounter/e1", date=when)

    def resource(**changes):
        return json.loads(write_transcript(spoken("No."), "fhir", replace(notice, **changes)))

    assert resource()["subject"] == {"type": "Patient", "identifier": {"value": "MRN 7"}}
    assert resource()["context"] == {"encounter": [{"reference": "Encounter/e1"}]}
    assert resource()["date"] == "2026-06-03T16:00:00+00:00"
    assert "author" not in resource()
    standings = [resource(release=number)["docStatus"] for number in (None, 1, 2)]
    assert standings == ["preliminary", "final", "amended"]
    assert resource(release=1, is_superseded=True)["status"] == "superseded"
    assert resource(is_rejected=True)["status"] == "entered-in-error"
