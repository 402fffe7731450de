import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector.text.comparison import compare
from detector.transcripts.words import split_words

SAME = """
120/80 | one twenty over eighty | a hundred and twenty over eighty | 120 over 80
130/105 | one thirty over one oh five
2.5 mg | two point five milligrams | two and a half milligrams | 2.5mg
0.5 mg | point five milligrams | half a milligram | nought point five milligrams | .5 mg
0.05 | point oh five | zero point zero five
5 mg/kg | five milligrams per kilogram
b.i.d. | BID | b i d | twice a day | bd
q6h | every six hours | q six h | q 6 h
x2 | times two | twice
A1c of 7.2% | a one c of seven point two percent
3/14/2021 | March 14, 2021 | the fourteenth of march twenty twenty one | 2021-03-14
3 March | the third of march | March 3rd
8:30 a.m. | eight thirty a m | 8.30 am | half past eight AM
7:45 | a quarter to eight
2-3 days | two to three days | 2 - 3 days | two or three days
10/10 | ten out of ten
7-8/10 | seven to eight out of ten
98.6°F | ninety eight point six | ninety eight point six degrees fahrenheit
38.5 C | 38.5℃ | thirty eight point five degrees | thirty eight point five
5'10" | five foot ten | five feet ten inches | five ten
1,000 | a thousand | 1000
1 1/2 | one and a half | 1½
-5 | minus five
COVID-19 | covid nineteen | COVID19
type II | type two | type 2
type I | type one
stage IV | stage 4
St. Mary's | saint mary's
the ER | the e r | the er | the E.R. | the emergency room
SSRI | s s r i
5 mm | five millimetres | five mm
205 | two oh five | two zero five | 2 0 5
500 | five oh oh
0123 | oh one two three
45 y/o | forty five year old | 45-year-old
I think so | um I I think so | oh, er, I th- think so | I think, mm, so [cough]
5 days | five, um, days | 5 um days
he has not | he's not | he hasn't
the pain is gone | the pain's gone
let us see | let's see
diarrhoea | diarrhea
x-ray | xray | X ray
Any pain? Mm-hmm. | any pain yeah | any pain uh huh | any pain um-hum
it hurts here | it hurts [inaudible 00:03:12] here | it hurts [MUSIC PLAYING]. Here
Alert, no fever. Plan | alert comma no fever period plan | alert no fever full stop new line plan
Any pain? Uh-uh. | any pain no | any pain uh uh
no no headaches | No headaches. | No, no headaches. | No. No. Headaches?
No, I have not | no no i have not
No. Any cough? | no no any cough
No, nothing's changed | no no nothing's changed
No, doctor | no no doctor
"""
DIFFERENT = """
15 | 50 | fifty
2.5 | 25 | two five
0.5 | 5 | 0.05
1,000 | 100 | 10,000
1.25 mg | 125 mg | one twenty five milligrams
5 mg | 5 mcg | 5 g | 5 ml | five
5 mm | 5 cm | five
five mm | five
b.i.d. | tid | three times a day | daily
qd | qid | qod
q6h | q8h
x2 | x3
120/80 | 120/90 | one twenty over ninety
1/2 | 1 | 2 | 12 | 1 or 2 | 1-2 | one two
1 1/2 | one half | 1/2
1½ | one half | ½
38C | 38F | 38℉ | thirty eight fahrenheit
38 °C | 38 °F
$5 | £5
5'10" | 5'11" | 510
5 | -5 | <5 | ≥5 | 5%
8 am | 8 pm
2 | second
two oh five | two five
fifty fifty | fifty
type I | type II
give it IV | give it four
metformin ER | metformin
can | can't
her last. Was | her last period was
a cyst in the sigmoid: | a cyst in the sigmoid colon
no fever plan | no fever period plan
I take | I take [ten mg]
Any pain? Mm-hmm. | any pain | any pain no | any pain uh-uh
Any pain? Uh-uh. | any pain | any pain yeah
any pain mm-hmm | any pain uh-uh
No, headaches. | no no headaches | No, no headaches. | Nope. Um, no, no headaches.
"""
VOCABULARY = [f"{one}{other}{last}" for one in "bdfklprstv" for other in "aiu" for last in "bdknpt"]


def pairs(table):
    rows = (line.split(" | ") for line in table.strip().splitlines())
    return [(first, other) for first, *others in rows for other in others]


def found(text, other):
    return compare(split_words(text), split_words(other)).differences


def speech(count, seed):
    """Made-up words, a few of which are very common, as in real speech."""
    weights = [1 / rank for rank in range(3, len(VOCABULARY) + 3)]
    return random.Random(seed).choices(VOCABULARY, weights, k=count)


@pytest.mark.parametrize(("one", "other"), pairs(SAME))
def test_the_same_thing_matches_however_it_was_said(one, other):
    for frame in ("{}", "so then {} she said"):
        assert not found(frame.format(one), frame.format(other))
        assert not found(frame.format(other), frame.format(one))


@pytest.mark.parametrize(("one", "other"), pairs(DIFFERENT))
def test_another_number_unit_or_answer_is_a_difference(one, other):
    for frame in ("{}", "so then {} she said"):
        assert found(frame.format(one), frame.format(other))
        assert found(frame.format(other), frame.format(one))


@given(st.text("0125", min_size=1, max_size=5), st.integers(0, 3), st.integers(-3, 3))
def test_a_moved_decimal_point_is_always_a_difference(digits, places, shift):
    one, other = (f"{int(digits) / 10**power:.12g}" for power in (places, max(0, places + shift)))
    assert bool(found(f"take {one} mg", f"take {other} mg")) == (one != other)


@pytest.mark.parametrize("length", [10, 60, 500])
def test_an_invented_skipped_or_repeated_passage_is_one_difference(length):
    said = speech(1200, seed=length)
    invented = said[:600] + speech(length, seed=0) + said[600:]
    skipped = said[:600] + said[600 + length :]
    repeated = said[:600] + said[600 - length :]
    for written in (invented, skipped, repeated):
        comparison = compare([*written[:-20], "metformin", *written[-19:]], said)
        passage, later = comparison.differences
        assert min(passage.stop - passage.first, passage.other_stop - passage.other_first) == 0
        assert comparison.ours.words[later.first : later.stop] == ["metformin"]


@given(st.integers(0, 10_000))
def test_the_no_that_is_missing_is_the_one_before_what_it_denies(seed):
    before, after = speech(30, seed), speech(30, seed + 1)
    written = ["cough", *before, "No,", "headaches.", *after, "fever"]
    comparison = compare(written, [*before, "no", "no", "headaches", *after])
    gap = comparison.differences[1]
    assert written[comparison.ours.token_span(gap.first, gap.stop)[0]] == "headaches."


@pytest.mark.parametrize("phrase", ["no", "thank you", "any any sputum", "I do not have any pain"])
def test_a_loop_is_one_difference(phrase):
    assert len(found(f"well {f'{phrase} ' * 50} at night", f"well {phrase} at night")) == 1


def test_unrelated_texts_of_20000_words_are_compared():
    comparison = compare(speech(20_000, seed=1), speech(20_000, seed=2))
    assert sum(run.stop - run.first for run in comparison.differences) > 15_000


TOKENS = st.lists(
    st.sampled_from(split_words(SAME + DIFFERENT)) | st.text(min_size=1, max_size=6), max_size=12
)


@given(TOKENS)
def test_a_text_never_differs_from_itself(tokens):
    assert not compare(tokens, tokens).differences


@given(TOKENS, TOKENS)
def test_each_word_is_either_disputed_or_agreed(tokens, others):
    comparison = compare(tokens, others)
    disputed = [at for run in comparison.differences for at in range(run.first, run.stop)]
    agreed = [at for at, _, _ in comparison.agreements()]
    assert sorted(disputed + agreed) == list(range(len(comparison.ours.words)))
    for side in (comparison.ours, comparison.theirs):
        assert side.owners == sorted(side.owners)
        assert len(side.spoken) == len(side.counts) == len(side.tokens)
