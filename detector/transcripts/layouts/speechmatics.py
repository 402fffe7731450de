"""Speechmatics: batch and real-time JSON, and the layout before them."""

from collections import defaultdict

from detector.transcripts.assembling import (
    Said,
    attach,
    engine_speaker,
    in_segments,
    speaker_at,
)
from detector.transcripts.channels import merged_channels
from detector.transcripts.layouts import Json, settled
from detector.transcripts.times import span, span_lasting, to_ms
from detector.transcripts.values import Segment, Word
from detector.transcripts.words import confidence

NAME, ENGINE = "Speechmatics JSON", "speechmatics"

_FINAL, _PARTIAL = "AddTranscript", "AddPartialTranscript"


def matches(message: Json) -> bool:
    match message:
        case (
            {"results": [{"starttime": _, "type": _} | {"alternatives": [{"content": _}, *_]}, *_]}
            | {"results": [], "format": _}
            | {"words": [{"name": _, "time": _}, *_]}
        ):
            return True
    return False


def read(messages: list[Json]) -> list[Segment]:
    if "words" in messages[0]:
        return in_segments(_first_layout(messages[0]))
    channels: dict[object, list[Json]] = defaultdict(list)
    transcripts = [m for m in messages if m.get("message", _FINAL) in (_FINAL, _PARTIAL)]
    finals = settled(
        transcripts, lambda m: m.get("message") != _PARTIAL, lambda m: m.get("channel")
    )
    for message in finals:
        for item in message["results"]:
            channel = item.get("channel") or message.get("channel")
            channels[channel] += item.get("writtenform") or [item]
    return merged_channels({name: in_segments(_said(items)) for name, items in channels.items()})


def _said(items: list[Json]) -> list[Said]:
    said: list[Said] = []
    opening, is_joined = "", False
    for item in items:
        best = (item.get("alternatives") or [{}])[0]
        text, side = best.get("content") or "", item.get("attachesto", "previous")
        is_mark = item.get("type") == "punctuation" and side != "none"
        if is_mark and side == "next":
            opening = text
        elif is_mark or (is_joined and said):
            attach(said, text)
        elif text.strip():
            times = span(item["starttime"], item["endtime"])
            word = Word(opening + text, *times, confidence(best.get("confidence")))
            said.append((engine_speaker(best.get("speaker")), word))
            opening = ""
        is_joined = is_mark and side == "both"
    return said


def _first_layout(message: Json) -> list[Said]:
    turns = message.get("speakers") or []
    speaker_of = speaker_at((to_ms(turn["time"]), engine_speaker(turn["name"])) for turn in turns)
    said: list[Said] = []
    for item in message["words"]:
        if item["name"].strip(".,?!"):
            times = span_lasting(item["time"], item["duration"])
            word = Word(item["name"], *times, confidence(item.get("confidence")))
            said.append((speaker_of(word), word))
        else:
            attach(said, item["name"])
    return said
