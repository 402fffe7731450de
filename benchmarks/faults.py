"""Breaks a running site again and again, with uploads and edits going on, and counts the losses.

It needs root, to keep the site's data on a small tmpfs of its own, which it can then fill.
It signals only the processes that it started.
"""

import argparse
import errno
import random
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer

import psutil
import redis
from django.db import DatabaseError, connection
from fault_traffic import Traffic
from reporting import print_machine, print_table
from set_ups import NAMES, SetUp, set_up

from tests.live_site import wait_until

_DISK = "600m"
_PAUSE_SECONDS = (3, 3, 45)  # the longest outlasts a lease
_FULL_SECONDS = 7  # longer than a sweep, or the time between uploads
_RECOVERY_SECONDS = 600


class Faults:
    """Most are aimed at a moment when a request or a job is under way."""

    def __init__(self, site: SetUp, traffic: Traffic, disk: Path) -> None:
        self._site, self._traffic, self._disk = site, traffic, disk
        self.in_a_job = 0
        self.pauses: list[Timer] = []
        self.kinds: dict[str, Callable[[], None]] = {
            "kill -9 of a worker": lambda: self._busy_worker().kill(),
            "kill -9 of the web server": lambda: self._kill("web"),
            "a paused worker": self._pause,
            "an emptied broker": self._empty_broker,
            "a full disk": self._fill_disk,
        }
        if site.trusted:
            self.kinds["kill -9 of Redis"] = lambda: self._kill("redis-server")
            self.kinds["kill -9 of PostgreSQL"] = lambda: self._kill("postgres")

    def _kill(self, name: str) -> None:
        process = self._process(name)
        family = [process, *process.children()]
        self._wait_for_a_write()
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()

    def _busy_worker(self) -> psutil.Process:
        from reviewapp.jobs.models import QUEUE_OF_KIND, Job, JobState

        deadline = time.monotonic() + 8
        awake = {
            n: p for n, p in self._site.processes().items() if p.status() != psutil.STATUS_STOPPED
        }
        workers = {queue: awake[queue] for queue in QUEUE_OF_KIND.values() if queue in awake}
        while time.monotonic() < deadline:
            for job in Job.objects.filter(state=JobState.RUNNING).order_by("?"):
                worker = workers.get(QUEUE_OF_KIND[job.kind])
                if worker and worker.create_time() < job.started_at.timestamp():
                    self.in_a_job += 1
                    return worker
            time.sleep(0.05)
        return random.choice(list(workers.values()))

    def _pause(self) -> None:
        def resume() -> None:
            with suppress(psutil.NoSuchProcess):
                worker.resume()

        worker = self._busy_worker()
        worker.suspend()
        self.pauses.append(Timer(random.choice(_PAUSE_SECONDS), resume))
        self.pauses[-1].start()

    def _empty_broker(self) -> None:
        self._wait_for_a_write()
        if url := self._site.environment["CELERY_BROKER_URL"]:
            with redis.from_url(url) as broker:
                broker.flushall()
        else:
            with (
                closing(sqlite3.connect(self._disk / "broker.sqlite3", timeout=60)) as broker,
                broker,
            ):
                broker.execute("DELETE FROM kombu_message")

    def _fill_disk(self) -> None:
        filler, deadline = self._disk / "filler", time.monotonic() + _FULL_SECONDS
        with filler.open("wb", buffering=0) as file:
            while time.monotonic() < deadline:  # whatever is freed is taken again
                try:
                    file.write(bytes(1 << 20))
                except OSError as error:
                    if error.errno != errno.ENOSPC:
                        raise
                    time.sleep(0.1)
        filler.unlink()

    def _process(self, name: str) -> psutil.Process:
        return wait_until(lambda: self._site.processes().get(name), _RECOVERY_SECONDS)

    def _wait_for_a_write(self) -> None:
        self._traffic.sending.clear()
        self._traffic.sending.wait(10)
        time.sleep(random.uniform(0, min(self._traffic.latest_s, 1)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set_up", choices=NAMES)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--log", type=Path, help="where to keep the site's logs")
    arguments = parser.parse_args()
    with small_disk() as disk, set_up(arguments.set_up, disk) as site:
        try:
            found = run(site, disk, arguments.faults)
        finally:
            if arguments.log:
                arguments.log.write_text(site.logs())
            connection.close()
    print(*found or ["Nothing was lost or doubled, and nothing needs repair."], sep="\n")
    sys.exit(bool(found))


def run(site: SetUp, disk: Path, count: int) -> list[str]:
    import fault_findings as findings

    began, traffic = time.monotonic(), Traffic(site)
    faults, made = Faults(site, traffic, disk), Counter[str]()
    for kind in random.sample(list(islice(cycle(faults.kinds), count)), count):
        wait_for_an_edit(traffic)
        while not was_made(faults.kinds[kind]):
            time.sleep(1)
        made[kind] += 1
        print(f"{time.monotonic() - began:4.0f} s: fault {made.total()}, {kind}", file=sys.stderr)
        time.sleep(random.uniform(0, 2))
    for pause in faults.pauses:
        pause.join()
    traffic.end()
    connection.close()
    with suppress(AssertionError):  # what is left is reported below
        wait_until(lambda: time.sleep(1) or findings.is_at_rest(), _RECOVERY_SECONDS)
    print_machine("django", "celery")
    print_table(["Fault", "Times"], sorted(made.items()))
    print_table(["Answer other than success", "Times"], sorted(traffic.answers.items()))
    counts = {
        "Seconds": round(time.monotonic() - began),
        "Workers killed or paused in a job": faults.in_a_job,
        "Uploads acknowledged": len(traffic.uploads),
        "Edits acknowledged": len(traffic.edits),
        "Finishes acknowledged": len(traffic.finished),
        "Files left to the scheduler's sweep": findings.sweep_files(),
    }
    print_table(["What", "Count"], list(counts.items()))
    return list(findings.problems(site, traffic))


def wait_for_an_edit(traffic: Traffic) -> None:
    before = len(traffic.edits)
    wait_until(lambda: len(traffic.edits) > before, _RECOVERY_SECONDS)


def was_made(fault: Callable[[], None]) -> bool:
    """Not if the fault before it still keeps this script from its target."""
    try:
        fault()
    except (DatabaseError, psutil.NoSuchProcess, redis.ConnectionError):
        connection.close()
        return False
    return True


@contextmanager
def small_disk() -> Iterator[Path]:
    with TemporaryDirectory(prefix="earmark-faults-") as folder:
        Path(folder).chmod(0o711)
        (disk := Path(folder, "home")).mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", f"size={_DISK},mode=711", "tmpfs", disk]
        subprocess.run(mount, check=True)
        try:
            yield disk
        finally:
            subprocess.run(["umount", "--lazy", disk], check=True)


if __name__ == "__main__":
    main()
