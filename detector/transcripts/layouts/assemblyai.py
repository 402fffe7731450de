"""AssemblyAI: a transcript, its sentences or paragraphs, or a stream. Times are milliseconds."""

from detector.transcripts.assembling import engine_speaker, in_segments
from detector.transcripts.layouts import Json, first_of, settled
from detector.transcripts.limits import UnreadableError
from detector.transcripts.times import span
from detector.transcripts.values import Segment, Word
from detector.transcripts.words import confidence, timed_by, untimed_words

NAME, ENGINE = "AssemblyAI JSON", "assemblyai"

_PARTS = ("utterances", "sentences", "paragraphs")
_TELLING_KEYS = {"audiourl", "acousticmodel", "turnorder", "audiostart"}


def matches(message: Json) -> bool:
    match next(filter(None, map(message.get, (*_PARTS, "words"))), None):
        case [{"text": str(), "start": int(), "end": int() as end, "confidence": _}, *_]:
            return end >= 20 or not _TELLING_KEYS.isdisjoint(message)
        case [{"text": str(), "start": int(), "speaker": _}, *_] if "utterances" in message:
            return True
    if message.get("type") == "Begin":  # of a stream
        return True
    return "segments" not in message and not _TELLING_KEYS.isdisjoint(message)


def read(messages: list[Json]) -> list[Segment]:
    finals: dict[object, Json] = {}
    session = 0  # after a reconnection, turns count from 0 again
    for at, message in enumerate(
        settled(messages, lambda message: message.get("messagetype") != "PartialTranscript")
    ):
        if message.get("status", "completed") != "completed":
            raise UnreadableError("AssemblyAI had not finished this transcript")
        session += message.get("type") == "Begin"
        if message.get("type") != "LLMGatewayResponse":  # it quotes a turn, without its times
            finals[session, message.get("turnorder", f"message {at}")] = message  # the latest wins
    return [
        segment
        for message in finals.values()
        for part in next(filter(None, map(message.get, _PARTS)), [message])
        for segment in _segments(part)
    ]


def _segments(part: Json) -> list[Segment]:
    speaker = engine_speaker(first_of(part, "speaker", "speakerlabel", "channel"))
    listed = [word for word in part.get("words") or [] if word["text"].strip()]
    words = [
        Word(w["text"], *span(w.get("start"), w.get("end"), 1), confidence(w.get("confidence")))
        for w in listed
    ]
    if not words or part.get("turnisformatted"):
        written = untimed_words(first_of(part, "text", "transcript") or "")
        return [
            Segment(timed_by(written, words), speaker, *span(part.get("start"), part.get("end"), 1))
        ]
    speakers = (engine_speaker(first_of(word, "speaker", "channel")) or speaker for word in listed)
    return in_segments(zip(speakers, words, strict=True))
