import signal
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandParser
from django.db import close_old_connections
from rich.console import Console

from detector.errors import BadInputError
from reviewapp.accounts.models import DEFAULT_TEAM_NAME, Team
from reviewapp.common.commands import RefusedError, SiteCommand, migrate
from reviewapp.common.meter import Meter
from reviewapp.review.bulk.batch import Batch, Entry, Refusal, clean_details
from reviewapp.review.bulk.folders import Watcher, folder_entries
from reviewapp.review.bulk.names import Name
from reviewapp.serving import following

_SHARED_DETAILS = ("engine", "clinician", "specialty", "client")
_LOOK_SECONDS = 1


class Command(SiteCommand):
    help = "Take in recordings and transcripts from a folder or a manifest, and queue their checks."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("source", type=Path, metavar="FOLDER|MANIFEST")
        add(
            "--as-reviewed",
            action="store_true",
            help="count each manifest row's reference as a complete review",
        )
        ending = parser.add_mutually_exclusive_group().add_argument
        ending(
            "--wait",
            action="store_true",
            help="stay until all are checked, and do the checks if no worker is running",
        )
        ending("--watch", action="store_true", help="go on taking files as they reach the folder")
        add(
            "--settle",
            type=float,
            default=10,
            metavar="SECONDS",
            help="how long a watched file must stay unchanged (default: 10)",
        )
        add(
            "--patience",
            type=float,
            default=300,
            metavar="SECONDS",
            help="how long a watched recording waits for its transcript (default: 300)",
        )
        add("--include-deleted", action="store_true", help="take in again what was deleted here")
        add("--cache", type=Path, metavar="DIR", help="use what `earmark check --cache` heard")
        add("--team", default=DEFAULT_TEAM_NAME, help="whose they are (default: %(default)s)")
        for name in _SHARED_DETAILS:
            add(f"--{name}", default="", help=f"the {name} of all that do not name their own")

    def handle(self, *args: Any, source: Path, **options: Any) -> None:
        details = {name: options[name] for name in _SHARED_DETAILS}
        _require_sense(source, details, options)
        migrate()
        self._console = Console(file=sys.stderr, highlight=False)
        team = _team(options["team"])
        self._batch = batch = Batch(team, details, options["cache"], options["include_deleted"])
        if options["watch"]:
            return self._watch(Watcher(source, options["settle"], options["patience"]))
        try:
            self._take_all(self._entries(source, options["as_reviewed"]))
        except BadInputError as error:
            raise RefusedError(str(error)) from error
        self._say(self._summary())
        failed = self._wait(batch.added + batch.known) if options["wait"] else 0
        if batch.added and not options["wait"]:
            self._say(following.what_happens_next())
        if batch.refused or failed:
            sys.exit(2)
        return None

    def _entries(self, source: Path, as_reviewed: bool) -> Sequence[Entry | Refusal]:
        if not source.is_dir():
            from reviewapp.review.bulk.manifests import manifest_entries  # it is slow to import

            return manifest_entries(source, self._batch.team, as_reviewed)
        entries, ignored = folder_entries(source)
        if not entries:
            raise BadInputError(str(source), "it holds no recording and no transcript")
        if ignored:
            self._say(f"Left out, as neither recordings nor transcripts by their names: {ignored}.")
        return entries

    def _take_all(self, entries: Sequence[Entry | Refusal]) -> None:
        with Meter(self._console, "Taking in", len(entries)) as meter:
            for done, entry in enumerate(entries, 1):
                self._take(entry)
                meter.show(done)

    def _take(self, entry: Entry | Refusal, is_named: bool = True) -> None:
        outcome = self._batch.take(entry)
        if isinstance(outcome, Refusal):
            self._say(str(outcome))
        elif outcome:
            fields = [str(outcome.conversation.pk), "added" if outcome.is_new else "known"]
            self.stdout.write("\t".join(fields + [_printable(entry.label)] * is_named))
            self.stdout.flush()

    def _watch(self, watcher: Watcher) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        self._say("Watching. What arrives is checked while `earmark serve` runs. Ctrl-C stops it.")
        try:
            while True:
                for entry in watcher.look(time.monotonic()):
                    self._take(entry, is_named=False)  # this output ends up in a log
                close_old_connections()
                time.sleep(_LOOK_SECONDS)
        except KeyboardInterrupt:
            self._say(self._summary())

    def _wait(self, ids: list[int]) -> int:
        ids = sorted(set(ids))
        with Meter(self._console, "Checking", len(ids)) as meter:
            following.follow(ids, lambda left: meter.show(len(ids) - left), self._say)
        failures = following.failures(ids)
        for conversation in failures:
            self._say(f"conversation {conversation.pk}: {conversation.error}")
        self._say(f"{len(ids) - len(failures)} checked, {len(failures)} failed.")
        return len(failures)

    def _summary(self) -> str:
        batch = self._batch
        counts = (
            f"{len(batch.added)} added, {len(batch.known)} here already, {batch.refused} refused."
        )
        deleted = f" Left out, as deleted here: {batch.deleted} (see --include-deleted)."
        return counts + deleted if batch.deleted else counts

    def _say(self, message: str) -> None:
        self._console.out(_printable(message))


def _require_sense(source: Path, details: dict[str, str], options: dict[str, Any]) -> None:
    if not source.exists():
        raise RefusedError(f"{source}: no such file or folder")
    if source.is_file() and Name.of(source.name).is_audio:
        raise RefusedError(f"{source}: this is a recording; give its folder, or a manifest")
    if options["watch"] and not source.is_dir():
        raise RefusedError(f"{source}: only a folder can be watched")
    if options["as_reviewed"] and source.is_dir():
        raise RefusedError(f"{source}: --as-reviewed needs a manifest, which names the references")
    if options["cache"] and not options["cache"].is_dir():
        raise RefusedError(f"{options['cache']}: no such folder")
    try:
        clean_details(details)
    except ValidationError as error:
        raise RefusedError(f"--{error.messages[0]}") from error


def _team(name: str) -> Team:
    """The default team needs no user yet: the first ones will join it."""
    if name == DEFAULT_TEAM_NAME:
        return Team.objects.get_or_create(name=name)[0]
    if team := Team.objects.filter(name=name).first():
        return team
    raise RefusedError(f"there is no team {name}; `earmark user add --team` makes one")


def _printable(text: str) -> str:
    """A file's name may hold line breaks, or codes that a terminal would obey."""
    return "".join(character if character.isprintable() else "?" for character in text)
