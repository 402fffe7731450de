"""The detector's front door: hear a recording, then judge any transcript of it."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from copy import copy
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Generic, TypeVar

from detector.audio.clips import OpenAudio
from detector.audio.decoding import Source, stream_samples
from detector.checking.assembly import checked_segments, with_error_rates
from detector.checking.cut_short import CUT_SHORT, is_cut_short
from detector.checking.findings import Finding, find
from detector.checking.result import CheckedSegment, Result
from detector.checking.sensitivity import Sensitivity
from detector.checking.timing import engine_timed_words, heard_spans, timed_words
from detector.checking.warnings import NO_SPEECH, find_mismatch, find_poor_audio
from detector.checking.whole_segments import passages_of, whole_segments
from detector.entailment.aligned import AlignedModel
from detector.entailment.bert import BERT, Bert, converted_bert
from detector.entailment.card import SHIPPED_MODEL
from detector.entailment.evidence import Evidence, gather_evidence
from detector.entailment.kinds import has_confidences, load_model, runnable_card
from detector.entailment.pairing import Pairing, pair
from detector.entailment.questions import Model, Question, SegmentScores
from detector.entailment.rivals import RivalFinder
from detector.entailment.scores import Scores
from detector.errors import BadInputError
from detector.hearing.adaptation import read_adaptation
from detector.hearing.encoder import Runtime, hear
from detector.hearing.frames import FRAME_MS
from detector.hearing.hardware import usable_cores
from detector.hearing.hub import ENCODER, PARAKEET
from detector.hearing.rescoring import rescored
from detector.hearing.runtimes import open_runtime, prepare_encoder
from detector.hearing.values import Hearing
from detector.labels.passages import Passage
from detector.lexicon.terms import Lexicon, shipped_lexicon
from detector.quality.estimator import Estimator
from detector.text.segmenting import cut_segments, split_long_segments
from detector.transcripts.values import Transcript, Word

Loaded = TypeVar("Loaded")


def prepare_models() -> None:
    """Download and convert whatever is missing, so that checking needs no network."""
    prepare_encoder()
    converted_bert()
    for model in (PARAKEET, BERT):
        model.file("tokenizer.json")


class _Once(Generic[Loaded]):
    def __init__(self, load: Callable[[], Loaded]) -> None:
        self._load = cache(load)
        self._lock = threading.Lock()

    def get(self) -> Loaded:
        with self._lock:
            return self._load()


class Checker:
    """Threads may share one. Each model is loaded when it is first needed.

    Every kind of model takes its times and warnings from the Hearing. A pooled one also needs the
    `audio` itself, which the others never open.
    """

    def __init__(self, folder: Path = SHIPPED_MODEL, threads: int | None = None) -> None:
        self.threads = threads = threads or usable_cores()
        # While one recording is decoded or judged, others keep the encoder busy.
        self.recordings_at_once = max(2, threads // 2) if threads > 1 else 1
        self._shipped_runtime = _Once[Runtime](lambda: open_runtime(threads))
        self.bert = _Once(lambda: Bert(threads))
        self._finder = lru_cache(maxsize=4)(RivalFinder)
        self._use(folder)

    def with_model(self, folder: Path) -> "Checker":
        """A checker for another model, which shares BERT and the encoder's shipped weights."""
        other = copy(self)
        other._use(folder)
        return other

    def can_judge(self, words: Sequence[Word]) -> bool:
        return self.card.kind != "confidence" or has_confidences(words)

    def able_to_judge(self, words: Sequence[Word]) -> "Checker":
        """This one, or the shipped model where this needs confidences that the words lack."""
        return self if self.can_judge(words) else self.shipped.get()

    def hear(
        self, source: Source, name: str, on_progress: Callable[[int], None] | None = None
    ) -> Hearing:
        """What is heard serves only models whose cards name the same encoder."""
        with closing(stream_samples(source, name)) as blocks:
            hearing = hear(self._runtime.get(), blocks, on_progress)
        adaptation = self._adaptation.get()
        return rescored(hearing, adaptation.language, adaptation.search) if adaptation else hearing

    def judge(
        self,
        transcript: Transcript,
        hearing: Hearing,
        *,
        audio: OpenAudio | None = None,
        keep_cuts: bool = False,
        lexicon: Lexicon | None = None,
        sensitivity: Sensitivity = Sensitivity.STANDARD,
        evidence: Evidence | None = None,
    ) -> Result:
        """With `keep_cuts`, segments stay as they are, but for any that turn out too long.

        `evidence` is what `examine` gave for the same words, if that was done already.
        """
        words, lexicon = transcript.words, lexicon or shipped_lexicon()
        pairing = evidence.pairing if evidence else pair([word.text for word in words], hearing)
        mismatch = find_mismatch(pairing)  # one warning says more than a thousand flags
        if not words:
            return Result(hearing.duration_ms, (), (mismatch or NO_SPEECH,))
        self._require_judgeable(words)
        timed = _with_words(
            transcript,
            engine_timed_words(words, hearing.duration_ms)
            if mismatch
            else timed_words(words, pairing),
        )

        scores = None
        if isinstance(model := self._model.get(), AlignedModel):
            evidence = evidence or self._gather(words, pairing, lexicon)
            scores = model.score(evidence)
            findings = [] if mismatch else self._findings(evidence, scores, sensitivity)
            joined = {at for finding in findings for at in range(finding.first + 1, finding.stop)}
            cut = split_long_segments(timed) if keep_cuts else cut_segments(timed, joined)
            calibration = self.card.segment_calibration
            segments = checked_segments(
                cut, scores, findings, heard_spans(pairing), calibration, lexicon
            )
        else:
            cut = split_long_segments(timed) if keep_cuts else cut_segments(timed)
            level = None if mismatch else sensitivity
            segments = self._whole_segments(cut, hearing, audio, lexicon, level)
        estimate = self._estimator.estimate(pairing, scores)
        cut_short = CUT_SHORT if not mismatch and is_cut_short(pairing) else None
        return Result(
            hearing.duration_ms,
            tuple(with_error_rates(segments, estimate.errors)),
            tuple(filter(None, [mismatch, cut_short, find_poor_audio(hearing)])),
            None if mismatch or cut_short else estimate.accuracy,
        )

    def rejudge(
        self,
        passage: Transcript,
        hearing: Hearing,
        *,
        audio: OpenAudio | None = None,
        lexicon: Lexicon | None = None,
        sensitivity: Sensitivity = Sensitivity.STANDARD,
    ) -> tuple[CheckedSegment, ...]:
        """Judge some timed segments of a checked transcript again, keeping their cuts and times.

        Give a few neighbours on each side of the segment that matters: at the passage's own ends,
        the words of the audio beyond it look like missing speech.
        """
        lexicon = lexicon or shipped_lexicon()
        first = min(segment.start_ms or 0 for segment in passage.segments) // FRAME_MS
        stop = max(segment.end_ms or 0 for segment in passage.segments) // FRAME_MS + 1
        first = min(first, hearing.frame_count - 1)
        pairing = pair([word.text for word in passage.words], hearing.part(first, stop))
        if not isinstance(model := self._model.get(), AlignedModel):
            segments = self._whole_segments(passage, hearing, audio, lexicon, sensitivity)
            return tuple(with_error_rates(segments, self._estimator.estimate(pairing, None).errors))
        evidence = self._gather(passage.words, pairing, lexicon)
        scores = model.score(evidence)
        offset_ms = first * FRAME_MS
        heard = [(start + offset_ms, end + offset_ms) for start, end in heard_spans(pairing)]
        findings = self._findings(evidence, scores, sensitivity)
        calibration = self.card.segment_calibration
        segments = checked_segments(passage, scores, findings, heard, calibration, lexicon)
        return tuple(with_error_rates(segments, self._estimator.estimate(pairing, scores).errors))

    def score_passages(
        self,
        words: list[Word],
        passages: Sequence[Passage],
        hearing: Hearing,
        *,
        audio: OpenAudio | None = None,
        lexicon: Lexicon | None = None,
    ) -> SegmentScores:
        """The question that every kind answers, so that any two can be compared."""
        examine = partial(self.examine, words, hearing, lexicon or shipped_lexicon())
        return self._model.get().score_passages(Question(words, passages, audio, examine))

    def examine(self, words: list[Word], hearing: Hearing, lexicon: Lexicon) -> Evidence:
        """What the aligned head is given. Its training starts here too."""
        return self._gather(words, pair([word.text for word in words], hearing), lexicon)

    def _use(self, folder: Path) -> None:
        self.card = runnable_card(folder)
        self._estimator = Estimator.load(folder)
        self._model = _Once[Model](partial(load_model, folder, self.card, self.threads))
        self.shipped = _Once(partial(self.with_model, SHIPPED_MODEL))
        self._adaptation = _Once(partial(read_adaptation, folder, self.card.encoder))
        is_shipped = self.card.encoder == ENCODER
        self._runtime = self._shipped_runtime if is_shipped else _Once(self._open_adapted)

    def _open_adapted(self) -> Runtime:
        adaptation = self._adaptation.get()
        return open_runtime(self.threads, adaptation.changes if adaptation else None)

    def _require_judgeable(self, words: Sequence[Word]) -> None:
        if not self.can_judge(words):
            cause = "it has no word confidences from its engine, and a confidence model needs them"
            raise BadInputError("the transcript", cause)

    def _gather(self, words: list[Word], pairing: Pairing, lexicon: Lexicon) -> Evidence:
        return gather_evidence(words, pairing, self._finder(lexicon), self.bert.get())

    def _findings(self, evidence: Evidence, scores: Scores, level: Sensitivity) -> list[Finding]:
        return find(evidence, scores, self.card.thresholds[level], self.card.suggestion_weights)

    def _whole_segments(
        self,
        cut: Transcript,
        hearing: Hearing,
        audio: OpenAudio | None,
        lexicon: Lexicon,
        level: Sensitivity | None,
    ) -> Iterator[CheckedSegment]:
        scores = self.score_passages(cut.words, passages_of(cut), hearing, audio=audio)
        return whole_segments(cut, scores, self.card.thresholds[level] if level else None, lexicon)


def _with_words(transcript: Transcript, words: list[Word]) -> Transcript:
    supply = iter(words)
    return Transcript(
        tuple(
            replace(segment, words=tuple(next(supply) for _ in segment.words))
            for segment in transcript.segments
        )
    )
