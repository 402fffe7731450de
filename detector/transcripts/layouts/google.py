"""Google Cloud Speech-to-Text, v1 and v2."""

from collections import defaultdict
from collections.abc import Iterator

from detector.transcripts.assembling import Said, engine_speaker, in_segments
from detector.transcripts.channels import merged_channels
from detector.transcripts.layouts import Json, first_of
from detector.transcripts.limits import UnreadableError
from detector.transcripts.times import ordered, span, to_ms
from detector.transcripts.values import Segment, Word
from detector.transcripts.words import confidence, untimed_words

NAME, ENGINE = "Google JSON", "google"


def matches(message: Json) -> bool:
    match message:
        case {"results": [*results]}:
            keys = {key for result in results if isinstance(result, dict) for key in result}
            return "alternatives" in keys and "final" not in keys  # that is IBM's
        case {"results": dict() as files}:
            return any(isinstance(file, dict) and _inline(file) for file in files.values())
    return isinstance(message.get("alternatives"), list)


def read(messages: list[Json]) -> list[Segment]:
    channels: dict[object, list[Segment]] = defaultdict(list)
    ends_ms: dict[object, int | None] = defaultdict(int)
    channel = 1
    for result in _results(messages):
        best = (result.get("alternatives") or [{}])[0]
        channel = result.get("channeltag") or channel
        end_ms = to_ms(first_of(result, "resultendtime", "resultendoffset"))
        said = [_said(w, best) for w in best.get("words") or [] if w.get("word", "").strip()]
        if _repeats_all(said, best, channels[channel]):
            channels[channel] = in_segments(_with_confidences(said, channels[channel]))
        elif said:
            channels[channel] += in_segments(said)
        elif words := untimed_words(best.get("transcript") or ""):
            channels[channel].append(Segment(words, None, *ordered(ends_ms[channel], end_ms)))
        ends_ms[channel] = end_ms
    return merged_channels(channels)


def _results(messages: list[Json]) -> list[Json]:
    """In a stream, only a final result says what it is: a partial need not give its stability."""
    listed = list(map(_listed, messages))
    results = [result for some in listed for result in some]
    if not any("isfinal" in result or "stability" in result for result in results):
        return results
    # A message may hold several partials, which follow one another.
    return [r for some in listed for r in some if r.get("isfinal") or some is listed[-1]]


def _listed(message: Json) -> list[Json]:
    results = message.get("results", [message])
    if isinstance(results, dict):  # a v2 batch, by each file's address
        if len(results) > 1:
            raise UnreadableError("this batch holds the transcripts of several recordings")
        results = _inline(*results.values())["results"]
    return list(results)


def _inline(file: Json) -> Json:
    transcript = (file.get("inlineresult") or file).get("transcript")
    return transcript if isinstance(transcript, dict) and "results" in transcript else {}


def _said(word: Json, alternative: Json) -> Said:
    """A zero is left out of times, and stands for none as a tag or a confidence."""
    start, end = first_of(word, "starttime", "startoffset"), first_of(word, "endtime", "endoffset")
    times = (None, None) if start is None and end is None else span(start or 0, end or 0)
    score = confidence(word.get("confidence") or alternative.get("confidence") or None)
    speaker = engine_speaker(word.get("speakerlabel") or word.get("speakertag") or None)
    return speaker, Word(word["word"], *times, score)


def _repeats_all(said: list[Said], alternative: Json, earlier: list[Segment]) -> bool:
    """With diarization, v1 ends with a result that lists every word again, with its speaker."""
    if not (said and earlier and said[0][0]):
        return False
    first, again = earlier[0].words[0], said[0][1]
    is_longer = len(said) > len((alternative.get("transcript") or "").split())
    if None in (first.start_ms, again.start_ms):
        return is_longer
    return first.start_ms == again.start_ms


def _with_confidences(said: list[Said], earlier: list[Segment]) -> Iterator[Said]:
    scores = {(w.start_ms, w.text): w.confidence for segment in earlier for w in segment.words}
    for speaker, word in said:
        score = word.confidence is None and scores.get((word.start_ms, word.text))
        yield speaker, Word(word.text, word.start_ms, word.end_ms, score) if score else word
