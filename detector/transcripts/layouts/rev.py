"""Rev AI, batch and streaming, and the JSON of Rev's human service."""

from detector.transcripts.assembling import Said, attach, engine_speaker, in_segments
from detector.transcripts.layouts import Json, first_of, settled
from detector.transcripts.times import span
from detector.transcripts.values import Segment, Word
from detector.transcripts.words import confidence, is_spoken

NAME, ENGINE = "Rev JSON", "rev"


def matches(message: Json) -> bool:
    is_streamed = message.get("type") in ("final", "partial") and "elements" in message
    return is_streamed or "monologues" in message


def read(messages: list[Json]) -> list[Segment]:
    finals = settled(messages, lambda message: message.get("type") != "partial")
    monologues = [part for message in finals for part in message.get("monologues", [message])]
    return [segment for monologue in monologues for segment in in_segments(_said(monologue))]


def _said(monologue: Json) -> list[Said]:
    name = (monologue.get("speakerinfo") or {}).get("displayname") or monologue.get("speakername")
    speaker = engine_speaker(name or first_of(monologue, "speaker", "speakerid"))
    said: list[Said] = []
    follows_a_space = True
    for element in monologue["elements"]:
        text = element.get("value") or ""
        is_mark = not is_spoken(text) and text[:1].strip()
        if is_mark and not follows_a_space:
            attach(said, text.rstrip())
        elif text.strip():
            start, end = (
                first_of(element, "ts", "timestamp"),
                first_of(element, "endts", "endtimestamp"),
            )
            word = Word(text.strip(), *span(start, end), confidence(element.get("confidence")))
            said.append((speaker, word))
        follows_a_space = text[-1:].isspace()
    return said
