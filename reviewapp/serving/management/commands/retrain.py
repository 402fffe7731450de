import json
import sys
from typing import Any

from django.core.management import CommandError, CommandParser
from rich.console import Console

from detector.entailment.card import ADAPTED, KINDS
from reviewapp.accounts.access_log import log_change
from reviewapp.accounts.models import Action
from reviewapp.common.commands import RefusedError, SiteCommand
from reviewapp.common.errors import ConflictError
from reviewapp.common.meter import Meter
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.jobs.models import JobKind
from reviewapp.learning.api.serializers import RunSerializer
from reviewapp.learning.management.teams import add_team_option, chosen_team
from reviewapp.learning.models import Run, RunState
from reviewapp.learning.runs import MAX_SEED, cancel_run, runs_of, start_run
from reviewapp.serving import following


class Command(SiteCommand):
    help = "Train a model on the team's reviews, and serve it if it passes the gate."

    def add_model_option(self, parser: CommandParser) -> None:
        parser.add_argument("--model", choices=KINDS, default=KINDS[0])

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_model_option(parser)
        parser.add_argument("--json", action="store_true", help="print the whole run as JSON")
        parser.add_argument("--seed", type=int, help="by default a new one, which the run records")
        parser.add_argument("--cancel", action="store_true", help="only cancel the unfinished run")
        add_team_option(parser)

    def handle(self, *args: Any, model: str, seed: int | None, **options: Any) -> None:
        if seed is not None and not 0 <= seed <= MAX_SEED:
            raise RefusedError(f"--seed must be from 0 to {MAX_SEED}")
        team_id = chosen_team(options["team"]).pk
        self._console = Console(file=sys.stderr, highlight=False)
        unfinished = runs_of(team_id).active().first()
        try:
            if options["cancel"]:
                return self._cancel(unfinished)
            run = (
                self._join(unfinished, model, seed)
                if unfinished
                else self._train(team_id, model, seed)
            )
        except ConflictError as error:
            raise RefusedError(str(error)) from error
        if run.state == RunState.CANCELLED:
            raise CommandError("the run was cancelled")
        if run.state == RunState.FAILED:
            raise RefusedError(run.job.error)
        summary = f"{run.version} is {'now' if run.promoted else 'not'} serving. {run.reason}"
        self.stdout.write(json.dumps(RunSerializer(run).data) if options["json"] else summary)
        return None

    def _cancel(self, run: Run | None) -> None:
        if run is None:
            raise RefusedError("no run is under way")
        cancel_run(run)
        log_change(None, Action.CONFIGURE, team_id=run.team_id, detail=f"cancelled {run}")
        self._console.out(f"Cancelled {run}.")

    def _join(self, run: Run, model: str, seed: int | None) -> Run:
        if run.kind != model or seed not in (None, run.seed):
            command = "adapt" if run.kind == ADAPTED else f"retrain --model {run.kind}"
            raise RefusedError(
                f"{run} is unfinished; `earmark {command}` goes on with it, "
                "and `earmark retrain --cancel` ends it"
            )
        self._console.out(f"Following the unfinished {run}.")
        return self._follow(run)

    def _train(self, team_id: int, model: str, seed: int | None) -> Run:
        self._await_imported_reviews(team_id)
        run = start_run(team_id, model, None, seed)
        log_change(None, Action.CONFIGURE, team_id=team_id, detail=f"started {run}")
        self._console.out(f"Started {run}.")
        try:
            return self._follow(run)
        except KeyboardInterrupt:
            cancel_run(run)
            raise

    def _await_imported_reviews(self, team_id: int) -> None:
        """`ingest --as-reviewed` returns at once, and a reference gives labels once checked."""
        waiting = Conversation.objects.filter(team_id=team_id, has_reference=True, checked_at=None)
        if ids := list(waiting.values_list("pk", flat=True)):
            with Meter(self._console, "Checking imported reviews", len(ids)) as meter:
                following.follow(ids, lambda left: meter.show(len(ids) - left), self._console.out)

    def _follow(self, run: Run) -> Run:
        find = runs_of(run.team_id).filter(pk=run.pk).get
        with Meter(self._console, "Waiting", 100) as meter:

            def count_left() -> int:
                if not (now := find()).is_active:
                    return 0
                meter.update(meter.task_ids[0], description=now.stage or "Waiting")
                meter.show(int(100 * now.job.progress))
                return 1

            following.see_through(JobKind.TRAIN, count_left, self._console.out)
        return find()
