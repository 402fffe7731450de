from pathlib import Path

import pytest

from detector.checking.sensitivity import Sensitivity
from detector.checking.suggestions import as_written
from detector.lexicon.groups import Group
from detector.lexicon.severity import assess
from detector.lexicon.table import Term
from detector.lexicon.terms import shipped_lexicon
from detector.transcripts.reading import read_transcript_file

DATA = Path(__file__).parents[2] / "data"


def all_flags(result):
    return [flag for segment in result.segments for flag in segment.flags]


def test_a_true_transcript_gets_no_serious_flag(judge, said):
    result = judge(said)
    assert result.warnings == ()
    assert {flag.severity for flag in all_flags(result)} <= {"minor"}


@pytest.mark.parametrize(
    ("true", "written", "flagged", "severity", "first_offer"),
    [
        ("Symbicort", "civil court", "civil court", "critical", "Symbicort"),
        ("Symbicort", "Spiriva", "Spiriva", "critical", "Symbicort"),
        ("prednisolone", "warfarin", "warfarin", "critical", "prednisolone"),
        ("fifty", "fifteen", "fifteen", "critical", "fifty"),
        ("fifty milligrams", "15 mg", "15", "critical", "50"),
        ("milligrams", "micrograms", "micrograms", "critical", "milligrams"),
        ("not allergic", "allergic", "", "critical", "not"),
        ("I am not allergic", "I am not, I am allergic", "I am", "critical", ""),
        ("fifty milligrams", "half of fifty milligrams", "half of", "critical", ""),
        ("left", "right", "right", "critical", "left"),
        ("Yes, with", "No, with", "No,", "critical", "Yes,"),
        ("wheeze", "breeze", "breeze", "major", "wheeze"),
        ("your stomach.", "your stamina.", "stamina.", "major", "stomach."),
        ("gets worse", "gets better", "better", "major", "worse"),
        ("Take a deep", "Make a deep", "Make", "minor", "Take"),
    ],
)
def test_an_error_gets_one_flag_with_its_fix(
    new_flags, true, written, flagged, severity, first_offer
):
    [(words, flag)] = new_flags(true, written)
    assert (words, flag.severity, flag.suggestions[0]) == (flagged, severity, first_offer)


@pytest.mark.parametrize(
    ("true", "written"),
    [
        ("fifty milligrams", "50mg"),
        ("twice a day", "b.i.d."),
        ("five days", "5 days"),
        ("I am not", "Um, I'm, I'm not"),
        ("Good morning. What", "good morning what"),
    ],
)
def test_style_is_never_an_error(new_flags, true, written):
    assert new_flags(true, written) == []


def test_a_skipped_passage_is_one_flag_that_offers_it(new_flags):
    passage = "Let me listen to your chest. Take a deep breath for me. "
    [(words, flag)] = new_flags(passage, "")
    assert words == ""
    assert "listen to your chest take a deep breath" in flag.suggestions[0]


@pytest.mark.parametrize(
    "extra",
    [
        "Take a deep breath for me. " * 3,
        "Thanks for watching! " * 20,
        "She also takes warfarin at night. It was started last spring.",
    ],
)
def test_a_repeated_or_invented_passage_is_one_flag_that_deletes_it(new_flags, extra):
    [(words, flag)] = new_flags("I can hear", f"{extra} I can hear")
    assert len(words.split()) == len(extra.split())
    assert flag.suggestions == ("",)


def test_a_stretch_of_another_consultation_is_one_finding(judge, said):
    other = (
        "so the knee gave way on the pitch and it swelled up and I could not put any weight on it "
        "for the rest of the day so we should get a scan and then you can think about a course of "
        "physiotherapy in the spring if it is still as stiff as it is now and you want to play"
    )
    words = [word.text for segment in judge(said).segments for word in segment.words]
    flags = all_flags(judge(" ".join([*words[:120], other])))
    [flag] = [f for f in flags if f.severity != "minor" and not f.reason.startswith("Continues")]
    assert flag.reason == "This passage does not match what is said here"
    assert flag.suggestions[0].rstrip(".").lower().endswith(words[-1].rstrip(".").lower())


@pytest.mark.parametrize(("word", "offer"), [("and", "And"), ("no", "No.")])
def test_a_missing_word_gets_a_full_stop_only_if_it_can_stand_alone(word, offer):
    assert as_written((word,), ["Okay.", "Any", "fever?"], 1, 1, shipped_lexicon()) == offer


def test_a_second_no_is_offered_joined_to_what_it_denies():
    assert as_written(("no",), ["Nope.", "Allergies."], 1, 1, shipped_lexicon()) == "No"


def test_a_restart_that_the_engine_tidied_away_reverses_nothing():
    def severity(*before):
        said = ["it's", "not", "in", "my"]
        return assess([], said, before=before, after=["belly"], lexicon=shipped_lexicon()).severity

    assert severity("No,", "it's", "not", "in", "my") == "minor"
    assert severity("It", "hurts", "but") == "critical"


def test_the_published_typical_errors_get_the_right_term_first(checker):
    hearing = checker.hear(DATA / "typical_errors.ogg", "clip")
    result = checker.judge(read_transcript_file(DATA / "typical_errors.txt"), hearing)
    assert [(flag.suggestions[0], flag.group) for flag in all_flags(result)] == [
        ("Symbicort", Group.DRUGS),
        ("echocardiogram", Group.PROCEDURES),
        ("flu", Group.DISORDERS),
    ]


def test_a_misspelt_drug_is_doubted_even_if_the_encoder_spells_it_so_too(new_flags):
    [(words, flag)] = new_flags("Symbicort", "symbicot")
    assert (words, flag.suggestions[0]) == ("symbicot", "Symbicort")


def test_a_site_term_changes_severity_with_no_retraining(judge, said):
    text = said.replace("ambulance", "orchestra")
    lexicon = shipped_lexicon().extended([Term("orchestra", Group.DRUGS, is_drug=True)])
    assert "critical" not in {flag.severity for flag in all_flags(judge(text))}
    assert "critical" in {flag.severity for flag in all_flags(judge(text, lexicon=lexicon))}


def test_higher_sensitivity_only_adds_flags(judge, said):
    """Of many slight changes, some are sure to be in doubt."""
    changes = [("s ", " "), ("ed ", " "), (" the ", " a "), (" I ", " "), (" and ", " in ")]
    texts = [said.replace(*change) for change in changes]
    low, standard, high = (
        {(text, flag) for text in texts for flag in all_flags(judge(text, sensitivity=level))}
        for level in Sensitivity
    )
    assert low <= standard <= high
    assert low != high
