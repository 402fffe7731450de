"""`fit --model pooled` and `--model confidence`."""

import shutil
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from detector.audio.clips import audio_at
from detector.checking.cache import file_hash, hearing_through
from detector.checking.checker import Checker
from detector.commands.output import progress_bars
from detector.entailment.card import Card, write_card
from detector.entailment.kinds import has_confidences
from detector.errors import BadInputError
from detector.lexicon.terms import shipped_lexicon
from detector.text.normalisation import Normalisation
from detector.training.lessons import Step
from detector.training.published.corpus import read_cases, read_files
from detector.training.published.evaluation import evaluate
from detector.training.published.plans import Plan, default_plan
from detector.training.published.segments import NO_CONFIDENCES, Labelled
from detector.training.published.writing import Material, write_segment_model
from detector.training.splits import splits_of
from detector.transcripts.manifests import Row
from detector.transcripts.reading import read_transcript_file

_WORK_FOLDER = "unfinished"


def fit_segments(arguments: Namespace, rows: Sequence[Row]) -> Card:
    name, checker, lexicon = str(arguments.manifests[0]), Checker(), shipped_lexicon()
    normalisation = Normalisation(arguments.normalisation or Normalisation.EARMARK)
    splits = splits_of(rows)
    if arguments.model == "confidence":
        rows = [row for row in rows if has_confidences(read_transcript_file(row.transcript).words)]
        if not rows:
            raise BadInputError(name, NO_CONFIDENCES)
    test_rows = [row for row in rows if splits[row.id] == "test"]
    read_files(test_rows)  # refuse a bad one now, not after hours of training
    work = arguments.out / _WORK_FOLDER
    hear = hearing_through(arguments.cache or work / "heard", checker.hear)

    with progress_bars() as progress:
        task = progress.add_task("Cutting and labelling segments")
        learnt_from = [row for row in rows if splits[row.id] != "test"]
        cases = read_cases(learnt_from, hear, lexicon, normalisation)
        sets: dict[str, list[Labelled]] = {"train": [], "validation": []}
        for case, _ in progress.track(cases, len(learnt_from), task_id=task):
            sets[splits[case.row.id]] += case.segments
            if case.mismatch:
                left_out = f"{case.row.id} is left out ({case.mismatch.code})"
                progress.console.out(left_out, highlight=False)
        count = len({segment.group for segment in sets["train"]})
        material = Material(
            name,
            training=sets["train"],
            validation=sets["validation"],
            typical=sets["train"],
            audio={str(row.audio.resolve()): audio_at(row.audio) for row in rows},
            data={
                "description": f"{len(sets['train'])} segments of {count} recordings",
                "normalisation": normalisation,
                "sha256": {path.name: file_hash(path) for path in arguments.manifests},
            },
            credit=arguments.credit,
        )

        def show(step: Step) -> None:
            progress.update(task, description=step.stage, total=1, completed=step.done)
            if losses := [f"{curve} loss {loss:.3f}" for curve, loss in step.losses.items()]:
                progress.console.out(f"Round {step.round}: {'; '.join(losses)}", highlight=False)

        card = write_segment_model(
            arguments.model,
            material,
            _plan(arguments),
            arguments.seed or 0,
            arguments.out,
            work,
            show,
        )
        if test_rows:
            tables = evaluate(
                test_rows,
                [checker.with_model(arguments.out)],
                lambda _: hear,
                lexicon,
                normalisation,
                lambda done: show(Step("Testing", done)),
            )
            card = replace(card, figures=card.figures | {"test": tables["detection"]})
            write_card(card, arguments.out)
    shutil.rmtree(work)
    return card


def _plan(arguments: Namespace) -> Plan:
    asked = {
        "epochs": arguments.epochs,
        "max_hours": arguments.hours,
        "tuned_layers": arguments.layers,
        "encoder_rate": arguments.rate,
        "encoder": arguments.encoder and arguments.encoder.resolve(),
    }
    given = {name: value for name, value in asked.items() if value is not None}
    return replace(default_plan(arguments.model), **given)
