"""Rates transcripts with heads and estimators that were fitted without their recordings."""

import json
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from detector.checking.cache import hearing_through
from detector.checking.checker import Checker
from detector.checking.result import Result
from detector.entailment.card import SHIPPED_MODEL, read_card, write_card
from detector.entailment.oddness import OddnessProbe
from detector.lexicon.terms import shipped_lexicon
from detector.quality.calibration import fit_estimator
from detector.quality.published.rating import with_published_rates
from detector.quality.published.wording import TextualFeatures
from detector.quality.selection import Utterance
from detector.training.examples import conversations_in
from detector.training.fitting import estimator_case, gather_examples
from detector.training.oddness import read_dialogues
from detector.training.simulation import Simulator
from detector.training.splits import groups_of
from detector.training.trees import FOLDS, all_columns, fit_trees, score_example
from detector.training.utterances import utterances_of
from detector.transcripts.manifests import Row
from detector.transcripts.reading import read_transcript_file


def held_out_utterances(
    rows: Sequence[Row],
    labelled_rows: Sequence[Row],
    texts: Sequence[Path],
    cache: Path | None,
    work: Path,
    keep_cuts: bool = True,
) -> list[Utterance]:
    """Earmark's rates are learnt from `labelled_rows`. With `texts` for the language models, QE1
    and QE2 are learnt from the other recordings in `rows`.

    With `keep_cuts`, utterances are the transcripts' own segments, at their own times.
    """
    checkers = held_out_checkers(rows, labelled_rows, cache, work)
    utterances = [u for row in rows for u in checked(row, checkers[row], cache, keep_cuts)[1]]
    if not texts:
        return utterances
    return with_published_rates(utterances, utterances, groups_of(rows), textual_features(texts))


def checked(
    row: Row, checker: Checker, cache: Path | None, keep_cuts: bool = False
) -> tuple[Result, list[Utterance]]:
    transcript = read_transcript_file(row.transcript)
    hearing = hearing_through(cache, checker.hear)(row.audio)
    audio = partial(nullcontext, row.audio)
    result = checker.judge(transcript, hearing, audio=audio, keep_cuts=keep_cuts)
    return result, list(utterances_of(row, transcript.words, result, own_times=keep_cuts))


def textual_features(texts: Sequence[Path]) -> TextualFeatures:
    return TextualFeatures([word for path in texts for word in read_dialogues(path)])


def held_out_checkers(
    rows: Sequence[Row], labelled_rows: Sequence[Row], cache: Path | None, work: Path
) -> dict[Row, Checker]:
    """The models are kept in `work`, and fitted only if it has none."""
    shipped, index = Checker(threads=1), work / "folds.json"
    if not index.exists():
        index.write_text(json.dumps(_fit_folds(labelled_rows, shipped, cache, work)))
    folds = json.loads(index.read_text())
    checkers = [shipped.with_model(work / f"fold{fold}") for fold in range(FOLDS)]
    return {row: checkers[folds[str(row.reference.resolve())]] for row in rows}


def _fit_folds(
    rows: Sequence[Row], checker: Checker, cache: Path | None, work: Path
) -> dict[str, int]:
    probe, simulator = OddnessProbe.load(SHIPPED_MODEL), Simulator(shipped_lexicon(), seed=1)
    examples = [
        e for found in gather_examples(rows, checker, probe, simulator, cache) for e in found
    ]
    groups = dict.fromkeys(example.group for example in examples)
    folds = {group: at % FOLDS for at, group in enumerate(groups)}
    cases = []
    for fold in range(FOLDS):
        trees = fit_trees([e for e in examples if folds[e.group] != fold], all_columns(examples))
        unseen = [e for e in examples if folds[e.group] == fold and e.is_real]
        cases += [(fold, estimator_case(e, score_example(trees, e))) for e in unseen]
        (folder := work / f"fold{fold}").mkdir(parents=True, exist_ok=True)
        trees.save(folder)
        probe.save(folder)
        write_card(read_card(SHIPPED_MODEL), folder)
    for fold in range(FOLDS):
        fit_estimator([case for its, case in cases if its != fold]).save(work / f"fold{fold}")
    return {str(one.reference): folds[one.group] for one in conversations_in(rows)}
