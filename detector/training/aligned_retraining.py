"""Retrains the aligned model on a site's lessons. A run that is started again goes on."""

from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from statistics import fmean
from threading import Event

from lightgbm import Booster

from detector.checking.checker import Checker
from detector.entailment.aligned import TARGETS, Trees
from detector.entailment.card import Card, copy_model, read_card
from detector.entailment.oddness import OddnessProbe
from detector.entailment.table import Floats
from detector.hearing.hardware import usable_cores
from detector.training.boosting import MOST_ROUNDS, SETTINGS, continue_boosting
from detector.training.lessons import Lesson, OnStep, Step
from detector.training.rehearsal import read_rehearsal
from detector.training.site_rows import SiteRows, gather_rows
from detector.training.trees import model_name

_GATHERING = 0.6  # of the work, when no evidence is cached


def retrain_aligned(
    lessons: Sequence[Lesson],
    checker: Checker,
    base_folder: Path,
    out: Path,
    work: Path,
    seed: int,
    on_step: OnStep,
) -> Card:
    """The new model keeps all else of `base_folder`, its encoder included."""
    checker = checker.with_model(base_folder)
    base, probe = Trees.load(base_folder), OddnessProbe.load(base_folder)
    kept = {target: work / f"{target}.txt" for target in TARGETS}

    def on_lesson(count: int) -> None:
        on_step(Step("Gathering evidence", _GATHERING * count / len(lessons)))

    if unfitted := {target: path for target, path in kept.items() if not path.exists()}:
        site = gather_rows(lessons, checker, probe, base.columns, seed, on_lesson)
        _fit_side_by_side(unfitted, base, site, read_rehearsal(base_folder), seed, on_step)
    boosters = {target: Booster(model_file=path) for target, path in kept.items()}

    trees, card = Trees(base.columns, boosters), read_card(base_folder)
    copy_model(base_folder, out)
    trees.save(out)
    added = {t: boosters[t].num_trees() - base.boosters[t].num_trees() for t in TARGETS}
    recordings = len({lesson.recording for lesson in lessons})
    return replace(
        card,
        name=model_name(trees, card.thresholds, card.suggestion_weights, card.encoder),
        figures={},
        data={
            "description": (
                f"{len(lessons)} reviewed transcript{'s' * (len(lessons) != 1)} "
                f"of {recordings} recording{'s' * (recordings != 1)}"
            ),
            "base": card.name,
            "recordings": {"automatic": card.automatic_recordings},
            "seed": seed,
            "settings": SETTINGS | {"added_trees": added},
        },
    )


def _fit_side_by_side(
    files: dict[str, Path],
    base: Trees,
    site: SiteRows,
    rehearsal: Floats,
    seed: int,
    on_step: OnStep,
) -> None:
    """A core for each target: LightGBM's own threads crawl when other work shares the cores."""
    rounds: SimpleQueue[tuple[str, int, dict[str, float]] | None] = SimpleQueue()
    stopped, done = Event(), dict.fromkeys(files, 0.0)

    def fit(target: str) -> None:
        def on_round(count: int, losses: dict[str, float]) -> None:
            if stopped.is_set():
                raise CancelledError
            rounds.put((target, count, losses))

        try:
            booster = continue_boosting(base, target, site, rehearsal, seed, on_round)
            booster.save_model(part := files[target].with_suffix(".part"))
            part.replace(files[target])
            rounds.put((target, MOST_ROUNDS, {}))
        finally:
            rounds.put(None)

    with ThreadPoolExecutor(usable_cores()) as pool:
        try:
            fittings = [pool.submit(fit, target) for target in files]
            for _ in fittings:  # each ends its reports with None
                for target, count, losses in iter(rounds.get, None):
                    done[target] = count / MOST_ROUNDS
                    step = Step("Fitting", _GATHERING + (1 - _GATHERING) * fmean(done.values()))
                    is_curve = target == TARGETS[0] and losses
                    on_step(replace(step, round=count, losses=losses) if is_curve else step)
        finally:
            stopped.set()
    for fitting in fittings:
        fitting.result()
