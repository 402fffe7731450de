"""Azure Speech: batch (v2 and v3), fast transcription, and the SDK's results as they arrive."""

from collections import defaultdict
from collections.abc import Iterator

from detector.transcripts.assembling import engine_speaker
from detector.transcripts.channels import in_time_order, merged_channels
from detector.transcripts.layouts import Json, first_of
from detector.transcripts.times import Span, span_lasting
from detector.transcripts.values import Segment, Word
from detector.transcripts.words import confidence, tidy_words, timed_by, untimed_words

NAME, ENGINE = "Azure JSON", "azure"

_TICK_MS = 1e-4
_TELLING_KEYS = {"recognizedphrases", "combinedphrases", "audiofileresults", "recognitionstatus"}


def matches(message: Json) -> bool:
    match message:
        case {"phrases": [{"offsetmilliseconds": _}, *_]} | {"nbest": list()}:
            return True
    return not _TELLING_KEYS.isdisjoint(message)


def read(messages: list[Json]) -> list[Segment]:
    channels: dict[object, list[Segment]] = defaultdict(list)
    for message in messages:
        unit_ms = 1 if "phrases" in message else _TICK_MS  # of a bare `offset`
        for phrase in _phrases(message):
            channel = first_of(phrase, "channel", "channelnumber") or 0
            channels[channel].append(_segment(phrase, unit_ms))
    return merged_channels({name: in_time_order(parts) for name, parts in channels.items()})


def _phrases(message: Json) -> Iterator[Json]:
    if "audiofileresults" in message:
        for at, file in enumerate(message["audiofileresults"]):  # a file for each channel
            yield from (
                {"channel": p.get("channelnumber") or at} | p for p in file["segmentresults"]
            )
    else:
        lists = ("recognizedphrases", "phrases", "combinedrecognizedphrases", "combinedphrases")
        yield from next(filter(None, map(message.get, lists)), [message])


def _segment(phrase: Json, unit_ms: float) -> Segment:
    """The displayed text is the transcript. `words` are as spoken: "twenty twenty" for 2020."""
    best = (phrase.get("nbest") or [phrase])[0]
    text = first_of(best, "display", "displaytext", "text", "lexical") or ""
    usual = best.get("confidence")
    timed = [
        Word(
            first_of(w, "word", "text"), *_span(w, unit_ms), confidence(w.get("confidence", usual))
        )
        for w in best.get("words") or []
    ]
    if displayed := best.get("displaywords"):
        scores = {word.start_ms: word.confidence for word in timed}
        texts = [first_of(word, "displaytext", "word") for word in displayed]
        spans = [_span(word, unit_ms) for word in displayed]
        timed = [
            Word(shown, *times, scores.get(times[0], confidence(usual)))
            for shown, times in zip(texts, spans, strict=True)
        ]
    words = timed_by(untimed_words(text), tidy_words(timed))
    speaker = engine_speaker(first_of(phrase, "speaker", "speakerid"))
    return Segment(words, speaker, *_span(phrase, unit_ms))


def _span(entry: Json, unit_ms: float) -> Span:
    if "offsetinticks" in entry:
        return span_lasting(entry["offsetinticks"], entry.get("durationinticks"), _TICK_MS)
    if "offsetmilliseconds" in entry:
        return span_lasting(entry["offsetmilliseconds"], entry.get("durationmilliseconds"), 1)
    return span_lasting(entry.get("offset"), entry.get("duration"), unit_ms)
