"""Runs champion and challenger on the same audio, just as they would be served."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import isfinite

import numpy as np

from detector.audio.clips import audio_at
from detector.checking.checker import Checker
from detector.checking.result import Result
from detector.checking.sensitivity import Sensitivity
from detector.entailment.evidence import Evidence
from detector.labels.passages import share_ms
from detector.lexicon.groups import Group
from detector.metrics.cases import OTHER
from detector.metrics.contest import LABELS, figure_by_draw, paired_gain, resamples
from detector.metrics.flags import Spans
from detector.training import drill
from detector.training.gate import DIVERGED, Figures, Gate, conditions
from detector.training.lessons import Lesson
from detector.training.needs import Amounts, validation_shortfall
from detector.training.trial import Trial, as_transcript, placed_flags
from detector.transcripts.values import Segment, Transcript, Word

MOST_LESSONS = 150  # each is judged whole, however little of it was audited

_SURE = 0.9  # no engine wrote the simulated errors, so they stand for those that it did not doubt


@dataclass(frozen=True, slots=True)
class Comparison:
    gate: Gate
    sensitivities: dict[str, Figures]  # the challenger's flags at each, for its card


def compare_models(
    champion: Checker,
    challenger: Checker,
    validation: Sequence[Lesson],
    needed: Amounts,
    on_progress: Callable[[float], None],
) -> Comparison:
    lessons = _best_heard([x for x in validation if challenger.can_judge(x.words)])
    recordings = {name: at for at, name in enumerate(sorted({x.recording for x in lessons}))}
    held, by_level = Trial(), {level: Trial() for level in Sensitivity}
    entrants = [(held, champion, Sensitivity.STANDARD)]
    entrants += [(trial, challenger, level) for level, trial in by_level.items()]
    steps, has_diverged = len(lessons) + len(drill.KINDS), False
    for count, lesson in enumerate(lessons):
        on_progress(count / steps)
        transcript, examined = as_transcript(lesson), dict[str, Evidence]()
        for trial, entrant, level in entrants:
            checker = entrant.able_to_judge(lesson.words)
            if (encoder := checker.card.encoder) not in examined:
                hearing = lesson.hearing(checker)
                examined[encoder] = checker.examine(lesson.words, hearing, lesson.lexicon)
            result = checker.judge(
                transcript,
                examined[encoder].pairing.hearing,
                keep_cuts=True,
                lexicon=lesson.lexicon,
                sensitivity=level,
                audio=lesson.audio,
                evidence=examined[encoder],
            )
            has_diverged |= entrant is challenger and not _has_only_numbers(result)
            trial.add(recordings[lesson.recording], lesson, result)
    drilled = _drill((champion, challenger), lambda at: on_progress((len(lessons) + at) / steps))
    if champion.card.kind == "confidence":  # any word scores are its stand-in's, on some lessons
        for name in ("word_ap", "gap_ap"):
            held.cases[name].clear()

    draws, rival = resamples(len(recordings)), by_level[Sensitivity.STANDARD]
    gains = {
        name: paired_gain(*(figure_by_draw(trial.cases[name], draws) for trial in (held, rival)))
        for name in LABELS
    }
    before, after = (
        {"name": checker.card.name, "kind": checker.card.kind, "simulated": simulated}
        | _figures(trial)
        for checker, trial, simulated in zip(
            (champion, challenger), (held, rival), drilled, strict=True
        )
    )
    minutes = _minutes_heard(lessons)
    amounts = {
        "minutes": round(minutes, 1),
        "recordings": len(recordings),
        "words": held.count("flagged"),
        "errors": held.count("recall"),
        "medical_errors": held.count("medical_recall"),
    }
    shortfall = validation_shortfall(Amounts(0, 0, minutes, len(recordings)), needed)
    if shortfall and challenger.card.kind == "confidence":
        shortfall += " Only transcripts with the engine's confidences count."
    checks = [DIVERGED] if has_diverged else []
    checks += conditions(shortfall, before, after, gains)
    return Comparison(
        Gate(amounts, before, after, gains, checks),
        {level: trial.flag_figures() for level, trial in by_level.items() if lessons},
    )


def _best_heard(validation: Sequence[Lesson]) -> list[Lesson]:
    heard = [lesson for lesson in validation if lesson.words and lesson.blind_chance.any()]
    return sorted(heard, key=lambda lesson: -np.count_nonzero(lesson.blind_chance))[:MOST_LESSONS]


def _minutes_heard(lessons: Sequence[Lesson]) -> float:
    """A recording that has several transcripts counts once, by its best heard."""
    most_ms = Counter[str]()
    for lesson in lessons:
        heard_ms = share_ms(lesson.passages, lesson.blind_chance > 0)
        most_ms[lesson.recording] = max(most_ms[lesson.recording], heard_ms)
    return most_ms.total() / 60_000


def _drill(checkers: Sequence[Checker], on_kind: Callable[[int], None]) -> list[Figures]:
    """The same places are judged as they were spoken too, or flagging everything would win."""
    by_encoder = {checker.card.encoder: checker for checker in checkers}
    hear = cache(lambda encoder: by_encoder[encoder].hear(drill.SPEECH, drill.SPEECH.name))

    def flags_on(checker: Checker, sentences: list[list[str]]) -> Spans:
        word = partial(Word, confidence=_SURE if checker.card.kind == "confidence" else None)
        transcript = Transcript(tuple(Segment(tuple(map(word, said))) for said in sentences))
        hearing = hear(checker.card.encoder)
        result = checker.judge(transcript, hearing, keep_cuts=True, audio=audio_at(drill.SPEECH))
        return Spans(span for span, _ in placed_flags(result))

    outcomes: list[Figures] = [{} for _ in checkers]
    on_spoken = cache(lambda checker: flags_on(checker, drill.spoken_sentences()))
    for count, kind in enumerate(drill.KINDS):
        on_kind(count)
        sentences, errors = drill.planted(kind)
        for checker, outcome in zip(checkers, outcomes, strict=True):
            outcome[kind] = {
                "errors": len(errors),
                "flagged": sum(map(flags_on(checker, sentences).touch, errors)),
                "false_alarms": sum(map(on_spoken(checker).touch, drill.spoken_places(kind))),
            }
    return outcomes


def _has_only_numbers(result: Result) -> bool:
    scores = [score for s in result.segments for score in (s.p_error, s.p_medical_error)]
    for word in (word for segment in result.segments for word in segment.words):
        scores += [word.p_error, word.p_medical_error, word.p_gap_before]
    return all(isfinite(score) for score in scores if score is not None)


def _figures(trial: Trial) -> Figures:
    groups = {
        str(group): {
            "errors": trial.count(("recall", group)),
            "recall": trial.value(("recall", group)),
            "flags": trial.count(("flag_precision", group)),
            "flag_precision": trial.value(("flag_precision", group)),
        }
        for group in (*Group, OTHER)
    }
    overall: Figures = {name: trial.value(name) for name in LABELS}
    return overall | {"flags_per_1000": trial.flag_figures()["flags_per_1000"], "groups": groups}
