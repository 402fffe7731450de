import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector.transcripts.reading import read_transcript
from detector.transcripts.words import split_words


def turns(text):
    return [(segment.speaker, segment.text) for segment in read_transcript(text.encode()).segments]


@pytest.mark.parametrize(
    ("line", "speaker"),
    [
        ("Doctor: Any pain?", "Doctor"),
        (" DOCTOR:Any pain?", "DOCTOR"),
        ("[doctor] Any pain?", "doctor"),
        ("Dr. Jane Roe: Any pain?", "Dr. Jane Roe"),
        ("SPEAKER_00: Any pain?", "SPEAKER_00"),
        ("Speaker 1:\n\nAny pain?", "Speaker 1"),
        ("[00:01:05] Doctor: Any pain?", "Doctor"),
        ("00:01:05 Doctor: Any pain?", "Doctor"),
        ("1:05 Doctor: Any pain?", "Doctor"),
        ("Speaker 2 (01:05):\nAny pain?", "Speaker 2"),
        ("Doctor: [01:05] Any pain?", "Doctor"),
        ("[01:05]\nAny pain?", None),
        ("SPEAKER: S1\nAny pain?", "S1"),
        ("(speaker ?) Any pain?", None),
        ("Visit\nSUMMARY KEYWORDS\npain\nSPEAKERS\nAna Roe\nAna Roe 00:00\nAny pain?", "Ana Roe"),
        (
            "ROE, Ana (LEEDS GENERAL INFIRMARY)   0:03\nAny pain?",
            "ROE, Ana (LEEDS GENERAL INFIRMARY)",
        ),
    ],
)
def test_a_label_and_its_time_stamp_are_not_words(line, speaker):
    assert turns(line) == [(speaker, "Any pain?")]


@pytest.mark.parametrize(
    "names", [("Ana", "TOM", "Ana"), ("D", "P"), ("Doctor", "Patient", "Mother", "Doctor")]
)
def test_names_that_take_turns_are_speakers(names):
    assert turns("\n".join(f"{name}:5 days." for name in names)) == [(n, "5 days.") for n in names]


@pytest.mark.parametrize(
    "text",
    [
        "Plan: rest.",
        "Assessment: flu.\nPlan: rest.\nAssessment: gout.\nPlan: colchicine.",
        "HISTORY OF PRESENT ILLNESS:\nCough.\nALLERGIES:\nNone.",
        "Patient: Jane Roe\nAllergies: none.",
        "Patient instructions: rest.\nPatient education: given.",
        "S: cough.\nO: clear.\nA: cold.\nP: rest.\n" * 2,
        "PE: normal.\nDx: flu.\nPT: 12 seconds.",
        "Lisinopril: 10 mg.\nMetformin: 500 mg.\nMetformin: 1 g at night.",
        "Breakfast 8:30\nLunch 12:30",
        "She said: no.\nShe said: never.",
        "# of tablets is thirty.",
        "Time: 10:30\nFollow up at 8:30\n9:15",
        "Start, stop, and take a note\nthen call.",
        "8:30 was the last dose.\nDoctor at 8:30 tomorrow.",
    ],
)
def test_dictated_headings_stay_words(text):
    assert turns(text) == [(None, line) for line in text.splitlines()]


@pytest.mark.parametrize("line", ["Plan: rest.", "Lisinopril: 10 mg daily."])
def test_a_heading_within_a_dialogue_stays_with_its_speaker(line):
    assert turns(f"Doctor: Hello.\nPatient: Hello.\nDoctor: Right.\n{line}")[-1] == ("Doctor", line)


def test_a_dash_ends_a_label_only_where_roles_take_turns_before_one():
    dialogue = "Doctor - Any pain - at all?\nPatient \u2013 No."
    assert turns(dialogue) == [("Doctor", "Any pain - at all?"), ("Patient", "No.")]
    wrapped = "D - Any pain\nor fever\nat night?\nP - No,\nnone.\nD - Good."
    assert [speaker for speaker, _ in turns(wrapped)] == ["D", "D", "D", "P", "P", "D"]
    assert turns("Doctor - it hurts.\nWhere?")[0][0] is None


def test_first_names_that_speak_once_are_speakers_if_one_asks_the_other():
    assert turns("Ana: Any pain?\nTom: No.") == [("Ana", "Any pain?"), ("Tom", "No.")]


@pytest.mark.parametrize(
    "text",
    [
        "Doctor: Any pain? Patient: No. Doctor: Good.",
        "[Doctor] Any pain? [Patient] No. [Doctor] Good.",
        "Doctor: Any pain?\nPatient: No.\nDoctor: [00:05] Good.",
    ],
)
def test_turns_on_one_line_or_above_the_first_stamp_are_all_read(text):
    assert turns(text) == [("Doctor", "Any pain?"), ("Patient", "No."), ("Doctor", "Good.")]


def test_only_the_exports_own_header_is_dropped():
    text = "# DRAFT. A person has heard 40% of the audio.\n# of tablets is thirty.\n"
    assert turns(text) == [(None, "# of tablets is thirty.")]


@pytest.mark.parametrize("title", ["Knee clinic, 3 June", "# Transcript\nDate: 3 June"])
def test_a_title_above_a_dialogue_is_not_speech(title):
    assert turns(f"{title}\n\nDoctor: Any pain?") == [("Doctor", "Any pain?")]


@pytest.mark.parametrize("opening", ["Come in.", "come in", "Chest pain since Monday"])
def test_speech_before_the_first_label_is_kept(opening):
    assert turns(f"{opening}\nDoctor: Any pain?")[0] == (None, opening)


@pytest.mark.parametrize("stamp", ["[00:05] Doctor: Good.", "Doctor: [00:30] Good."])
@pytest.mark.parametrize(
    "opening", ["No allergies.", "Patient: no allergies", "she has no known drug allergies"]
)
def test_speech_above_the_first_stamp_is_kept(opening, stamp):
    assert turns(f"{opening}\n{stamp}")[0][1] == opening.removeprefix("Patient: ")


@pytest.mark.parametrize(
    "heading",
    [
        "Patient: Jane Roe\n3 June",
        "SUMMARY KEYWORDS\nchest pain, blood pressure, stairs, short of breath",
        "This transcript was exported on 3 June - view the latest version here.",
    ],
)
def test_a_heading_above_the_first_stamp_is_not_speech(heading):
    assert turns(f"{heading}\nAna Roe  0:03\nAny pain?") == [("Ana Roe", "Any pain?")]


@given(st.text())
def test_splitting_words_loses_only_white_space(text):
    words = split_words(text)
    assert " ".join(words).split() == text.split()
    assert all(any(map(str.isalnum, word)) for word in words[1:])
