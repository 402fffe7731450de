"""One short exchange, in each engine's layouts."""

import json

import pytest

from detector.errors import BadInputError
from detector.transcripts.reading import read_transcript, recognise
from detector.transcripts.values import Word

# speaker, word, punctuation, start, end
SAID = [(0, "Any", "", 0.0, 0.4), (0, "pain", "?", 0.4, 0.9), (1, "No", ".", 1.5, 2.0)]
TURNS = [SAID[:2], SAID[2:]]
WORDS = [Word("Any", 0, 400, 0.9), Word("pain?", 400, 900, 0.9), Word("No.", 1500, 2000, 0.9)]


def text(turn):
    return " ".join(word + mark for _, word, mark, _, _ in turn)


def with_marks(said, word_item, mark_item):
    return [
        item
        for speaker, word, mark, start, end in said
        for item in (word_item(speaker, word, start, end), mark and mark_item(mark))
        if item
    ]


def google_words(said, time=lambda s: f"{s}s", keys=("startTime", "endTime"), tag=None):
    return [
        {"word": word + mark, keys[1]: time(end), "confidence": 0.9}
        | ({keys[0]: time(start)} if start else {})
        | (tag(speaker) if tag else {})
        for speaker, word, mark, start, end in said
    ]


def google_result(turn, **how):
    return {"alternatives": [{"transcript": text(turn), "words": google_words(turn, **how)}, {}]}


def nanos(seconds):
    return {"seconds": str(int(seconds)), "nanos": round(seconds % 1 * 1e9)}


GOOGLE_V2 = [
    google_result(turn, keys=("startOffset", "endOffset"), tag=lambda s: {"speakerLabel": f"{s}"})
    for turn in TURNS
]
GOOGLE_TAGS = {"alternatives": [{"words": google_words(SAID, tag=lambda s: {"speakerTag": s + 1})}]}


def aws_items(said, labelled=False):
    return with_marks(
        said,
        lambda speaker, word, start, end: (
            {"start_time": f"{start}", "end_time": f"{end}", "type": "pronunciation"}
            | {"alternatives": [{"confidence": "0.9", "content": word}, {"content": "other"}]}
            | ({"speaker_label": f"spk_{speaker}"} if labelled else {})
        ),
        lambda mark: {"type": "punctuation", "alternatives": [{"content": mark}]},
    )


def aws_flat(said, start_key, end_key, scale=1):
    return with_marks(
        said,
        lambda speaker, word, start, end: (
            {start_key: start * scale, end_key: end * scale, "Content": word}
            | {"Type": "pronunciation", "Confidence": 0.9, "Speaker": f"{speaker}"}
        ),
        lambda mark: {"Type": "PUNCTUATION", "Content": mark, start_key: 0, end_key: 0},
    )


def aws_event(turn, is_partial):
    result = {"Alternatives": [{"Items": aws_flat(turn, "StartTime", "EndTime")}]}
    return {"Transcript": {"Results": [result | {"IsPartial": is_partial}]}}


def azure_phrase(turn, times):
    words = [{"Word": w.lower(), "Confidence": 0.9} | times(s, e) for _, w, _, s, e in turn]
    best = {"Lexical": "not this", "Display": text(turn), "Words": words}
    return {"RecognitionStatus": "Success", "NBest": [best]} | times(turn[0][3], turn[-1][4])


def ticks(start, end):
    return {"Offset": round(start * 1e7), "Duration": round((end - start) * 1e7)}


def iso(start, end):
    return {"offset": f"PT0M{start}S", "duration": f"PT{end - start:.2f}S"}


def azure_fast(turn, suffix):
    def times(start, end):
        return {f"offset{suffix}": start * 1000, f"duration{suffix}": (end - start) * 1000}

    words = [{"text": word + mark} | times(start, end) for _, word, mark, start, end in turn]
    phrase = {"speaker": turn[0][0], "text": text(turn), "words": words, "confidence": 0.9}
    return phrase | times(turn[0][3], turn[-1][4])


def deepgram(said, diarized=True):
    words = [
        {"word": word.lower(), "punctuated_word": word + mark, "start": start, "end": end}
        | {"confidence": 0.9, "speaker": speaker if diarized else None}
        for speaker, word, mark, start, end in said
    ]
    return {"alternatives": [{"transcript": text(said), "words": words}]}


def assembly(said):
    words = [
        {"text": word + mark, "start": int(start * 1000), "end": int(end * 1000)}
        | {"confidence": 0.9, "speaker": "AB"[speaker]}
        for speaker, word, mark, start, end in said
    ]
    return {"text": text(said), "words": words}


def speechmatics(said):
    return with_marks(
        said,
        lambda speaker, word, start, end: (
            {"type": "word", "start_time": start, "end_time": end}
            | {"alternatives": [{"content": word, "confidence": 0.9, "speaker": f"S{speaker}"}]}
        ),
        lambda mark: {"type": "punctuation", "alternatives": [{"content": mark}]},
    )


def rev(turn):
    elements = with_marks(
        turn,
        lambda _, word, start, end: {"value": word, "ts": start, "end_ts": end, "confidence": 0.9},
        lambda mark: {"type": "punct", "value": mark},
    )
    return {"speaker": turn[0][0], "elements": [*elements, {"type": "punct", "value": " "}]}


def cpp(turn):
    def token(text, start, end):
        return {"text": text, "offsets": {"from": start * 1000, "to": end * 1000}, "p": 0.9}

    pieces = [
        token(piece, start, end)
        for _, word, mark, start, end in turn
        for piece in (f" {word[:1]}", word[1:], mark)
    ]
    whole = token(f" {text(turn)}", turn[0][3], turn[-1][4])
    return whole | {"tokens": [token("[_BEG_]", 0, 0), *pieces], "speaker": f"{turn[0][0]}"}


def whisperx(turn):
    words = [{"word": w + m, "start": s, "end": e, "score": 0.9} for _, w, m, s, e in turn]
    return {"text": text(turn), "words": words, "speaker": f"SPEAKER_0{turn[0][0]}"}


# fmt: off
LAYOUTS = {
    "google v1 diarized": {"results": [*map(google_result, TURNS), GOOGLE_TAGS]},
    "google operation": {"response": {"results": [
        google_result(turn, time=nanos, keys=("start_time", "end_time")) | {"channel_tag": at + 1}
        for at, turn in enumerate(TURNS)]}},
    "google v2": {"results": [*GOOGLE_V2, {"resultEndOffset": "9s"}]},
    "google v2 batch": {"results": {"gs://a/b": {"inlineResult": {"transcript": {
        "results": GOOGLE_V2}}}}},
    "google stream": [{"results": [GOOGLE_V2[1] | {"stability": 0.01}]},
                      *({"results": [result | {"isFinal": True}]} for result in GOOGLE_V2)],
    "aws": {"results": {"transcripts": [], "items": aws_items(SAID, labelled=True)}},
    "aws speakers apart": {"results": {"items": aws_items(SAID), "speaker_labels": {"segments": [
        {"start_time": f"{turn[0][3]}", "speaker_label": f"spk_{turn[0][0]}"} for turn in TURNS]}}},
    "aws channels": {"results": {"items": aws_items(SAID), "channel_labels": {"channels": [
        {"channel_label": f"ch_{at}", "items": aws_items(TURNS[at])} for at in (1, 0)]}}},
    "aws stream": [aws_event(turn, is_partial) for turn in TURNS for is_partial in (True, False)],
    "aws healthscribe": {"Conversation": {
        "TranscriptItems": aws_flat(SAID, "BeginAudioTime", "EndAudioTime"),
        "TranscriptSegments": [
            {"Content": text(turn), "ParticipantDetails": {"ParticipantRole": role}}
            for turn, role in zip(TURNS, ["CLINICIAN_0", "PATIENT_0"], strict=True)]}},
    "aws call analytics": {"Transcript": [
        {"Content": text(turn), "ParticipantRole": role, "BeginOffsetMillis": 0,
         "EndOffsetMillis": 9,
         "Items": aws_flat(turn, "BeginOffsetMillis", "EndOffsetMillis", 1000)}
        for turn, role in zip(TURNS, ["AGENT", "CUSTOMER"], strict=True)]},
    "azure batch": {"recognizedPhrases": [
        azure_phrase(TURNS[at], iso) | {"channel": at} for at in (1, 0)]},
    "azure mono as stereo": {"recognizedPhrases": [
        azure_phrase(turn, iso) | {"channel": channel, "speaker": turn[0][0]}
        for channel in (0, 1) for turn in TURNS]},
    "azure v2": {"AudioFileResults": [
        {"SegmentResults": [azure_phrase(turn, ticks)]} for turn in TURNS]},
    "azure sdk": [{"RecognitionStatus": "NoMatch"},
                  *(azure_phrase(t, ticks) | {"SpeakerId": f"Guest-{t[0][0]}"} for t in TURNS)],
    "azure fast": {"phrases": [azure_fast(turn, "Milliseconds") for turn in TURNS]},
    "azure fast preview": {"combinedPhrases": [], "phrases": [azure_fast(t, "") for t in TURNS]},
    "deepgram": {"results": {"channels": [deepgram(SAID)], "utterances": [{"transcript": "x"}]}},
    "deepgram channels": {"results": {"channels": [deepgram(turn, False) for turn in TURNS]}},
    "deepgram stream": [{"type": "Metadata"}, *({"channel": deepgram(turn), "is_final": is_final}
                        for turn in TURNS for is_final in (False, True))],
    "assemblyai": assembly(SAID) | {"status": "completed", "utterances": None},
    "assemblyai utterances": assembly(SAID) | {"audio_url": "", "utterances": [
        *map(assembly, TURNS)]},
    "assemblyai stream": [assembly(turn[:count]) | {"turn_order": at}
                          for at, turn in enumerate(TURNS) for count in (1, 2)],
    "speechmatics": {"format": "2.9", "results": speechmatics(SAID)},
    "speechmatics stream": [{"message": f"Add{kind}Transcript", "results": speechmatics(turn)}
                            for turn in TURNS for kind in ("Partial", "")],
    "speechmatics v1": {
        "speakers": [{"name": "F1", "time": "0.0"}, {"name": "M1", "time": "1.5"}],
        "words": with_marks(SAID, lambda _, word, start, end: {
            "name": word, "time": f"{start}", "duration": f"{end - start}", "confidence": "0.9",
        }, lambda mark: {"name": mark})},
    "rev": {"monologues": [*map(rev, TURNS)]},
    "rev stream": [rev(turn) | {"type": kind} for turn in TURNS for kind in ("partial", "final")],
    "whisper cpp": {"transcription": [*map(cpp, TURNS)]},
    "whisper x": {"segments": [*map(whisperx, TURNS)], "word_segments": [{"word": "again"}]},
    "whisper list": [*map(whisperx, TURNS)],
}
# fmt: on


def read(document):
    return read_transcript(json.dumps(document).encode(), "visit.json")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_words_with_times_confidences_and_speakers(layout):
    found = recognise(json.dumps(LAYOUTS[layout]).encode(), "misnamed.txt")
    doctor, patient = found.transcript.segments
    assert found.engine == layout.split()[0]
    assert found.transcript.words == WORDS
    assert len({doctor.speaker, patient.speaker} - {None}) == 2


def test_a_stream_may_be_saved_with_a_message_on_each_line():
    lines = "\n".join(map(json.dumps, LAYOUTS["deepgram stream"]))
    assert read_transcript(lines.encode()).words == WORDS


@pytest.mark.parametrize("layout", ["aws", "deepgram", "speechmatics", "rev"])
def test_a_stream_that_was_closed_mid_sentence_keeps_its_last_partial(layout):
    assert read(LAYOUTS[f"{layout} stream"][:-1]).words == WORDS


def test_googles_partials_need_no_stability_and_only_the_last_are_read():
    first, last = GOOGLE_V2
    results = [first, first | {"isFinal": True}, first, last]
    assert read([{"results": [result]} for result in results]).words == WORDS


def test_deepgram_flux_gives_each_turn_once_even_if_the_last_never_ended():
    events = [("Update", SAID[:1]), ("EndOfTurn", TURNS[0]), ("Update", TURNS[1])]
    stream = [{"type": "TurnInfo", "event": e, "transcript": text(turn)} for e, turn in events]
    assert [segment.text for segment in read(stream).segments] == ["Any pain?", "No."]


def test_assemblyai_loses_no_turn_to_a_reconnection_or_to_a_language_models_answer():
    answer = {"type": "LLMGatewayResponse", "turn_order": 0, "transcript": "Any pain?", "data": {}}
    first, second = (assembly(turn) | {"type": "Turn", "turn_order": 0} for turn in TURNS)
    assert read([{"type": "Begin"}, first, answer, {"type": "Begin"}, second]).words == WORDS


def test_an_aws_medical_stream_marks_a_change_of_speaker_with_an_empty_item():
    event = aws_event(SAID, is_partial=False)
    change = {"Type": "speaker-change", "StartTime": 1.5, "EndTime": 1.5}
    event["Transcript"]["Results"][0]["Alternatives"][0]["Items"].insert(3, change)
    assert read(event).words == WORDS


def test_azures_sdk_names_a_displayed_word_as_it_names_a_spoken_one():
    phrase = azure_phrase(SAID, ticks)
    phrase["NBest"][0]["DisplayWords"] = phrase["NBest"][0]["Words"]
    assert read(phrase).words == WORDS


def test_google_without_word_times_has_each_result_end_where_the_next_begins():
    results = [
        {"alternatives": [{"transcript": text(turn)}], "resultEndTime": f"{turn[-1][4]}s"}
        for turn in TURNS
    ]
    assert [s.span_ms for s in read({"results": results}).segments] == [(0, 900), (900, 2000)]


def test_azures_displayed_text_wins_over_its_spoken_words():
    spoken = [(0, word, "", at, at + 1) for at, word in enumerate(["Take", "two", "fifty", "now"])]
    phrase = azure_phrase(spoken, ticks)
    phrase["NBest"][0]["Display"] = "Take 250 now."
    words = read(phrase).words
    assert ([word.text for word in words], words[-1].start_ms) == (["Take", "250", "now."], 3000)


def test_speechmatics_punctuation_attaches_to_the_side_that_it_names():
    items = speechmatics([(0, "X", "-", 0, 0), (0, "ray", "(", 0, 0), (0, "left", ")", 0, 0)])
    items[1]["attaches_to"], items[3]["attaches_to"] = "both", "next"
    assert read({"results": items}).segments[0].text == "X-ray (left)"


def test_whisper_cpp_with_a_token_in_each_segment_gives_whole_words():
    tokens = [token for turn in TURNS for token in cpp(turn)["tokens"][1:]]
    assert read({"transcription": tokens}).words == [
        Word(word.text, word.start_ms, word.end_ms) for word in WORDS
    ]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"name": "visit", "notes": ["Any pain?"]}, "no layout"),
        ([1, 2, 3], "no layout"),
        ({"ClinicalDocumentation": {}}, "HealthScribe's summary"),
        ({"TranscriptionJob": {}}, "describes an AWS job"),
        ({"audio_url": "", "status": "queued"}, "had not finished"),
        ({"results": {n: {"transcript": {"results": []}} for n in "ab"}}, "several recordings"),
        ({"monologues": [{"terms": []}]}, "looks like Rev JSON, but a part is malformed"),
        ([{"resourceType": "DocumentReference"}] * 2, "several FHIR documents"),
        ({"format": "earmark", "version": 2}, "a later version"),
        ({"resourceType": "DocumentReference", "content": [{"attachment": {"url": "a"}}]}, "links"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_json_that_holds_no_transcript_is_refused_with_its_cause(document, cause):
    with pytest.raises(BadInputError, match=f"^visit.json: .*{cause}"):
        read(document)


@pytest.mark.parametrize(("scores", "read"), [([0, 0], [None, None]), ([0, 0.9], [0, 0.9])])
def test_confidences_that_are_all_zero_are_none(scores, read):
    words = [
        {"Word": word, "Offset": at, "Duration": 1, "Confidence": score}
        for at, (word, score) in enumerate(zip(["any", "pain"], scores, strict=True))
    ]
    result = {"NBest": [{"Display": "Any pain?", "Words": words}]}
    assert [word.confidence for word in read_transcript(json.dumps(result).encode()).words] == read
