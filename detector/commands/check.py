import json
from argparse import Namespace
from collections import defaultdict
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from pathlib import Path
from threading import Event

from detector.api import Detector
from detector.audio.decoding import require_audio
from detector.checking.checker import prepare_models
from detector.checking.result import Result
from detector.commands.output import make_folder, progress_bars, require_writable
from detector.commands.report import print_draft, print_report
from detector.errors import BadInputError
from detector.lexicon.groups import Severity
from detector.transcripts.manifests import Entry, read_entries
from detector.transcripts.reading import read_transcript_file

_FAILED, _BAD_INPUT = 1, 2


def run(arguments: Namespace) -> int:
    return _check_manifest(arguments) if arguments.manifest else _check_pair(arguments)


def _detector(arguments: Namespace) -> Detector:
    options = ("sensitivity", "vocabulary", "model", "whisper_model", "cache", "threads")
    detector = Detector(**{name: getattr(arguments, name) for name in options})
    prepare_models()
    return detector


def _result_path(row: Entry, folder: Path) -> Path:
    return folder / f"{row.id}.json"


def exit_status(result: Result, fail_on: str | None) -> int:
    """A pair with a warning fails too: its flags are missing or cannot be relied on."""
    if fail_on is None:
        return 0
    worst_first = list(Severity)
    failing = worst_first[: worst_first.index(Severity(fail_on)) + 1]
    flags = (flag for segment in result.segments for flag in segment.flags)
    return _FAILED if result.warnings or any(flag.severity in failing for flag in flags) else 0


def _check_pair(arguments: Namespace) -> int:
    audio = arguments.audio
    duration_ms = require_audio(audio, str(audio))
    transcript = arguments.transcript and read_transcript_file(arguments.transcript)
    detector = _detector(arguments)
    with progress_bars() as progress:
        task = progress.add_task("Drafting", total=duration_ms)

        def show(done_ms: int) -> None:
            progress.update(task, completed=done_ms)

        transcript = transcript or detector.draft(audio, show)
        progress.reset(task, description="Listening")
        result = detector.judge(audio, transcript, detector.hear(audio, show))
    if arguments.json:
        print(json.dumps(result.as_json()))
    else:
        if not arguments.transcript:
            print_draft(result)
        print_report(result)
    return exit_status(result, arguments.fail_on)


def _check_manifest(arguments: Namespace) -> int:
    """A bad row is reported, and the others are still checked."""
    rows_by_audio: dict[Path, list[Entry]] = defaultdict(list)
    for row in (listed := read_entries(arguments.manifest)):
        rows_by_audio[row.audio.resolve()].append(row)
    make_folder(arguments.out)
    targets = (_result_path(row, arguments.out) for row in listed)
    require_writable(targets, listed, arguments.manifest)
    detector = _detector(arguments)
    status = 0
    pool, stop = ThreadPoolExecutor(detector.recordings_at_once), Event()
    try:
        with progress_bars() as progress:
            jobs = [
                pool.submit(_check_rows, detector, rows, arguments, stop)
                for rows in rows_by_audio.values()
            ]
            for job in progress.track(as_completed(jobs), len(jobs), description="Checking"):
                for row_status, message in job.result():
                    progress.console.out(message, highlight=False)
                    status = max(status, row_status)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
    return status


def _check_rows(
    detector: Detector, rows: list[Entry], arguments: Namespace, stop: Event
) -> list[tuple[int, str]]:
    """Gives an exit status and a message for each row that did not pass."""

    def heed_stop(_done_ms: int = 0) -> None:
        """Ctrl-C reaches only the main thread."""
        if stop.is_set():
            raise CancelledError

    audio = rows[0].audio
    try:
        hearing = detector.hear(audio, heed_stop)
    except BadInputError as fault:
        return [(_BAD_INPUT, str(fault))]
    faults = []
    for row in rows:
        heed_stop()
        target = _result_path(row, arguments.out)
        try:
            given = read_transcript_file(row.transcript) if row.transcript else None
            result = detector.judge(audio, given or detector.draft(audio, heed_stop), hearing)
            target.write_text(json.dumps(result.as_json()), encoding="utf-8")
            if exit_status(result, arguments.fail_on):
                faults.append((_FAILED, f"{target}: fails --fail-on {arguments.fail_on}"))
        except BadInputError as fault:
            faults.append((_BAD_INPUT, str(fault)))
        except OSError as error:
            faults.append((_BAD_INPUT, str(BadInputError.unreadable(str(target), error))))
    return faults
