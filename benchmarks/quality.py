"""Sets Earmark's estimator of error rates beside the published ones, and the selection rules.

    python benchmarks/quality.py TRAIN DEV --also MANIFEST --text FILE --cache DIR --work DIR

On TRAIN the regressors leave out one recording at a time, and Earmark's head and estimator a
quarter of them. On DEV the regressors are fitted on all of TRAIN, and Earmark's are the shipped.
"""

import argparse
from pathlib import Path
from time import process_time

import numpy as np
import torch
from held_out import checked, held_out_checkers, textual_features
from reporting import print_machine, print_table

from detector.checking.cache import hearing_through
from detector.checking.checker import Checker
from detector.checking.warnings import find_poor_audio
from detector.entailment.aligned import AlignedModel
from detector.entailment.card import SHIPPED_MODEL
from detector.lexicon.terms import shipped_lexicon
from detector.metrics.intervals import bootstrap
from detector.quality.estimator import Estimator
from detector.quality.published import regressors
from detector.quality.published.rating import features_of, with_published_rates
from detector.quality.selection import Rule, hours_of, select, true_error_rate
from detector.training.splits import groups_of
from detector.transcripts.manifests import read_manifest
from detector.transcripts.reading import read_transcript_file

PUBLISHED = {
    "Support vector regression": regressors.support_vectors,
    "Extra trees": regressors.extra_trees,
    "Neural net": regressors.neural_net,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("dev", type=Path)
    parser.add_argument("--also", type=Path, action="append", default=[], help="more for the heads")
    parser.add_argument("--text", type=Path, action="append", required=True)
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--work", type=Path, required=True, help="keeps the held-out models")
    given = parser.parse_args()
    torch.set_num_threads(1)
    print_machine("torch", "scikit-learn")

    train, dev = (read_manifest(path, "reference") for path in (given.train, given.dev))
    also = [row for path in given.also for row in read_manifest(path, "reference")]
    shipped, groups = Checker(threads=1), groups_of([*train, *dev])
    judged = {row: checked(row, shipped, given.cache) for row in dev}
    print_conversations(judged)
    print_cost(dev[0], shipped, given.cache)

    checkers = held_out_checkers(train, [*train, *also], given.cache, given.work)
    known = [u for row in train for u in checked(row, checkers[row], given.cache)[1]]
    unseen = [u for _, utterances in judged.values() for u in utterances]
    textual = textual_features(given.text)
    print_segments(known, unseen, groups, textual)

    # Only Whisper's JSON has confidences, and each rule must choose among the same utterances.
    engine = [row for row in dev if judged[row][1][0].mean_confidence is not None][-1].engine
    pool = [u for row in dev if row.engine == engine for u in judged[row][1]]
    print_selections(engine, with_published_rates(pool, known, groups, textual))


def print_conversations(judged: dict) -> None:
    cases = []
    for row, (result, utterances) in judged.items():
        estimate, true = result.estimated_accuracy, true_error_rate(utterances)
        is_covered = estimate.low <= 1 - true <= estimate.high
        miss, width = abs(1 - estimate.value - true), estimate.high - estimate.low
        cases.append((row.engine, [true, 1 - estimate.value, miss, width, is_covered]))
    lines = []
    for engine in [*dict.fromkeys(name for name, _ in cases), "all"]:
        found = np.array([values for name, values in cases if engine in (name, "all")])
        means = (f"{100 * mean:.1f}" for mean in found[:, :-1].mean(axis=0))
        lines.append([engine, *means, f"{found[:, -1].sum():.0f} of {len(found)}"])
    print_table(["Dev", "True WER", "Estimated", "Mean miss", "Interval's width", "Covered"], lines)


def print_cost(row, checker: Checker, cache: Path | None) -> None:
    transcript = read_transcript_file(row.transcript)
    hearing = hearing_through(cache, checker.hear)(row.audio)
    evidence = checker.examine(transcript.words, hearing, shipped_lexicon())
    scores, estimator = AlignedModel(SHIPPED_MODEL).score(evidence), Estimator.load(SHIPPED_MODEL)
    steps = {
        "Estimating": lambda: estimator.estimate(evidence.pairing, scores),
        "Estimating with no word scores": lambda: estimator.estimate(evidence.pairing, None),
        "Looking for poor audio": lambda: find_poor_audio(hearing),
        "All of judging, with no hearing": lambda: checker.judge(transcript, hearing),
    }
    lines = []
    for name, step in steps.items():
        started = process_time()
        step()
        lines.append([name, f"{1000 * (process_time() - started):.1f} ms"])
    print_table([f"{hearing.duration_ms / 60_000:.0f} minutes of audio", "Processor time"], lines)


def print_segments(known: list, unseen: list, groups: dict, textual) -> None:
    everything, count = [*known, *unseen], len(known)
    features = features_of(everything, textual)
    truth, ours = np.array([(u.true_rate, u.rates[Rule.EARMARK]) for u in everything]).T
    owners = np.array([groups[utterance.source] for utterance in everything])

    def predict(regressor: regressors.Regressor, rows: np.ndarray = features) -> np.ndarray:
        fitted = rows[:count], truth[:count], owners[:count]
        return regressors.predict_unseen(regressor, *fitted, rows, owners)

    predicted = {"A constant": predict(lambda _, rates, asked: np.full(len(asked), rates.mean()))}
    predicted |= {name: predict(regressor) for name, regressor in PUBLISHED.items()}
    both = np.column_stack([features, ours])
    predicted["Neural net, with Earmark's rate"] = predict(regressors.neural_net, both)
    predicted["Earmark"] = ours
    for name, part in (("Train", slice(count)), ("Dev", slice(count, None))):
        misses = {method: (rates - truth)[part] for method, rates in predicted.items()}
        header = [
            f"{name}: {len(truth[part]):,} segments, {features.shape[1]} features",
            "MAE",
            "MSE",
        ]
        print_table(
            header,
            [[m, f"{np.abs(x).mean():.4f}", f"{(x**2).mean():.4f}"] for m, x in misses.items()],
        )
        print_fall(misses, owners[part])


def print_fall(misses: dict, owners: np.ndarray) -> None:
    best = min(PUBLISHED, key=lambda method: (misses[method] ** 2).mean())
    squares = np.column_stack([misses["Earmark"], misses[best]]) ** 2
    sums = [squares[owners == group].sum(axis=0) for group in np.unique(owners)]
    fall = bootstrap(sums, lambda drawn: {"fall": 1 - np.divide(*np.sum(drawn, axis=0))})["fall"]
    print("Earmark's MSE is {:.0%} ({:.0%} to {:.0%}) below that of".format(*fall), f"{best}.\n")


def print_selections(engine: str, pool: list) -> None:
    half = hours_of(pool) / 2
    lines = [["Everything", f"{hours_of(pool):.2f}", f"{true_error_rate(pool):.1%}", ""]]
    for rule in Rule:
        kept, equal = select(pool, rule), select(pool, rule, hours=half)
        rates = (f"{true_error_rate(some):.1%}" for some in (kept, equal))
        lines.append([rule, f"{hours_of(kept):.2f}", *rates])
    print_table([f"Dev by {engine}", "Hours kept", "True WER", f"At {half:.2f} hours"], lines)


if __name__ == "__main__":
    main()
