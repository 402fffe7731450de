import pytest

from detector.lexicon.severity import assess
from detector.lexicon.terms import shipped_lexicon


@pytest.mark.parametrize(
    ("place", "severity", "what"),
    [
        ("I take [Advil|Tylenol] daily", "critical", "drug"),
        ("I take [|ramipril] daily", "critical", "drug"),
        ("take [15|fifty] mg daily", "critical", "dose"),
        ("take 50 [mcg|milligrams] daily", "critical", "dose"),
        ("take it [twice|once] a day", "critical", "number"),
        ("for three [days|weeks] now", "critical", "unit"),
        ("it is [1|7] out of ten", "critical", "number"),
        ("I am [|not] allergic", "critical", "negation"),
        ("I [can|can't] breathe", "critical", "negation"),
        ("the [left|right] one", "critical", "side"),
        ("my [|left] knee", "critical", "side"),
        ("I am [lethargic|allergic] to it", "critical", "allergy"),
        ("Any fever? [Yes,|no] I don't.", "critical", "answer"),
        ("Any fever? [|no] Okay.", "critical", "answer"),
        ("Any fever? [Uh-uh.|mhm] Okay.", "critical", "answer"),
        ("Any fever? [|yes] Okay.", "critical", "answer"),
        ("Any fever? No. [Yes|] fever.", "critical", "answer"),
        ("I wasn't, uh, [I was|] walking", "critical", "negation"),
        ("I didn't, [|I did] take it", "critical", "negation"),
        ("a dry [cop|cough] at night", "major", "medical term"),
        ("I have [bad|back] pain", "major", "medical term"),
        ("my [brother|mother] had it", "major", "meaning"),
        ("I [started|stopped] that", "major", "meaning"),
        ("I think I [spoke|broke] it", "major", "meaning"),
        ("Any fever? [|yeah] I think so", "minor", ""),
        ("Any fever? No, [no,|] none", "minor", ""),
        ("Any fever? [|No,] I haven't had one", "minor", ""),
        ("Any fever? [No.|] Not really.", "minor", ""),
        ("Any fever? I don't think so, [|no] Okay.", "minor", ""),
        ("Any fever? Not really. [No.|]", "minor", ""),
        ("Any fever? Not really, [|no] cough", "critical", "negation"),
        ("Any fever? Not really. [|no] Cough.", "critical", "negation"),
        ("Any fever? No. Any cough. [|no] Okay.", "critical", "negation"),
        ("Any fever? I think so. [|no] Okay.", "critical", "negation"),
        ("So you don't. [|no] Okay.", "critical", "negation"),
        ("there is [|no] fever, no cough", "critical", "negation"),
        ("Any fever? [|No,] I feel fine", "critical", "answer"),
        ("Any fever? [|No, I don't.] Okay.", "critical", "answer"),
        ("Any fever? [No, I do|No, I don't] now", "critical", "answer"),
        ("I don't [|do] much", "minor", ""),
        ("I wasn't, [you know,|] walking", "minor", ""),
        ("the blue [|one] helps", "minor", ""),
        ("all [right|] then", "minor", ""),
        ("some [headache|headaches] too", "minor", ""),
        ("on [the|a] table", "minor", ""),
    ],
)
def test_a_change_is_as_severe_as_what_it_changes(place, severity, what):
    before, written, said, after = (
        part.split() for part in place.replace("[", "|").replace("]", "|").split("|")
    )
    found = assess(written, said, before=before, after=after, lexicon=shipped_lexicon())
    assert (found.severity, found.what) == (severity, what)
