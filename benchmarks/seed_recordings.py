"""A recording as the read-speech seed hears it: its transcripts, and the examples cut from it."""

import json
import pickle
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from detector.audio.decoding import stream_samples
from detector.audio.framing import in_frames
from detector.hearing.beam import BeamDecoder
from detector.hearing.frames import FRAME_SAMPLES
from detector.hearing.silence import loudness_db
from detector.metrics.engines import compared_words, word_errors
from detector.text.comparison import compare
from detector.text.spoken import token_readings
from detector.training.adaptation.examples import Example, Target, selected_runs
from detector.training.adaptation.pauses import utterance_spans
from detector.training.adaptation.wav2vec2 import FRAME_MS, Scores, Seed
from detector.transcripts.manifests import Row
from detector.transcripts.reading import read_transcript_file
from detector.transcripts.values import Word

_CONTEXT_FRAMES = 12  # heard on each side of a run of words, and not learnt from

Value = TypeVar("Value")


def remembered(path: Path, compute: Callable[[], Value]) -> Value:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        part = path.with_name(f"{path.name}.part")
        part.write_bytes(pickle.dumps(compute()))
        part.replace(path)
    return pickle.loads(path.read_bytes())


def as_said(tokens: list[str]) -> list[tuple[str, ...]]:
    return [readings[0] for readings in token_readings(tokens)]


class Recording:
    def __init__(self, row: Row, seed: Seed, work: Path) -> None:
        self.row, self.name, self._seed, self._work = row, row.audio.stem, seed, work
        self.spans = remembered(work / "spans" / self.name, self._cut)
        audio = partial(nullcontext, row.audio)
        self.clips = seed.activations(self.name, audio, self.spans, work / "activations")

    @cached_property
    def seed_scores(self) -> list[Scores]:
        path = self._work / "scores" / self.name
        return remembered(path, lambda: self._seed.new_top().scores(self.clips))

    def errors(self, scores: Sequence[Scores], decoder: BeamDecoder) -> tuple[int, int]:
        """The word errors, and the words of the reference."""
        words = [word.text for clip in scores for word in decoder.words(clip)]
        reference = [word.text for word in read_transcript_file(self.row.reference).words]
        written, said = compared_words(compare(words, reference))
        return word_errors(written, said), len(said)

    def transcribed(self, decoder: BeamDecoder) -> Row:
        """The row with the seed's transcript, which has word times and confidences."""
        path = self._work / f"{self.name}.json"
        segments = remembered(self._work / "segments" / self.name, lambda: self._segments(decoder))
        path.write_text(json.dumps({"segments": segments}))
        return replace(self.row, id=f"{self.name}.seed", transcript=path, engine="seed")

    def _segments(self, decoder: BeamDecoder) -> list[dict]:
        """As Whisper would write them."""
        segments = []
        for (start_ms, _), scores in zip(self.spans, self.seed_scores, strict=True):
            texts = [word.text for word in decoder.words(scores)]
            words = [
                {
                    "word": f" {text}",
                    "start": (start_ms + word.first_frame * FRAME_MS) / 1000,
                    "end": (start_ms + word.stop_frame * FRAME_MS) / 1000,
                    "probability": word.confidence,
                }
                for text, word in zip(texts, self._seed.align(scores, texts) or [], strict=False)
            ]
            if words:
                times = {"start": words[0]["start"], "end": words[-1]["end"]}
                segments.append(times | {"text": " ".join(texts), "words": words})
        return segments

    def examples(self, words: Mapping[int, Word], risks: Mapping[int, float]) -> Iterator[Example]:
        """One for each run of selected words. Keys are places in the transcript, and only a
        selected word has a risk."""
        starts, places = [start_ms for start_ms, _ in self.spans], defaultdict(list)
        readings = as_said([word.text for word in words.values()])
        for (at, word), said in zip(words.items(), readings, strict=True):
            clip = max(0, bisect_right(starts, (word.start_ms + word.end_ms) / 2) - 1)
            places[clip] += [(at, spoken) for spoken in said]
        for clip, its in places.items():
            frames, texts = self.clips[clip], [spoken for _, spoken in its]
            aligned = self._seed.align(self.seed_scores[clip], texts) or []
            bounds = [(word.first_frame, word.stop_frame) for word in aligned]
            for run, first, stop in selected_runs(
                bounds, [at in risks for at, _ in its], len(frames)
            ):
                skipped = max(0, first - _CONTEXT_FRAMES)
                target = Target(first - skipped, stop - skipped, self._seed.pieces(texts[run]))
                risk = max(risks[at] for at, _ in its[run])
                yield Example(frames[skipped : stop + _CONTEXT_FRAMES], (target,), risk)

    def _cut(self) -> list[tuple[int, int]]:
        blocks = in_frames(stream_samples(self.row.audio, self.name), FRAME_SAMPLES)
        return utterance_spans(np.concatenate([loudness_db(frames) for frames, _ in blocks]))
