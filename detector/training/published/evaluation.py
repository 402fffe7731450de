"""Every table of the published evaluation, for any models, on the same segments."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from detector.audio.clips import audio_at
from detector.checking.checker import Checker
from detector.hearing.values import Hearing
from detector.labels.mentions import said_terms
from detector.lexicon.groups import Group
from detector.lexicon.table import Term
from detector.lexicon.terms import Lexicon
from detector.text.normalisation import Normalisation
from detector.training.published.corpus import Case, read_cases, rewritten
from detector.training.published.figures import (
    Figures,
    detection_figures,
    engine_figures,
    equal_error_figure,
)
from detector.training.published.segments import Labelled, Task, balanced
from detector.training.published.simulated import with_simulated_errors
from detector.training.simulation import Simulator
from detector.transcripts.manifests import Row

FORMAT_VERSION = 1
FLOOR = "length alone"
EVERY_TRANSCRIPT, WITH_CONFIDENCES = "all", "with confidences"
_LISTED_TERMS = 5
_MIN_MENTIONS = 10


class _Answers:
    """What one model says of each segment that it can judge."""

    def __init__(self, checker: Checker) -> None:
        self.checker, self.name = checker, checker.card.name
        self.scores: dict[Task, dict[Labelled, float]] = {task: {} for task in Task}

    def ask(self, case: Case, hearings: Mapping[str, Hearing], lexicon: Lexicon) -> None:
        hearing = hearings[self.checker.card.encoder]
        if case.segments and self.checker.can_judge(case.words):
            passages = [segment.passage for segment in case.segments]
            found = self.checker.score_passages(
                case.words, passages, hearing, audio=audio_at(case.row.audio), lexicon=lexicon
            )
            for task, scores in ((Task.ALL, found.error), (Task.MEDICAL, found.medical)):
                self.scores[task].update(zip(case.segments, scores.tolist(), strict=True))

    def judged(self, segments: Sequence[Labelled]) -> list[Labelled]:
        return [segment for segment in segments if segment in self.scores[Task.ALL]]

    def verdicts(self, segments: Sequence[Labelled], task: Task) -> tuple[list[float], float]:
        """The scores, and a balanced set's threshold: how common the model takes errors to be.

        No label sets it. For a segment model it is the published e = 0.5.
        """
        card, scores = self.checker.card, self.scores[task]
        if card.kind == "aligned":
            threshold = sum(scores.values()) / max(1, len(scores))
        else:
            threshold = float(expit(card.segment_calibration[task][1]))
        return [scores[segment] for segment in segments], threshold


def evaluate(
    rows: Sequence[Row],
    checkers: Sequence[Checker],
    hear_as: Callable[[Checker], Callable[[Path], Hearing]],
    lexicon: Lexicon,
    normalisation: Normalisation,
    on_progress: Callable[[float], None],
) -> dict[str, Any]:
    on_real = [_Answers(checker) for checker in checkers]
    on_simulated = [_Answers(c) for c in checkers if c.card.kind != "confidence"]
    simulator = Simulator(lexicon, seed=0)
    cases: list[Case] = []
    simulated: list[Labelled] = []
    hearers = {checker.card.encoder: hear_as(checker) for checker in checkers}
    hearers = {encoder: lru_cache(maxsize=1)(hear) for encoder, hear in hearers.items()}
    for case, _ in read_cases(rows, hearers[checkers[0].card.encoder], lexicon, normalisation):
        hearings = {encoder: hear(case.row.audio.resolve()) for encoder, hear in hearers.items()}
        for answers in on_real:
            answers.ask(case, hearings, lexicon)
        if case.segments and on_simulated:
            twin = rewritten(case, *with_simulated_errors(case, simulator), lexicon, normalisation)
            for answers in on_simulated:
                answers.ask(twin, hearings, lexicon)
            simulated += twin.segments
        cases.append(case)
        on_progress(len(cases) / len(rows))

    segments = [segment for case in cases for segment in case.segments]
    return {
        "format_version": FORMAT_VERSION,
        "data": {
            "recordings": len({case.group for case in cases}),
            "transcripts": len(cases),
            "segments": len(segments),
            "hours": round(sum(segment.duration_ms for segment in segments) / 3.6e6, 2),
            "normalisation": normalisation.value,
            "left_out": {case.row.id: case.mismatch.code for case in cases if case.mismatch},
        },
        "engine": list(_engine_rows(cases, lexicon)),
        "detection": list(_balanced_rows(segments, on_real)),
        **_term_tables(cases, on_real, lexicon),
        "simulated": list(_balanced_rows(simulated, on_simulated)),
    }


def _engine_rows(cases: Sequence[Case], lexicon: Lexicon) -> Iterator[Figures]:
    engines = dict.fromkeys(case.row.engine for case in cases)
    for engine in engines:
        own = [case for case in cases if case.row.engine == engine]
        yield {"engine": engine or "unnamed"} | engine_figures(own, lexicon)
    if len(engines) > 1:
        yield {"engine": "all engines"} | engine_figures(cases, lexicon)


def _balanced_rows(segments: list[Labelled], models: Sequence[_Answers]) -> Iterator[Figures]:
    """Models meet only on the same segments, so a confidence model brings a set of its own."""
    sets = {EVERY_TRANSCRIPT: (segments, [m for m in models if m.judged(segments) == segments])}
    for model in models:
        if (some := model.judged(segments)) != segments:
            sets[WITH_CONFIDENCES] = some, list(models)
    for name, (some, rivals) in sets.items():
        for task in Task if rivals else ():
            even = balanced(some, task)
            groups, truth = [s.group for s in even], [s.is_wrong(task) for s in even]
            lengths = [float(segment.duration_ms) for segment in even]
            verdicts = {model.name: model.verdicts(even, task) for model in rivals}
            verdicts[FLOOR] = lengths, float(np.median(lengths or [0]))
            for model_name, (scores, threshold) in verdicts.items():
                yield {
                    "transcripts": name,
                    "task": task.label,
                    "model": model_name,
                    **detection_figures(groups, truth, np.greater(scores, threshold)),
                    "eer": equal_error_figure(groups, truth, scores),
                }


def _term_tables(
    cases: Sequence[Case], models: Sequence[_Answers], lexicon: Lexicon
) -> dict[str, list[Figures]]:
    """Medical errors, in the segments where a term was said. These sets are not balanced."""
    holding: dict[Term | Group, dict[Labelled, None]] = defaultdict(dict)
    said_in: dict[Path | None, list[Term]] = {}  # several engines' rows are still one mention
    for case in cases:
        outcomes = said_terms(case.comparison, lexicon)
        said_in[case.row.reference] = [outcome.term for outcome in outcomes]
        owners = {at: s for s in case.segments for at in range(s.passage.first, s.passage.stop)}
        for outcome in outcomes:
            segment = owners.get(outcome.first)
            if segment and outcome.stop > segment.passage.first:
                holding[outcome.term][segment] = holding[outcome.term.group][segment] = None

    def rows(key: Term | Group, **names: str | int) -> Iterator[Figures]:
        for model in models:
            some = model.judged(list(holding[key]))
            scores, threshold = model.verdicts(some, Task.MEDICAL)
            groups, truth = [s.group for s in some], [s.is_medical_error for s in some]
            figures = detection_figures(groups, truth, np.greater(scores, threshold))
            yield names | {"model": model.name} | figures

    ranked = Counter(term for terms in said_in.values() for term in terms).most_common()
    rest = [(term, count) for term, count in ranked[_LISTED_TERMS:] if count >= _MIN_MENTIONS]
    listed = {"frequent": ranked[:_LISTED_TERMS], "rare": rest[-_LISTED_TERMS:]}
    return {
        "groups": [row for group in Group for row in rows(group, group=group.value)],
        "terms": [
            row
            for band, terms in listed.items()
            for term, count in terms
            for row in rows(term, band=band, term=term.text, mentions=count)
        ],
    }
