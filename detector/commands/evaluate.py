import json
from argparse import Namespace

from detector.checking.cache import file_hash, hearing_through
from detector.checking.checker import Checker, prepare_models
from detector.commands.evaluation.terminal import print_tables
from detector.commands.output import progress_bars, require_writable
from detector.entailment.card import Card
from detector.lexicon.vocabulary import lexicon_with
from detector.text.normalisation import Normalisation
from detector.training.published.evaluation import evaluate
from detector.training.splits import named_splits, splits_of
from detector.transcripts.manifests import Row, read_manifest


def run(arguments: Namespace) -> int:
    listed = read_manifest(arguments.manifest, "reference")
    lexicon = lexicon_with(arguments.vocabulary)
    shipped = Checker(threads=arguments.threads)
    checkers = {c.card.name: c for c in [shipped, *map(shipped.with_model, arguments.model)]}
    cards = [checker.card for checker in checkers.values()]
    rows, fitted_on = _held_out(listed, file_hash(arguments.manifest), cards)
    if arguments.html:
        require_writable([arguments.html], listed, arguments.manifest, arguments.vocabulary)
    prepare_models()

    with progress_bars() as progress:
        task = progress.add_task("Evaluating", total=1)
        tables = evaluate(
            rows,
            list(checkers.values()),
            lambda checker: hearing_through(arguments.cache, checker.hear, checker.card.encoder),
            lexicon,
            Normalisation(arguments.normalisation or Normalisation.EARMARK),
            lambda done: progress.update(task, completed=done),
        )
    tables["data"] |= {"manifest_rows": len(listed), "fitted_on_these": fitted_on}
    if arguments.html:
        from detector.commands.evaluation.page import as_html  # matplotlib is slow to load

        arguments.html.write_text(as_html(tables, arguments.manifest.name), encoding="utf-8")
    if arguments.json:
        print(json.dumps(tables, allow_nan=False))
    else:
        print_tables(tables)
    return 0


def _held_out(rows: list[Row], sha256: str, cards: list[Card]) -> tuple[list[Row], list[str]]:
    """The rows to measure on, and the names of any models that have learnt from them.

    They are the test rows that the manifest names, or those that `fit` drew from it, or else all.
    """
    named = named_splits(rows)
    if marked := [row for row in rows if named[row.id] == "test"]:
        return marked, []
    learners = [card for card in cards if sha256 in card.data.get("sha256", {}).values()]
    drew = [card for card in learners if card.kind != "aligned" and len(card.data["sha256"]) == 1]
    splits = splits_of(rows)
    if drew and (drawn := [row for row in rows if splits[row.id] == "test"]):
        return drawn, [card.name for card in learners if card not in drew]
    return rows, [card.name for card in learners]
