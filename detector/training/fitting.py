"""Fits a whole aligned model from manifests, and writes it with its card."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from detector.checking.cache import file_hash, hearing_through
from detector.checking.checker import Checker
from detector.checking.sensitivity import Sensitivity
from detector.entailment.card import SHIPPED_MODEL, Card, write_card
from detector.entailment.evidence import Evidence
from detector.entailment.oddness import OddnessProbe
from detector.entailment.scores import Scores
from detector.errors import BadInputError
from detector.hearing.hub import ENCODER
from detector.hearing.values import Hearing
from detector.lexicon.terms import shipped_lexicon
from detector.quality.calibration import Case, fit_estimator
from detector.quality.counts import count_edits
from detector.quality.estimator import Estimator
from detector.text.comparison import compare
from detector.training.examples import Example, conversations_in, examples_of
from detector.training.figures import Scored, fit_segment_calibration, flag_figures, word_figures
from detector.training.ranking import fit_suggestion_weights
from detector.training.rehearsal import write_rehearsal
from detector.training.simulation import Simulator
from detector.training.trees import (
    FOLDS,
    all_columns,
    fit_trees,
    held_out_scores,
    model_name,
    telling_rows,
)
from detector.transcripts.manifests import Row
from detector.transcripts.values import Word

# The least probability that is flagged. Scribes ignore noisy flags, so it is low only for danger.
THRESHOLDS = {
    Sensitivity.LOW: {"critical": 0.3, "major": 0.6, "minor": 0.8},
    Sensitivity.STANDARD: {"critical": 0.1, "major": 0.2, "minor": 0.5},
    Sensitivity.HIGH: {"critical": 0.04, "major": 0.1, "minor": 0.3},
}
_ESTIMATOR_WORDS = 20_000  # fewer hold too few omissions to weigh, and no fair interval
ENCODER_CREDIT = [
    "Parakeet CTC 0.6B, by NVIDIA and Suno (CC BY 4.0)",
    "BERT base uncased, by Google (Apache 2.0)",
]


def gather_examples(
    rows: Sequence[Row],
    checker: Checker,
    probe: OddnessProbe,
    simulator: Simulator,
    cache: Path | None,
) -> Iterator[list[Example]]:
    """The examples of one conversation after another."""

    hear = hearing_through(cache, checker.hear)

    def examine(words: list[Word], hearing: Hearing) -> Evidence:
        evidence = checker.examine(words, hearing, shipped_lexicon())
        probe.add_to(evidence.table, evidence.states)
        return evidence

    for conversation in conversations_in(rows):
        yield list(examples_of(conversation, hear, examine, simulator))


def require_enough(rows: Sequence[Row], name: str) -> None:
    count = len({conversation.group for conversation in conversations_in(rows)})
    if count < FOLDS:
        raise BadInputError(name, f"fitting needs {FOLDS} conversations or more; there are {count}")


def write_model(
    examples: Sequence[Example],
    probe: OddnessProbe,
    sources: Sequence[Path],
    credit: Sequence[str],
    folder: Path,
    on_step: Callable[[str], None],
) -> Card:
    columns = all_columns(examples)
    on_step("Cross-validating")
    held_out = zip(examples, held_out_scores(examples, columns), strict=True)
    real = [(example, scores) for example, scores in held_out if example.is_real]
    weights = fit_suggestion_weights(examples)
    by_level = {level: flag_figures(real, least, weights) for level, least in THRESHOLDS.items()}

    on_step("Fitting")
    trees = fit_trees(examples, columns)
    conversations = len({example.group for example, _ in real})
    card = Card(
        name=model_name(trees, THRESHOLDS, weights),
        kind="aligned",
        encoder=ENCODER,
        thresholds={str(level): least for level, least in THRESHOLDS.items()},
        segment_calibration=fit_segment_calibration(real),
        suggestion_weights=weights,
        figures=word_figures(real) | {"sensitivity": by_level},
        data={
            "description": f"{len(real)} transcripts of {conversations} recordings",
            "sha256": {source.name: file_hash(source) for source in sources},
        },
        credit=[*ENCODER_CREDIT, *credit],
    )
    trees.save(folder)
    _estimator(real).save(folder)
    probe.save(folder)
    write_rehearsal((telling_rows(example, columns) for example in examples), folder)
    write_card(card, folder)
    return card


def _estimator(real: Scored) -> Estimator:
    cases = [estimator_case(example, scores) for example, scores in real]
    if sum(len(case.pairing.words) for case in cases) < _ESTIMATOR_WORDS:
        return Estimator.load(SHIPPED_MODEL)
    return fit_estimator(cases)


def estimator_case(example: Example, scores: Scores) -> Case:
    pairing, starts = example.evidence.pairing, [rows.start for rows in example.segment_rows()]
    return Case(pairing, scores, count_edits(compare(pairing.words, example.reference)), starts)
