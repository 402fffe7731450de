"""A command's progress: a bar on a terminal, and a line now and then anywhere else."""

import time

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

_LOG_SECONDS = 5


class Meter(Progress):
    def __init__(self, console: Console, doing: str, total: int) -> None:
        super().__init__(
            *Progress.get_default_columns(),
            MofNCompleteColumn(),
            console=console,
            transient=True,
            disable=not console.is_terminal,
        )
        self._task = self.add_task(doing, total=total)
        self._logged_at = time.monotonic()

    def show(self, done: int, total: int | None = None) -> None:
        [task] = self.tasks
        is_due = done > task.completed and time.monotonic() - self._logged_at > _LOG_SECONDS
        self.update(self._task, completed=done, total=total)
        if self.disable and is_due:
            self.console.out(f"{task.description}: {done} of {task.total}")
            self._logged_at = time.monotonic()
