"""Adapts the default model as `earmark adapt` does, with each reference as a complete review.

It prints what the gate decides on the validation manifest, and how well the encoder transcribes
that audio before and after. The model is left in `--out`. Run it again to resume.
"""

import argparse
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import numpy as np
from reporting import print_machine, print_table

from detector.checking.cache import hearing_through
from detector.checking.checker import Checker
from detector.checking.timing import timed_words
from detector.checking.whole_segments import passages_of
from detector.entailment.card import ADAPTED
from detector.entailment.pairing import pair
from detector.hearing.adaptation import read_adaptation
from detector.hearing.pieces import heard_words
from detector.hearing.rescoring import rescored
from detector.hearing.values import Hearing
from detector.labels.mentions import said_terms
from detector.labels.reference import find_mistakes
from detector.lexicon.terms import shipped_lexicon
from detector.metrics.contest import LABELS, Gain, paired_gain, resamples
from detector.metrics.engines import compared_words, word_errors
from detector.text.comparison import compare
from detector.text.segmenting import cut_segments
from detector.training.adaptation.speech import Speech, Tape
from detector.training.gate import Gate
from detector.training.lessons import Lesson, Step
from detector.training.retraining import retrain
from detector.transcripts.manifests import Row, read_manifest
from detector.transcripts.reading import read_transcript_file
from detector.transcripts.values import Segment, Transcript


def said_in(row: Row) -> list[str]:
    return [word.text for word in read_transcript_file(row.reference).words]


def lesson_of(row: Row, shipped: Checker, cache: Path) -> Lesson:
    def hearing(checker: Checker) -> Hearing:
        return hearing_through(cache, checker.hear, checker.card.encoder)(row.audio)

    words = read_transcript_file(row.transcript).words
    texts, known = [word.text for word in words], np.ones(len(words) + 1, bool)
    timed = Transcript((Segment(tuple(timed_words(words, pair(texts, hearing(shipped))))),))
    return Lesson(
        name=row.id,
        recording=row.audio.name,
        words=words,
        passages=passages_of(cut_segments(timed)),
        mistakes=find_mistakes(texts, said_in(row), shipped_lexicon()),
        knows_word=known,
        knows_gap=known,
        blind_chance=known.astype(np.float32),
        lexicon=shipped_lexicon(),
        hearing=hearing,
        audio=partial(nullcontext, row.audio),
    )


def tape_of(row: Row, lesson: Lesson, shipped: Checker) -> Tape:
    whole = Speech(0, lesson.hearing(shipped).duration_ms, tuple(said_in(row)))
    return Tape(lesson.recording, lesson.audio, lesson.hearing, [whole])


def as_points(gain: Gain) -> str:
    return "{:+.2f} ({:+.2f} to {:+.2f})".format(
        *(100 * x for x in (gain.value, gain.low, gain.high))
    )


def print_gate(gate: Gate) -> None:
    sides = gate.champion, gate.challenger
    print_table(
        ["Figure", "Before", "After", "Change, with its 95% interval"],
        [
            [label, *(f"{100 * side[name]:.1f}" for side in sides), as_points(gate.gains[name])]
            for name, label in LABELS.items()
        ],
    )
    print_table(
        ["Condition", "Met", "Detail"], [[c.label, c.passed, c.detail] for c in gate.checks]
    )
    print(*(side["simulated"] for side in sides), sep="\n")
    print("The gate", "passes it.\n" if gate.passed else "refuses it.\n")


def print_transcription(rows: list[Row], hearers: dict[str, Callable[[Path], Hearing]]) -> None:
    def counts(row: Row, hearing: Hearing) -> list[int]:
        comparison = compare([word.text for word in heard_words(hearing)], said_in(row))
        words, said = compared_words(comparison)
        terms = [outcome.is_right for outcome in said_terms(comparison, shipped_lexicon())]
        return [word_errors(words, said), len(said), sum(terms), len(terms)]

    draws, table, first = resamples(len(rows)), [], None
    for name, hearer in hearers.items():
        errors, said, found, terms = (draws @ [counts(row, hearer(row.audio)) for row in rows]).T
        rates = errors / said, found / terms
        first = first or rates
        table.append([name])
        for before, after in zip(first, rates, strict=True):
            low, high = np.percentile(100 * after, [2.5, 97.5])
            table[-1] += [f"{100 * after[0]:.2f} ({low:.2f} to {high:.2f})"]
            table[-1] += [as_points(paired_gain(before, after))]
    print(f"{said[0]:.0f} words and {terms[0]:.0f} medical terms in {len(rows)} recordings\n")
    print_table(["Encoder", "WER", "Change", "Medical-term recall", "Change"], table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("validation", type=Path)
    for folder in ("--out", "--work", "--cache"):
        parser.add_argument(folder, type=Path, required=True)
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    print_machine("torch", "onnxruntime")
    shipped, stages = Checker(threads=given.threads), {}
    training, validation = (
        {row: lesson_of(row, shipped, given.cache) for row in read_manifest(path, "reference")}
        for path in (given.train, given.validation)
    )

    def on_step(step: Step) -> None:
        stages.setdefault(step.stage, time.process_time())
        if step.losses and "encoder" in str(step.losses):
            print(f"Pass {step.round}: {step.losses}", flush=True)

    one_each = {row.audio: (row, lesson) for row, lesson in training.items()}.values()
    outcome = retrain(
        ADAPTED,
        list(training.values()),
        list(validation.values()),
        champion=shipped,
        out=given.out,
        work=given.work,
        seed=0,
        tapes=[tape_of(row, lesson, shipped) for row, lesson in one_each],
        on_step=on_step,
    )
    seconds = np.diff([*stages.values(), time.process_time()]).round()
    print_table(["Stage", "Core-seconds"], zip(stages, seconds, strict=True))
    print(outcome.card.data["description"], "\n")
    print_gate(outcome.gate)

    adapted = shipped.with_model(given.out)
    adaptation = read_adaptation(given.out, adapted.card.encoder)
    as_shipped = hearing_through(given.cache, shipped.hear)
    print_transcription(
        list({row.audio: row for row in validation}.values()),
        {
            "Shipped": as_shipped,
            "Shipped, with the n-gram model": lambda audio: rescored(
                as_shipped(audio), adaptation.language, adaptation.search
            ),
            "Tuned, with the n-gram model": hearing_through(
                given.cache, adapted.hear, adapted.card.encoder
            ),
        },
    )


if __name__ == "__main__":
    main()
