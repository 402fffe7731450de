"""Times saves while many scribes edit at once and a long check runs.

Each scribe has a conversation of their own, the demo, and makes the workspace's requests: a save
every 2 seconds, what was played every 5, and polls for as long as a recheck is to come.
"""

import argparse
import os
import random
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

import numpy as np
import psutil
from fault_traffic import as_wav
from reporting import print_machine, print_table
from set_ups import API, NAMES, Browser, SetUp, set_up

from detector.audio.decoding import stream_samples
from tests.live_site import wait_until

DEMO = Path(__file__).parent.parent / "reviewapp" / "demo_files"
TARGET_MS = 150

_SAVE_SECONDS = 2
_PLAYED_SECONDS = 5
# These two are as in frontend/src/workspace/saving/news.ts.
_POLL_SECONDS = (0.12, 5)
_PAUSE_IN_ROUND_TRIPS = 6
_LONG_REPEATS = 60

timings_ms: defaultdict[str, list[float]] = defaultdict(list)
errors: Counter[str] = Counter()


class Scribe:
    def __init__(self, browser: Browser, url: str) -> None:
        self._browser, self._url, self._saved = browser, url, Event()
        browser.wait_for_check(url)
        browser.send("POST", f"{url}claim/")
        result = browser.send("GET", f"{url}result/")[1]
        self._segments = {segment["id"]: segment for segment in result["segments"]}
        self._cursor, self._duration = result["cursor"], result["duration"]
        self._words = [word for each in result["segments"] for word in each["text"].split()]

    def save(self, until: float) -> None:
        """One word at a time, each in the next segment, so that no recheck serves two saves."""
        order = list(self._segments)
        for turn, due in enumerate(ticks(_SAVE_SECONDS, until), random.randrange(len(order))):
            segment = self._segments[order[turn % len(order)]]
            words = segment["text"].split()
            words[random.randrange(len(words))] = random.choice(self._words)
            edit = {
                "segment": segment["id"],
                "version": segment["version"],
                "text": " ".join(words),
            }
            data = {"edits": [edit], "origin": "typed", "played": []}
            self._take(self._timed("Save", due, "POST", "edits/", data))
            self._saved.set()

    def play(self, until: float) -> None:
        for turn, due in enumerate(ticks(_PLAYED_SECONDS, until)):
            start = turn * _PLAYED_SECONDS % (self._duration - _PLAYED_SECONDS)
            ranges = [[start, start + _PLAYED_SECONDS]]
            self._timed("Played", due, "POST", "played/", {"ranges": ranges})

    def poll(self, until: float) -> None:
        while self._saved.wait(until - time.monotonic()):
            self._saved.clear()
            since, round_trip = time.monotonic(), 0.0
            while self._is_rechecking() and time.monotonic() < until:
                busy = max((time.monotonic() - since) / 2, _PAUSE_IN_ROUND_TRIPS * round_trip)
                time.sleep(np.clip(busy, *_POLL_SECONDS))
                asked_at = time.monotonic()
                news = self._timed("Poll", asked_at, "GET", f"changes/?since={self._cursor}")
                round_trip = time.monotonic() - asked_at
                self._cursor = news.get("cursor", self._cursor)
                self._take(news)

    def _is_rechecking(self) -> bool:
        return any(segment["rechecking"] for segment in self._segments.values())

    def _take(self, changes: dict[str, Any]) -> None:
        for segment in changes.get("segments", ()):
            if segment["stamp"] >= self._segments[segment["id"]]["stamp"]:
                self._segments[segment["id"]] = segment

    def _timed(self, name: str, due: float, method: str, path: str, data: Any = None) -> Any:
        """From when it was due, so that a slow answer counts against those that it held up."""
        status, answer = self._browser.send(method, self._url + path, data)
        timings_ms[name].append(1000 * (time.monotonic() - due))
        errors[name] += status != 200
        return answer if status == 200 else {}


def ticks(seconds: float, until: float) -> Iterator[float]:
    for due in count(time.monotonic() + random.uniform(0, seconds), seconds):
        if due > until:
            return
        time.sleep(max(due - time.monotonic(), 0))
        yield due


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set_up", choices=NAMES)
    parser.add_argument("--scribes", type=int, help="default: 50 for a team, 10 on one machine")
    parser.add_argument("--seconds", type=int, default=120)
    arguments = parser.parse_args()
    how_many = arguments.scribes or (50 if arguments.set_up == "team" else 10)
    print_machine("django", "waitress")
    with TemporaryDirectory(prefix="earmark-load-") as folder:
        Path(folder).chmod(0o711)
        (home := Path(folder, "home")).mkdir()
        home.chmod(0o711)
        with set_up(arguments.set_up, home) as site:
            run(site, how_many, arguments.seconds)
    sys.exit(bool(errors.total() or np.percentile(timings_ms["Save"], 95) >= TARGET_MS))


def run(site: SetUp, how_many: int, seconds: int) -> None:
    from reviewapp.checks.models import Check
    from reviewapp.conversations.models.text import Segment
    from reviewapp.jobs.models import Job, JobState

    audio, text = DEMO / "consultation.ogg", (DEMO / "consultation.txt").read_text()
    browsers = [Browser(site, f"scribe{number}") for number in range(how_many)]
    urls = [f"{API}{each.upload(audio.read_bytes(), text)[1]['id']}/" for each in browsers]
    scribes = list(map(Scribe, browsers, urls))
    wait_until(lambda: not Job.objects.exclude(state=JobState.DONE).exists(), 600)
    speech = (np.concatenate(list(stream_samples(audio, "demo"))) * 32767).astype("<i2")
    long = browsers[0].upload(as_wav(np.tile(speech, _LONG_REPEATS)), text * _LONG_REPEATS)[1]

    def long_check() -> Any:
        return browsers[0].send("GET", f"{API}{long['id']}/")[1]

    wait_until(lambda: time.sleep(1) or long_check()["progress"], 600)
    for browser in browsers:
        browser.hang_up()  # the server may have closed what stood idle
    processes = site.processes() | {"this script": psutil.Process()}
    before, until = processor_seconds(processes), time.monotonic() + seconds
    with ThreadPoolExecutor(3 * how_many) as pool:
        work = [pool.submit(job, until) for s in scribes for job in (s.save, s.play, s.poll)]
        time.sleep(until - time.monotonic())
        used = processor_seconds(processes) - before
        rechecked = Check.objects.filter(is_recheck=True).count()
        waiting = Segment.objects.filter(needs_recheck=True).count()
        errors["Check"] += long_check()["status"] != "checking"
        for each in work:
            each.result()

    print(f"{how_many} scribes for {seconds} s. Load average: {os.getloadavg()[0]:.1f}.\n")
    rows = [
        [
            name,
            len(ms),
            errors[name],
            *(f"{each:.0f} ms" for each in np.percentile(ms, [50, 95, 99])),
        ]
        for name, ms in sorted(timings_ms.items(), reverse=True)
    ]
    print_table(["Request", "Count", "Errors", "Median", "95th", "99th"], rows)
    print_table(["Process", "Cores"], [[n, f"{s / seconds:.2f}"] for n, s in used.most_common(7)])
    print(f"{rechecked} rechecks were stored, and {waiting} segments waited for one at the end.")
    print("The long check", "ended too soon." if errors["Check"] else "ran throughout.")


def processor_seconds(processes: dict[str, psutil.Process]) -> Counter[str]:
    used = Counter[str]()
    for name, process in processes.items():
        family = [process, *process.children()] if name in ("postgres", "web") else [process]
        used[name] = sum(
            sum(member.cpu_times()[: 4 if name == "postgres" else 2]) for member in family
        )
    return used


if __name__ == "__main__":
    main()
