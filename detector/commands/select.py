import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from rich.console import Console
from rich.table import Table

from detector.api import Detector
from detector.audio.decoding import require_audio
from detector.checking.checker import prepare_models
from detector.commands.output import progress_bars, require_writable
from detector.errors import BadInputError
from detector.quality.exporting import write_selection
from detector.quality.selection import Rule, Utterance, hours_of, select, true_error_rate
from detector.training.oddness import read_dialogues
from detector.training.splits import groups_of, held_out_ids
from detector.training.utterances import utterances_of
from detector.transcripts.manifests import Row, read_manifest, with_distinct_ids
from detector.transcripts.reading import read_transcript_file
from detector.transcripts.values import Word

_NO_CONFIDENCES = "its transcripts have no word confidences"
_WHY_NOT = {
    Rule.CM1: _NO_CONFIDENCES,
    Rule.CM2: _NO_CONFIDENCES,
    Rule.QE1: "--learn-from has no other recording for training",
    Rule.QE2: "it needs word confidences, here and in another recording of --learn-from",
}


def run(arguments: Namespace) -> int:
    chosen = Rule(arguments.rule)
    _require_sound_options(arguments, chosen)
    rows, labelled = _usable_rows(arguments)
    dialogue = [word for path in arguments.text for word in read_dialogues(path)]
    found = _read([*rows, *labelled], arguments)
    utterances = [utterance for row in rows for utterance in found[row]]
    if not utterances:
        raise BadInputError(str(arguments.manifest), "no transcript matches its audio")
    if known := [utterance for row in labelled for utterance in found[row]]:
        groups = groups_of([*rows, *labelled])
        utterances = _with_published_rates(utterances, known, groups, dialogue)

    kept = {
        rule: select(
            utterances,
            rule,
            limit=arguments.limit if rule == chosen else None,
            hours=arguments.hours,
        )
        for rule in Rule
        if any(utterance.risk(rule) is not None for utterance in utterances)
    }
    if chosen not in kept:
        raise BadInputError(str(arguments.manifest), f"{chosen} cannot rate it: {_WHY_NOT[chosen]}")
    if arguments.out:
        write_selection(kept[chosen], chosen, arguments.out)
    figures = {str(name): _figures(some) for name, some in ({"all": utterances} | kept).items()}
    if arguments.json:
        print(json.dumps(figures))
    else:
        _print_table(figures)
    return 0


def _require_sound_options(arguments: Namespace, rule: Rule) -> None:
    if rule in (Rule.QE1, Rule.QE2) and not arguments.learn_from:
        raise BadInputError(f"--rule {rule}", "it needs --learn-from and --text")
    if bool(arguments.learn_from) != bool(arguments.text):
        raise BadInputError("--learn-from and --text", "give both or neither")


def _usable_rows(arguments: Namespace) -> tuple[list[Row], list[Row]]:
    """Those to select from, and those that the published estimator learns from."""
    rows = read_manifest(arguments.manifest)
    labelled = read_manifest(arguments.learn_from, "reference") if arguments.learn_from else []
    rows, labelled = with_distinct_ids([rows, labelled])
    held_out = held_out_ids([*rows, *labelled])
    if arguments.out:
        inputs = arguments.manifest, arguments.learn_from, *arguments.text
        require_writable([arguments.out], [*rows, *labelled], *inputs)
        if not (training := [row for row in rows if row.id not in held_out]):
            raise BadInputError(str(arguments.manifest), "every row is for validation or test")
        if count := len(rows) - len(training):
            print(f"Rows left out, since they are for validation or test: {count}", file=sys.stderr)
        rows = training
    return rows, [row for row in labelled if row.id not in held_out]


def _read(rows: Sequence[Row], arguments: Namespace) -> dict[Row, list[Utterance]]:
    """Every file is read before any listening, and audio that rows share is heard once."""
    transcripts = {row: read_transcript_file(row.transcript) for row in rows}
    for reference in {row.reference for row in rows if row.reference}:
        read_transcript_file(reference)
    for audio in {row.audio for row in rows}:
        require_audio(audio, str(audio))
    options = ("model", "cache", "threads")
    detector = Detector(**{name: getattr(arguments, name) for name in options})
    prepare_models()
    hear, found = lru_cache(maxsize=1)(detector.hear), {}
    ordered = sorted(transcripts, key=lambda row: row.audio.resolve())
    with progress_bars() as progress:
        for row in progress.track(ordered, description="Checking"):
            result = detector.judge(row.audio, transcripts[row], hear(row.audio.resolve()))
            if result.is_mismatched:
                print(f"{row.id} is left out. {result.warnings[0].message}", file=sys.stderr)
            found[row] = list(utterances_of(row, transcripts[row].words, result))
    return found


def _with_published_rates(
    utterances: list[Utterance],
    known: list[Utterance],
    groups: dict[str, str],
    dialogue: list[Word],
) -> list[Utterance]:
    from detector.quality.published.rating import with_published_rates  # it loads torch
    from detector.quality.published.wording import TextualFeatures

    return with_published_rates(utterances, known, groups, TextualFeatures(dialogue))


def _figures(utterances: Sequence[Utterance]) -> dict[str, Any]:
    return {
        "utterances": len(utterances),
        "words": sum(len(utterance.words) for utterance in utterances),
        "hours": round(hours_of(utterances), 4),
        "true_error_rate": (rate := true_error_rate(utterances)) and round(rate, 4),
    }


def _print_table(figures: dict[str, dict[str, Any]]) -> None:
    table = Table("Rule", box=None)
    for heading in ("Utterances", "Words", "Hours", "True error rate"):
        table.add_column(heading, justify="right")
    for name, its in figures.items():
        rate = "no reference" if its["true_error_rate"] is None else f"{its['true_error_rate']:.1%}"
        counts = f"{its['utterances']:,}", f"{its['words']:,}", f"{its['hours']:.2f}"
        table.add_row(name, *counts, rate if its["words"] else "")
    Console().print(table)
