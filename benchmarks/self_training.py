"""The published self-training experiment in English: wav2vec 2.0, trained on read speech, learns
from its own selected transcripts of TRAIN, and is scored on DEV.

TRAIN's references teach only the estimators, never one that rates the same recording. Each step is
kept in the work folder, so a second call resumes; other settings need another folder. To choose
settings, split the training manifest in two and pass its parts.
"""

import argparse
import json
import lzma
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from held_out import held_out_utterances, textual_features
from reporting import print_machine, print_table
from seed_recordings import Recording, as_said, remembered

from detector.hearing.beam import BeamDecoder, Search
from detector.hearing.ngram import NgramModel
from detector.metrics.intervals import bootstrap
from detector.quality.published.rating import with_published_rates
from detector.quality.selection import Rule, Utterance, hours_of, select, true_error_rate
from detector.training.adaptation.examples import in_tranches
from detector.training.adaptation.fitting import Plan, fit
from detector.training.adaptation.wav2vec2 import BLANK, Scores, Seed
from detector.training.splits import groups_of
from detector.transcripts.manifests import Row, read_manifest

RANDOM, STRONGER = "random", "stronger"
RUNS = (RANDOM, *map(str, Rule), STRONGER)

# Chosen on two training recordings. Adaptation makes the model less sure of itself, so the
# language model needs less weight after it.
GREEDY = Search(0, 0, width=1, piece_margin=1e-6)
SEED_SEARCH = Search(1, 0)
ADAPTED_SEARCH = Search(0.8, 0.5)

Errors = list[tuple[tuple[int, int], ...]]  # for each recording, without and with the n-grams


class Experiment:
    def __init__(self, options: argparse.Namespace) -> None:
        self._options, self._work, self._seed = options, options.work, Seed(options.layers)
        self._rows = read_manifest(options.train, "reference")
        self._language = NgramModel.fit(sentences_of(options.texts))

    def seed_errors(self) -> Errors:
        return self._errors([recording.seed_scores for recording in self._dev], SEED_SEARCH)

    def adapted_errors(self, run: str) -> Errors:
        options, rule = self._options, rule_of(run)
        words, risks = defaultdict(dict), defaultdict(dict)
        for utterance in self.utterances(run):
            words[utterance.audio] |= enumerate(utterance.words, utterance.first)
        for kept in self.selection(run):
            places = range(kept.first, kept.first + len(kept.words))
            risks[kept.audio] |= dict.fromkeys(places, kept.risk(rule))
        examples = [
            example
            for recording in self._train
            for audio in [recording.row.audio.resolve()]
            for example in recording.examples(words[audio], risks[audio])
        ]
        top, plan = self._seed.new_top(options.masked), Plan(options.rate, options.batch_frames)
        fit(top, top.loss, in_tranches(examples, options.tranches), [], plan, self._work / "fits")
        return self._errors([top.scores(its.clips) for its in self._dev], ADAPTED_SEARCH)

    def selection(self, run: str) -> list[Utterance]:
        return select(self.utterances(run), rule_of(run), hours=self._options.hours)

    def utterances(self, run: str) -> list[Utterance]:
        options = self._options
        rate = partial(
            held_out_utterances,
            labelled_rows=self._rows,
            texts=[],
            cache=options.cache,
            work=options.heads,
        )
        if run == STRONGER:
            rows = [row for row in self._rows if row.engine == options.stronger]
            return remembered(self._work / "stronger", lambda: rate(rows, keep_cuts=False))
        own = remembered(self._work / "own", lambda: rate(self._own_rows))
        if run in (Rule.QE1, Rule.QE2):
            return remembered(self._work / "published", lambda: self._with_published_rates(own))
        if run != RANDOM:
            return own
        draws = np.random.default_rng(0).random(len(own)).tolist()
        return [replace(u, rates={Rule.EARMARK: draw}) for u, draw in zip(own, draws, strict=True)]

    @cached_property
    def _train(self) -> list[Recording]:
        return self._recordings(self._rows)

    @cached_property
    def _dev(self) -> list[Recording]:
        return self._recordings(read_manifest(self._options.dev, "reference"))

    def _recordings(self, rows: Sequence[Row]) -> list[Recording]:
        one_each = {row.audio: row for row in rows}.values()
        return [Recording(row, self._seed, self._work) for row in one_each]

    @cached_property
    def _own_rows(self) -> list[Row]:
        return [recording.transcribed(self._decoder(SEED_SEARCH)) for recording in self._train]

    def _with_published_rates(self, own: list[Utterance]) -> list[Utterance]:
        textual = textual_features(self._options.texts)
        return with_published_rates(own, own, groups_of(self._own_rows), textual)

    def _errors(self, scores: Sequence[Sequence[Scores]], search: Search) -> Errors:
        decoders = self._decoder(GREEDY), self._decoder(search)
        return [
            tuple(recording.errors(its, decoder) for decoder in decoders)
            for recording, its in zip(self._dev, scores, strict=True)
        ]

    def _decoder(self, search: Search) -> BeamDecoder:
        return BeamDecoder(self._seed.texts, BLANK, self._language, search)


def rule_of(run: str) -> Rule:
    return Rule.EARMARK if run in (RANDOM, STRONGER) else Rule(run)


def sentences_of(paths: Sequence[Path]) -> list[list[str]]:
    lines = (line for path in paths for line in lzma.decompress(path.read_bytes()).splitlines())
    turns = (turn["text"].split() for line in lines for turn in json.loads(line)["turns"])
    return [[word for said in as_said(tokens) for word in said] for tokens in turns]


def figures(errors: Errors, baseline: Errors, random: Errors) -> dict[str, str]:
    """In percent. Falls are relative, and paired: each draw of recordings serves both sides."""

    def of(recordings: Sequence[int]) -> dict[str, float]:
        totals = (np.array(its)[list(recordings)].sum(0) for its in (errors, baseline, random))
        (alone, helped), seed, by_chance = (total[:, 0] / total[:, 1] for total in totals)
        return {
            "WER": alone,
            "Fall": 1 - alone / seed[0],
            "WER with n-grams": helped,
            "Fall from the seed alone": 1 - helped / seed[0],
            "Fall from the seed with n-grams": 1 - helped / seed[1],
            "Fall from random with n-grams": 1 - helped / by_chance[1],
        }

    intervals = bootstrap(range(len(errors)), of, draws=2000)
    return {n: "{:.1f} ({:.1f} to {:.1f})".format(*100 * np.array(i)) for n, i in intervals.items()}


def kept_cells(utterances: Sequence[Utterance]) -> list[str]:
    rate = true_error_rate(utterances)
    return ["", ""] if rate is None else [f"{hours_of(utterances):.2f}", f"{100 * rate:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("dev", type=Path)
    parser.add_argument("--texts", type=Path, nargs="+", required=True, help="dialogues, .jsonl.xz")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--heads", type=Path, required=True, help="a folder for held-out heads")
    parser.add_argument("--cache", type=Path, help="of what the default encoder heard")
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=RUNS)
    parser.add_argument("--stronger", default="whisper-large", help="an engine in TRAIN")
    parser.add_argument("--hours", type=float, default=0.5)
    parser.add_argument("--tranches", type=int, default=1)
    parser.add_argument("--layers", type=int, help="to tune; by default, all on a GPU")
    parser.add_argument("--rate", type=float, default=4e-4)
    parser.add_argument("--masked", type=float, default=0.1)
    parser.add_argument("--batch-frames", type=int, default=800)
    options = parser.parse_args()
    print_machine("torch", "transformers")
    options.heads.mkdir(parents=True, exist_ok=True)
    experiment = Experiment(options)

    selections = [["all", *kept_cells(experiment.utterances(Rule.EARMARK)), "", ""]]
    for run in options.runs:
        by_limit = [] if run == RANDOM else select(experiment.utterances(run), rule_of(run))
        selections.append([run, *kept_cells(experiment.selection(run)), *kept_cells(by_limit)])
    print_table(["Run", "Hours", "Their WER", "Hours by the rule's limit", "Their WER"], selections)
    errors = {
        run: remembered(options.work / "errors" / run, partial(experiment.adapted_errors, run))
        for run in options.runs
    }
    seed = remembered(options.work / "errors" / "seed", experiment.seed_errors)
    rows = {
        run: figures(its, seed, errors.get(RANDOM, np.full(np.shape(seed), np.nan)))
        for run, its in ({"seed": seed} | errors).items()
    }
    print_table(["Run", *rows["seed"]], ([run, *row.values()] for run, row in rows.items()))


if __name__ == "__main__":
    main()
