"""Parses the command line. A command's own module loads only when it runs, so help is instant."""

import argparse
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from detector.entailment.card import KINDS
from detector.errors import BadInputError, SetupError
from detector.transcripts.writing import FORMATS

COMMANDS = {
    "check": "check a transcript against its audio",
    "convert": "write a transcript in another format",
    "prepare": "download and convert the models, so that checking needs no network",
    "fit": "fit a new model on manifests that have references",
    "evaluate": "measure engines and models on a manifest that has references",
    "select": "choose the automatic transcripts that are clean enough to learn from",
}


def main(argv: list[str], prog: str) -> int:
    parser = argparse.ArgumentParser(prog=prog)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    parsers = {
        name: commands.add_parser(name, help=text, description=f"{text.capitalize()}.")
        for name, text in COMMANDS.items()
    }
    _add_check_arguments(parsers["check"])
    _add_convert_arguments(parsers["convert"])
    parsers["prepare"].add_argument(
        "--no-whisper", action="store_true", help="leave Whisper until the first draft"
    )
    parsers["prepare"].add_argument(
        "--download-to",
        type=Path,
        metavar="DIR",
        help="only gather the models in DIR, to be EARMARK_MODELS on a machine with no internet",
    )
    _add_fit_arguments(parsers["fit"])
    _add_evaluate_arguments(parsers["evaluate"])
    _add_select_arguments(parsers["select"])
    arguments = parser.parse_args(argv)
    if arguments.command == "check":
        _require_one_kind_of_input(parsers["check"], arguments)
    # The cores are shared out by task; NumPy's own threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # torch's too, while a core is taken
    try:
        status: int = import_module(f"detector.commands.{arguments.command}").run(arguments)
    except (BadInputError, SetupError) as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def _add_check_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("audio", metavar="AUDIO", type=Path, nargs="?", help="any audio or video file")
    add("transcript", metavar="TRANSCRIPT", type=Path, nargs="?", help="with none, Whisper drafts")
    add("--json", action="store_true", help="print the whole result as JSON")
    add(
        "--fail-on",
        choices=["critical", "major", "minor"],
        help="exit 1 on a flag of this severity or worse, or on a warning",
    )
    add("--manifest", metavar="FILE", type=Path, help="check each row of this JSON Lines file")
    add("--out", metavar="DIR", type=Path, help="where a manifest's results go, as ID.json")
    _add_cache(add)
    add("--sensitivity", choices=["low", "standard", "high"], default="standard")
    add("--vocabulary", metavar="FILE", type=Path, help="more terms: TERM<tab>GROUP on each line")
    add("--model", metavar="DIR", type=Path, help="a model made by `fit`, for the shipped one")
    add("--whisper-model", metavar="NAME", help="a hub name or a folder, to draft with")
    _add_threads(add)


def _add_convert_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("transcript", metavar="TRANSCRIPT", type=Path, help="in any format that Earmark reads")
    add("--to", type=str.lower, choices=FORMATS, required=True, help="written to standard output")
    add("--no-fillers", action="store_true", help='leave out "um" and "uh"')


def _add_fit_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("manifests", metavar="MANIFEST", type=Path, nargs="+")
    add("--out", metavar="DIR", type=Path, required=True, help="where the model goes")
    _add_cache(add)
    add("--text", metavar="FILE", type=Path, action="append", default=[], help="more dialogue")
    add("--credit", metavar="TEXT", action="append", default=[], help="the data's, for the card")
    add("--model", choices=KINDS, default="aligned", help="the kind to fit (default: aligned)")
    add = parser.add_argument_group("for pooled and confidence").add_argument
    _add_normalisation(add)
    add("--epochs", metavar="N", type=_count)
    add("--hours", metavar="N", type=_positive, help="most audio for each task; `inf` is all")
    add("--seed", metavar="N", type=_count, help="for balancing, batches and first weights")
    add = parser.add_argument_group("for pooled").add_argument
    add(
        "--layers", metavar="N", type=_count, help="top layers to tune; 12 is the whole transformer"
    )
    add("--rate", metavar="N", type=_positive, help="the transformer's learning rate")
    add("--encoder", metavar="DIR", type=Path, help="another wav2vec 2.0 base, or HuBERT base")


def _add_evaluate_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("manifest", metavar="MANIFEST", type=Path, help="its test rows, or all if it marks none")
    add("--json", action="store_true", help="print the tables as JSON")
    add("--html", metavar="FILE", type=Path, help="also write a report with plots")
    add(
        "--model",
        metavar="DIR",
        type=Path,
        action="append",
        default=[],
        help="a model to set beside the shipped one; repeat it for more",
    )
    _add_normalisation(add)
    _add_cache(add)
    add("--vocabulary", metavar="FILE", type=Path, help="more terms: TERM<tab>GROUP on each line")
    _add_threads(add)


def _add_select_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("manifest", metavar="MANIFEST", type=Path, help="references are only used to report")
    rules = ["cm1", "cm2", "qe1", "qe2", "earmark"]
    add("--rule", type=str.lower, choices=rules, default="earmark", help="(default: earmark)")
    add("--out", metavar="FILE", type=Path, help="write that rule's selection here, safest first")
    add("--limit", metavar="RISK", type=_share, help="the most risk that it keeps, from 0 to 1")
    add("--hours", metavar="N", type=_positive, help="keep the safest that fill so many")
    add("--json", action="store_true", help="print the table as JSON")
    add("--model", metavar="DIR", type=Path, help="a model made by `fit`, for the shipped one")
    _add_cache(add)
    _add_threads(add)
    add = parser.add_argument_group("for qe1 and qe2").add_argument
    add("--learn-from", metavar="MANIFEST", type=Path, help="rows with references")
    add("--text", metavar="FILE", type=Path, action="append", default=[], help="dialogue")


def _add_cache(add: Callable[..., object]) -> None:
    add("--cache", metavar="DIR", type=Path, help="keep what was heard here, and use it again")


def _add_threads(add: Callable[..., object]) -> None:
    add("--threads", metavar="N", type=_count, help="cores to use (default: all)")


def _add_normalisation(add: Callable[..., object]) -> None:
    meaning = "`published` also counts fillers, digits and spelling as errors (default: earmark)"
    add("--normalisation", choices=["earmark", "published"], help=meaning)


def _require_one_kind_of_input(parser: argparse.ArgumentParser, given: argparse.Namespace) -> None:
    is_pair = given.audio and not (given.manifest or given.out)
    is_manifest = given.manifest and given.out and not given.audio
    if not (is_pair or is_manifest):
        parser.error("give AUDIO [TRANSCRIPT], or --manifest and --out")


def _positive(text: str) -> float:
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise argparse.ArgumentTypeError("give a number above 0")


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError("give a number from 0 to 1")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number from 1")
    return int(text)
