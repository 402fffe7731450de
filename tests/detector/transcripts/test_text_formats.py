"""One short exchange, as subtitles, tables, stamped text, CTM and TextGrid."""

import pytest

from detector.errors import BadInputError
from detector.transcripts.reading import read_transcript
from detector.transcripts.values import Word

GUID = "0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f"
EXCHANGE = [("Ana Roe", "Any pain, José?", 1000, 2500), ("Tom", "No.", 3000, 4000)]


def tier(name, *intervals):
    rows = "".join(
        f' intervals [{at}]:\n xmin = {start}\n xmax = {end}\n text = "{text}"\n'
        for at, (start, end, text) in enumerate(intervals, 1)
    )
    head = f'class = "IntervalTier"\nname = "{name}"\nxmin = 0\nxmax = 4\n'
    return f"item [1]:\n{head}intervals: size = {len(intervals)}\n{rows}"


def textgrid(*tiers):
    head = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\nxmax = 4\n'
    return f"{head}tiers? <exists>\nsize = {len(tiers)}\nitem []:\n{''.join(tiers)}"


TIMED = {
    "SRT": "1\n00:00:01,000 --> 00:00:02,500\nAna Roe: <i>Any pain,</i>\nJosé?\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\n{\\an8}Tom: No.\n",
    "Teams": f"WEBVTT\n\n{GUID}/1-0\n00:00:01.000 --> 00:00:02.500\n<v Ana Roe>Any pain,\n"
    f"Jos&eacute;?</v>\n\n{GUID}/2-0\n00:00:03.000 --> 00:00:04.000\n<v.loud Tom>No.</v>\n",
    "short times": "WEBVTT\n\nNOTE made today\n\n1.000 --> 0:02.500 align:start\n"
    "<v Ana Roe>Any pain, José?\n\nNOTE a remark\n\n3.000 --> 4.000\n<v Tom>No.\n",
    "old Teams": "0:0:1.0 --> 0:0:2.500\nAna Roe\nAny pain, José?\n0:0:3.0 --> 0:0:4.0\nTom\nNo.",
    "SBV": "0:00:01.000,0:00:02.500\nAna Roe: Any pain, José?\n\n0:00:03.000,0:00:04.000\nTom: No.",
    "console": "[00:01.000 --> 00:02.500] Ana Roe: Any pain, José?\n[3.00s -> 4.00s] Tom: No.",
    "CSV": 'speaker,start,end,text\nAna Roe,1,2.5,"Any pain, José?"\n,,,\nTom,3,4,No.\n',
    "CSV unquoted": "start,end,speaker,text\n1,2.5,Ana Roe,Any pain, José?\n3,4,Tom,No.\n",
    "semicolons": "Start Time;End Time;Speaker Name;Text\n1,0;2,5;Ana Roe;Any pain, José?\n"
    "3;4;Tom;No.\n",
    "TSV in ms": "start\tend\ttext\n1000\t2500\tAna Roe: Any pain, José?\n3000\t4000\tTom: No.",
    "durations": "start_ms|duration_ms|speaker|text\n1000|1500|Ana Roe|Any pain, José?\n"
    "3000|1000|Tom|No.",
    "no header": "Ana Roe\t00:00:01.0\t00:00:02.5\tAny pain, José?\nTom\t00:00:03\t00:00:04\tNo.",
    "TextGrid": textgrid(
        tier("Tom", (0, 3, ""), (3, 4, "<UNIN/> No.")),
        tier("Ana Roe", (1, 2.5, "Any <UNSURE>pain,</UNSURE> José?")),
        tier("phones", (1, 2, "e")),
    ),
    "short TextGrid": 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n4\n<exists>\n3\n'
    '"TextTier"\n"bell"\n0\n4\n1\n2\n"ding"\n'
    '"IntervalTier"\n"Ana Roe"\n0\n4\n1\n1\n2.5\n"Any pain, José?"\n'
    '"IntervalTier"\n"Tom"\n0\n4\n1\n3\n4\n"No."',
}
STAMPED = {
    "Otter": "Ana Roe  0:01  \nAny pain, José?\n\nTom  0:03  \nNo.\n\nTranscribed by https://otter.ai",
    "Teams": "Visit-Meeting Recording\nJune 3, 2026, 4:00PM\n4s\nAna Roe started transcription\n"
    "Ana Roe   0:01\nAny pain,\nJosé?\nTom   0:03\nNo.\nAna Roe stopped transcription",
    "Zoom": "[Ana Roe] 00:00:01\nAny pain, José?\n\n[Tom] 00:00:03\nNo.",
    "Rev": "Ana Roe (00:01):\nAny pain, José?\nTom (00:03):\nNo.",
    "inline": "Ana Roe: [00:01] Any pain, José?\nTom: [00:03] No.",
    "table": "Time\tSpeaker\tText\n0:01\tAna Roe\tAny pain, José?\n0:03\tTom\tNo.",
}
SAVED = {
    "as it is": str.encode,
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "blank rows": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "title": lambda text: f"Clinic visit, 3 June\n{text}".encode(),
}


def read(text):
    content = text if isinstance(text, bytes) else text.encode()
    return [(s.speaker, s.text, s.start_ms, s.end_ms) for s in read_transcript(content).segments]


@pytest.mark.parametrize("layout", TIMED)
def test_a_timed_layout_reads_the_same_however_it_was_saved(layout):
    assert {how: read(save(TIMED[layout])) for how, save in SAVED.items()} == dict.fromkeys(
        SAVED, EXCHANGE
    )


@pytest.mark.parametrize("layout", STAMPED)
def test_a_stamped_turn_lasts_until_the_next(layout):
    turns = [("Ana Roe", "Any pain, José?", 1000, 3000), ("Tom", "No.", 3000, 3000)]
    assert {how: read(save(STAMPED[layout])) for how, save in SAVED.items()} == dict.fromkeys(
        SAVED, turns
    )


def test_times_of_day_count_from_the_first():
    turns = read("[Ana] 14:30:05\nAny pain?\n[Tom] 14:30:07\nNo.")
    assert [start_ms for _, _, start_ms, _ in turns] == [0, 2000]


def test_words_own_transcription_has_the_time_before_the_speaker():
    text = "Audio file\nvisit.mp3\nTranscript\n00:00:01 Speaker 1\nAny pain?"
    assert read(text) == [("Speaker 1", "Any pain?", 1000, 1000)]


def test_old_teams_milliseconds_are_a_whole_number():
    assert read("WEBVTT\n\n0:14:23.90 --> 0:14:23.500\nNo.") == [(None, "No.", 863_090, 863_500)]
    assert read("1\n00:00:01,5 --> 00:00:02,25\nNo.") == [(None, "No.", 1_500, 2_250)]


def cues(*texts):
    return "".join(
        f"{at}\n00:00:{at:02},000 --> 00:00:{at + 1:02},000\n{text}\n\n"
        for at, text in enumerate(texts, 1)
    )


def test_overlapping_cues_keep_their_order_and_times():
    text = "WEBVTT\n\n0:0:0.0 --> 0:0:3.0\n<v Ana>So\n\n0:0:1.0 --> 0:0:2.0\n<v Tom>Yes<v Eva>No"
    assert read(text) == [
        ("Ana", "So", 0, 3000),
        ("Tom", "Yes", 1000, 2000),
        ("Eva", "No", 1000, 2000),
    ]


def test_a_speaker_named_only_at_a_change_goes_on_speaking():
    turns = read(cues("Ana: Any", "pain", "at all?", "Tom: Plan:", "250"))
    assert [turn[:2] for turn in turns[2:]] == [
        ("Ana", "at all?"),
        ("Tom", "Plan:"),
        ("Tom", "250"),
    ]


def test_full_names_are_speakers_though_the_first_cue_has_none():
    turns = read(cues("Welcome.", "Ana Roe: Any", "pain?", "Tom Lee: No."))
    assert [turn[0] for turn in turns] == [None, "Ana Roe", "Ana Roe", "Tom Lee"]


def test_a_tier_is_left_out_only_for_a_whole_word_of_its_name():
    tiers = (tier(name, (1, 2, "No.")) for name in ("Dr. Stone", "Microphone 2", "Ana - phones"))
    assert [turn[0] for turn in read(textgrid(*tiers))] == ["Dr. Stone", "Microphone 2"]
    assert read(textgrid(tier("segments", (1, 2, "No pain.")))) == [(None, "No pain.", 1000, 2000)]


def test_a_channel_that_nearly_repeats_another_is_read_once_but_a_returned_greeting_twice():
    def rows(channel, words, first=0):
        return "".join(f"v {channel} {at / 4} 0.2 {w}\n" for at, w in enumerate(words, first))

    said = [f"word{at}" for at in range(30)]
    twins = rows("a", said) + rows("b", ["so", *said[1:]])
    assert read(twins) == [(None, " ".join(said), 0, 7450)]
    assert len(read(rows("a", ["hello"]) + rows("b", ["hello"], 8))) == 2


def test_an_answer_that_only_the_second_of_two_like_channels_caught_is_kept():
    both = [f"v {channel} {at / 4} 0.2 word{at}" for channel in "ab" for at in range(30)]
    *_, answer = read("\n".join([*both, "v b 12 0.5 never"]))
    assert answer == (None, "never", 12_000, 12_500)


def test_zoom_names_are_whatever_people_typed():
    turns = read(cues("ana's iPhone (2): Any", "ana's iPhone (2): pain?", "tom | ward 3: No."))
    assert [turn[0] for turn in turns] == ["ana's iPhone (2)"] * 2 + ["tom | ward 3"]


def test_rolling_captions_give_each_word_once_with_its_time():
    text = cues("any<00:00:01.500><c> pain</c>", "any pain", "any pain\nnot<00:00:03.200> much")
    assert read_transcript(text.encode()).words == [
        Word("any", 1000, 1500),
        Word("pain", 1500, 2000),
        Word("not", 3000, 3200),
        Word("much", 3200, 4000),
    ]


def test_karaoke_gives_a_line_once_but_an_engines_loop_stays_to_be_seen():
    assert read(cues("<u>No</u> pain", "No <u>pain</u>")) == [(None, "No pain", 1000, 3000)]
    assert len(read(cues("you", "you", "you"))) == 3


def test_what_only_looks_like_markup_is_kept():
    assert read(cues("<5 mg <unk> R&D"))[0][1] == "<5 mg <unk> R&D"


def test_ctm_is_put_in_time_order_with_a_speaker_for_each_channel():
    text = ";; made today\nv B 2 0,5 no 0.8\nv A 1.2 0.3 pain -1\nv A 1.2 0.3 ?\nv A 1 0.2 any\n"
    assert read(text) == [("Channel A", "any pain?", 1000, 1500), ("Channel B", "no", 2000, 2500)]
    assert [w.confidence for w in read_transcript(text.encode()).words] == [None, None, 0.8]


@pytest.mark.parametrize(
    "text",
    [
        "word,start,end,confidence\nNo,1,2,0.5\npain,2,3,0.5",
        "Ana_00001_audio 1 1.0 1.0 No 0.5\nAna_00002_audio 1 2.0 1.0 pain 0.5",
        textgrid(tier("phrase", (1, 3, "No pain")), tier("words", (1, 2, "No"), (2, 3, "pain"))),
    ],
)
def test_a_row_for_each_word_times_the_words_of_one_segment(text):
    [segment] = read_transcript(text.encode()).segments
    assert [(w.text, w.start_ms) for w in segment.words] == [("No", 1000), ("pain", 2000)]


def test_whispers_tsv_has_no_quoting():
    turns = read('start\tend\ttext\n0\t900\t"Rest,\n900\t2000\the said."')
    assert [turn[1] for turn in turns] == ['"Rest,', 'he said."']


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (cues("Any") + "2\n00:00:0x,000 --> 00:00:04,000\npain", "line 6 has times"),
        ("start,end,text\n0,1,Any\nsoon,2,pain", "line 3 has a time"),
        ("start,end,text\n0,5,1,5,Any", "line 2 has more cells"),
        ("start,end,text\n0,1,Any\npain", "line 3 has fewer cells"),
        ('start,end,text\n0,1,"Any\n1,2,pain', "quotation mark"),
        ("dataset,encounter,dialogue\na,b,Any pain?", "no column is named"),
        ("start,end,speaker\n0,1,Ana\n1,2,Tom", "no column is named"),
        ("v 1 0 1 any\n" * 4 + "v 1 pain", "line 5 is not a row"),
        (TIMED["TextGrid"][:-40], "ends before its last interval"),
    ],
    ids=lambda value: value[:12],
)
def test_a_broken_file_is_refused_with_the_place_and_the_cause(text, cause):
    with pytest.raises(BadInputError, match=cause):
        read(text)
