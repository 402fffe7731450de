"""Deepgram, prerecorded and live."""

from collections import defaultdict

from detector.transcripts.assembling import engine_speaker, in_segments
from detector.transcripts.channels import merged_channels
from detector.transcripts.layouts import Json, settled
from detector.transcripts.times import span
from detector.transcripts.values import Segment, Word
from detector.transcripts.words import confidence, untimed_words

NAME, ENGINE = "Deepgram JSON", "deepgram"


def matches(message: Json) -> bool:
    match message:
        case (
            {"results": {"channels": _} | {"utterances": _}}
            | {"channels": [{"alternatives": _}, *_]}
            | {"channel": {"alternatives": _}}
            | {"type": "TurnInfo"}
        ):
            return True
    return False


def read(messages: list[Json]) -> list[Segment]:
    channels: dict[object, list[Segment]] = defaultdict(list)
    for message in settled(messages, _is_final, _channel_of):
        results = message.get("results", message)
        if results.get("channels"):  # `utterances` repeats these
            for at, channel in enumerate(results["channels"]):
                channels[at] += _segments((channel["alternatives"] or [{}])[0])
        elif "utterances" in results:
            for utterance in results["utterances"]:
                channels[utterance.get("channel")] += _segments(utterance)
        elif "event" in message:
            channels[0] += _segments(message)
        elif "channel" in message:
            channels[_channel_of(message)] += _segments(message["channel"]["alternatives"][0])
    return merged_channels(channels)


def _is_final(message: Json) -> object:
    """Flux sends a turn again as it grows, and names the event instead."""
    return message.get("isfinal", message.get("event", "EndOfTurn") == "EndOfTurn")


def _channel_of(message: Json) -> int:
    return int((message.get("channelindex") or [0])[0])


def _segments(best: Json) -> list[Segment]:
    if not best.get("words"):
        return [Segment(untimed_words(best.get("transcript") or ""))]
    return in_segments(
        (
            engine_speaker(word.get("speaker")),
            Word(
                text, *span(word.get("start"), word.get("end")), confidence(word.get("confidence"))
            ),
        )
        for word in best["words"]
        if (text := (word.get("punctuatedword") or word["word"]).strip())
    )
