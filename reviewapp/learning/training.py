"""The training job. Only a process with a run to do imports this: it brings the runtimes."""

import time
from collections import defaultdict
from math import isfinite
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet

from detector.checking.checker import Checker
from detector.entailment.card import ADAPTED
from detector.errors import BadInputError
from detector.hearing.hardware import has_cuda
from detector.hearing.values import Hearing
from detector.training.adaptation.speech import Tape
from detector.training.lessons import Step
from detector.training.needs import Amounts
from detector.training.retraining import Outcome, retrain
from reviewapp.checks.running import hearing_of
from reviewapp.conversations.models.recording import Recording, Split
from reviewapp.jobs.leases import Lease, LeaseEndedError
from reviewapp.learning.exclusions import teaching_automatically
from reviewapp.learning.labels.counting import for_the_gate, for_training, in_split, shortfall
from reviewapp.learning.labels.keeping import current_sets, outdated, update_labels
from reviewapp.learning.lessons import Hear, lessons_of
from reviewapp.learning.models import LabelSet, Run
from reviewapp.learning.promoting import conclude
from reviewapp.learning.tapes import automatic_speech, reviewed_speech, tapes_of
from reviewapp.learning.withdrawing import remove_stale_work, work_folder
from reviewapp.registry.current import detection_for
from reviewapp.registry.model_files import add_version, local_folder, storing_model
from reviewapp.registry.models import ModelVersion
from reviewapp.registry.versions import lock_models, serving_version

_SAVE_SECONDS = 0.5
_HOURS, _HOURS_ON_A_GPU = (40, 5), (200, 50)  # the most that adapting takes: reviewed, automatic


class _Progress:
    def __init__(self, run: Run, lease: Lease) -> None:
        self._lease = lease
        self.row = Run.objects.filter(pk=run.pk, job__token=lease.job.token)
        self._curves = defaultdict[str, dict[int, float]](dict)
        self._curves |= {name: dict(points) for name, points in run.curves.items()}
        self._stage, self._saved_at = "", 0.0

    def __call__(self, step: Step) -> None:
        self._lease.report(step.done)
        for name, loss in step.losses.items():
            if isfinite(loss):
                self._curves[name][step.round or 0] = round(loss, 6)
        if step.stage != self._stage or time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self._stage, self._saved_at = step.stage, time.monotonic()
            if not self.row.update(stage=step.stage, curves=self.curves()):
                raise LeaseEndedError

    def stop_if_ended(self) -> None:
        self._lease.report(self._lease.progress)

    def curves(self) -> dict[str, list[tuple[int, float]]]:
        return {name: sorted(points.items()) for name, points in self._curves.items()}


def run_training(lease: Lease, threads: int | None = None) -> None:
    run = Run.objects.get(job=lease.job)
    progress = _Progress(run, lease)
    try:
        champion = run.champion or _choose_inputs(run, progress)
        if lack := shortfall(run.kind, run.label_sets.all(), Amounts(**run.needed)):
            lease.fail(lack)  # labels were withdrawn while it waited
            return
        base = champion if champion.is_imported and champion.kind == "aligned" else champion.base
        out = work_folder(run) / "model"
        outcome = _train(run, Checker(local_folder(champion), threads), base, out, progress)
        with storing_model(out) as files, lease.committing():
            version = add_version(run.team_id, outcome.card, files, base=base)
            run.change(version=version, stage="", curves=progress.curves())
            conclude(run, outcome.gate.as_json())
    except BadInputError as error:
        lease.fail(f"This model cannot be trained: {error.cause}.")
    finally:
        remove_stale_work()


def _choose_inputs(run: Run, progress: _Progress) -> ModelVersion:
    for _ in update_labels(outdated(run.team_id, with_chances=True)):
        progress(Step("Gathering labels", 0))
    with transaction.atomic():
        lock_models(run.team_id)
        if not progress.row.exists():
            raise LeaseEndedError
        usable: QuerySet[LabelSet] = current_sets(run.team_id)
        sets = (for_training(usable) | for_the_gate(usable)).order_by("conversation")
        rows = list(
            sets.values_list("pk", "conversation", "conversation__recording__split", "sha256")
        )
        champion = serving_version(run.team_id)
        run.label_sets.set([pk for pk, *_ in rows])
        run.change(champion=champion, inputs=[fields for _, *fields in rows])
    return champion


def _train(
    run: Run, champion: Checker, base: ModelVersion | None, out: Path, progress: _Progress
) -> Outcome:
    def hear(recording: Recording, checker: Checker) -> Hearing:
        return hearing_of(recording, checker, lambda share: progress.stop_if_ended())

    progress(Step("Reading labels", 0))
    work, sets = work_folder(run) / "work", run.label_sets.all()
    lexicon = detection_for(run.team_id).lexicon
    return retrain(
        run.kind,
        lessons_of(in_split(sets, Split.TRAIN), lexicon, hear),
        lessons_of(for_the_gate(sets), lexicon, hear),
        champion=champion,
        base=local_folder(base),
        out=out,
        work=work,
        seed=run.seed,
        needed=Amounts(**run.needed),
        tapes=_choose_tapes(run, hear, progress) if run.kind == ADAPTED else (),
        on_step=progress,
    )


def _choose_tapes(run: Run, hear: Hear, progress: _Progress) -> list[Tape]:
    """A run that resumes keeps to the automatic conversations that it has named."""
    reviewed_hours, automatic_hours = _HOURS_ON_A_GPU if has_cuda() else _HOURS
    reviewed = reviewed_speech(in_split(run.label_sets.all(), Split.TRAIN), reviewed_hours)
    allowed = teaching_automatically(run.team_id)
    if named := [pk for pk, _, sha256 in run.inputs if sha256 is None]:
        allowed = allowed.filter(pk__in=named)
    while True:
        automatic, sources = automatic_speech(allowed, reviewed, automatic_hours)
        with transaction.atomic():
            lock_models(run.team_id)
            if not progress.row.exists():
                raise LeaseEndedError
            allowed = allowed & teaching_automatically(run.team_id)  # less any withdrawn meanwhile
            if allowed.filter(pk__in=sources).count() == len(sources):
                added = [[pk, Split.TRAIN, None] for pk in sources if pk not in named]
                run.change(inputs=run.inputs + added)
                return tapes_of(reviewed, automatic, hear)
