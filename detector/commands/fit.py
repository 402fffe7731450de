import json
from argparse import Namespace

from detector.checking.checker import Checker, prepare_models
from detector.commands.output import make_folder, progress_bars
from detector.entailment.card import SHIPPED_MODEL, Card
from detector.entailment.oddness import OddnessProbe
from detector.errors import BadInputError
from detector.lexicon.terms import shipped_lexicon
from detector.training.examples import conversations_in
from detector.training.fitting import gather_examples, require_enough, write_model
from detector.training.oddness import fit_probe, read_dialogues
from detector.training.simulation import Simulator
from detector.training.splits import held_out_ids
from detector.transcripts.manifests import Row, read_manifest, with_distinct_ids

_SEGMENT_OPTIONS = ("normalisation", "epochs", "hours", "seed")
_OPTIONS = {
    "aligned": ("text",),
    "pooled": (*_SEGMENT_OPTIONS, "layers", "rate", "encoder"),
    "confidence": _SEGMENT_OPTIONS,
}


def run(arguments: Namespace) -> int:
    for option in {*_OPTIONS["aligned"], *_OPTIONS["pooled"]} - {*_OPTIONS[arguments.model]}:
        if getattr(arguments, option):
            raise BadInputError(f"--{option}", f"it does not apply to --model {arguments.model}")
    manifests = [read_manifest(path, "reference") for path in arguments.manifests]
    rows = [row for listed in with_distinct_ids(manifests) for row in listed]
    if arguments.model == "aligned":
        held_out = held_out_ids(rows)
        rows = [row for row in rows if row.id not in held_out]
        require_enough(rows, str(arguments.manifests[0]))
    make_folder(arguments.out)
    if arguments.model == "aligned":
        card = _fit_aligned(arguments, rows)
    else:
        from detector.commands.fit_segments import fit_segments  # it loads torch

        card = fit_segments(arguments, rows)
    print(json.dumps({"name": card.name, "figures": card.figures}, indent=1))
    return 0


def _fit_aligned(arguments: Namespace, rows: list[Row]) -> Card:
    dialogue = [word for path in arguments.text for word in read_dialogues(path)]
    prepare_models()
    checker, lexicon = Checker(), shipped_lexicon()

    with progress_bars() as progress:
        task = progress.add_task("Reading dialogue", total=None)
        if dialogue:
            probe = fit_probe(dialogue, Simulator(lexicon, seed=0), checker.bert.get())
        else:
            probe = OddnessProbe.load(SHIPPED_MODEL)
        progress.update(task, description="Gathering evidence")
        gathered = gather_examples(
            rows, checker, probe, Simulator(lexicon, seed=1), arguments.cache
        )
        counted = progress.track(gathered, len(conversations_in(rows)), task_id=task)
        examples = [example for found in counted for example in found]
        return write_model(
            examples,
            probe,
            [*arguments.manifests, *arguments.text],
            arguments.credit,
            arguments.out,
            lambda step: progress.reset(task, description=step, start=False),
        )
