"""Amazon Transcribe and Transcribe Medical (batch and streaming), Call Analytics, HealthScribe."""

from collections import defaultdict
from collections.abc import Callable

from detector.transcripts.assembling import (
    Said,
    attach,
    engine_speaker,
    in_segments,
    speaker_at,
)
from detector.transcripts.channels import merged_channels
from detector.transcripts.layouts import Json, first_of, settled
from detector.transcripts.limits import UnreadableError
from detector.transcripts.times import Span, span, to_ms
from detector.transcripts.values import Segment, Word
from detector.transcripts.words import all_timed_by, confidence, tidy_words, untimed_words

NAME, ENGINE = "AWS JSON", "aws"


def matches(message: Json) -> bool:
    match message.get("transcriptevent") or message:
        case (
            {"results": {"transcripts": _} | {"items": _} | {"channellabels": _}}
            | {"conversation": {"transcriptitems": _} | {"transcriptsegments": _}}
            | {
                "transcript": {"results": [] | [{"ispartial": _}, *_]}
                | [{"beginoffsetmillis": _}, *_]
            }
            | {"ispartial": _, "alternatives": _}
            | {"clinicaldocumentation": _}
            | {"transcriptionjob": _}
            | {"medicaltranscriptionjob": _}
        ):
            return True
    return False


def read(messages: list[Json]) -> list[Segment]:
    match messages[0]:
        case {"clinicaldocumentation": _}:
            raise UnreadableError("this is HealthScribe's summary; give its transcript.json")
        case {"transcriptionjob": _} | {"medicaltranscriptionjob": _}:
            raise UnreadableError("this describes an AWS job; give the transcript that it links to")
        case {"conversation": conversation}:
            return _turns(
                conversation.get("transcriptsegments"), conversation.get("transcriptitems")
            )
        case {"transcript": [*turns]}:
            return [part for turn in turns for part in _turns([turn], turn.get("items"))]
        case {"results": _}:
            return [segment for message in messages for segment in _batch(message["results"])]
    return _stream(messages)


def _batch(results: Json) -> list[Segment]:
    labels = results.get("speakerlabels") or []
    speaker_of = speaker_at(
        (to_ms(turn["starttime"]), engine_speaker(turn["speakerlabel"]))
        for group in (labels if isinstance(labels, list) else [labels])
        for turn in group.get("segments") or []
    )
    if channels := (results.get("channellabels") or {}).get("channels"):  # `items` repeats these
        return merged_channels(
            {c["channellabel"]: in_segments(_said(c["items"], speaker_of)) for c in channels}
        )
    if results.get("items"):
        return in_segments(_said(results["items"], speaker_of))
    return [Segment(untimed_words(whole["transcript"])) for whole in results["transcripts"]]


def _stream(messages: list[Json]) -> list[Segment]:
    results: list[Json] = []
    for message in messages:
        transcript = (message.get("transcriptevent") or message).get("transcript")
        results += transcript["results"] if transcript else [message]
    channels: dict[object, list[Segment]] = defaultdict(list)
    for result in settled(results, lambda r: not r["ispartial"], lambda r: r.get("channelid")):
        if result["alternatives"]:
            said = _said(result["alternatives"][0]["items"])
            channels[result.get("channelid")] += in_segments(said)
    return merged_channels(channels)


def _turns(turns: list[Json] | None, items: list[Json] | None) -> list[Segment]:
    """The turns have the text and its speakers, and the items its times."""
    said = _said(items or [])
    segments = [
        Segment(
            untimed_words(turn["content"]),
            engine_speaker((turn.get("participantdetails") or turn).get("participantrole")),
            *_span(turn),
        )
        for turn in turns or []
    ]
    return all_timed_by(segments, tidy_words(w for _, w in said)) if turns else in_segments(said)


def _said(
    items: list[Json], speaker_of: Callable[[Word], str | None] = lambda _: None
) -> list[Said]:
    said: list[Said] = []
    for item in items:
        best = item["alternatives"][0] if "alternatives" in item else item
        if str(first_of(item, "type", "itemtype")).lower() == "punctuation":
            attach(said, best["content"])
        elif (best.get("content") or "").strip():
            score = (best.get("redactions") or [best])[0].get("confidence")
            word = Word(best["content"], *_span(item), confidence(score))
            speaker = engine_speaker(first_of(item, "speakerlabel", "speaker"))
            said.append((speaker or speaker_of(word), word))
    return said


def _span(entry: Json) -> Span:
    if "beginoffsetmillis" in entry:
        return span(entry["beginoffsetmillis"], entry["endoffsetmillis"], 1)
    if "beginaudiotime" in entry:
        return span(entry["beginaudiotime"], entry["endaudiotime"])
    return span(entry.get("starttime"), entry.get("endtime"))
