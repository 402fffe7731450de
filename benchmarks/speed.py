"""Times Earmark and two alternatives from file to flags, on the same recordings and cores.

Each runs in a process of its own, and is timed once its models are loaded and warm.
Use `taskset` to choose the cores.
"""

import argparse
import multiprocessing
import os
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import contenders
from contenders import Check, Pair
from recordings import duration_s, join_recordings, timed_rows
from reporting import gigabytes, print_machine, print_table
from stopwatch import Stopwatch

from detector.hearing.hardware import usable_cores

T = TypeVar("T")
Load = Callable[[int, Stopwatch], Check]

WARM_UP_S = 10
CONTENDERS: dict[str, tuple[str, Load]] = {
    "worker": ("Earmark, one recording at a time, as a worker", contenders.earmark_worker),
    "manifest": ("Earmark, as `check --manifest`", contenders.earmark_manifest),
    "published": (
        "Published pipeline, all cores on each sentence",
        partial(contenders.published, spread=False),
    ),
    "published-spread": (
        "Published pipeline, a sentence on each core",
        partial(contenders.published, spread=True),
    ),
    "whisper": (
        "faster-whisper, all cores on each recording",
        partial(contenders.second_opinion, spread=False),
    ),
    "whisper-spread": (
        "faster-whisper, a recording on each core",
        partial(contenders.second_opinion, spread=True),
    ),
}
NOTES = """\
The published pipeline is wav2vec 2.0 base and BERT in float32. Its head is untrained, which takes
the same time but makes its count of flags meaningless. faster-whisper is small.en in int8, greedy,
in batches of 8, with word times. Stages are elapsed time, and Earmark's encoder works on while it
decodes. A worker's database writes and playback copy are not timed."""


@dataclass(frozen=True, slots=True)
class Timing:
    elapsed_s: float
    processor_s: float
    peak_kib: int
    flags: int
    stages_s: dict[str, float]


def in_new_process(job: Callable[..., T], *arguments: Any) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(job, *arguments).result()


def prepare(with_whisper: bool) -> None:
    from detector.checking.checker import prepare_models

    prepare_models()
    if with_whisper:
        contenders.converted_whisper()


def measure(load: Load, cores: int, warm_up: Pair, pairs: list[Pair]) -> Timing:
    watch = Stopwatch()
    check = load(cores, watch)
    check([warm_up])
    watch.seconds.clear()
    started, processor_started = time.perf_counter(), time.process_time()
    flags = check(pairs)
    elapsed_s, processor_s = time.perf_counter() - started, time.process_time() - processor_started
    peak_kib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Timing(elapsed_s, processor_s, peak_kib, flags, dict(watch.seconds))


def report(timings: dict[str, Timing], audio_s: float) -> None:
    earmark = next(iter(timings.values()))
    print_table(
        ["", "Times real time", "Earmark's ratio", "Peak memory", "Cores busy", "Flags"],
        [
            [
                title,
                f"{audio_s / timing.elapsed_s:.1f}",
                f"{timing.elapsed_s / earmark.elapsed_s:.2f}",
                gigabytes(timing.peak_kib),
                f"{timing.processor_s / timing.elapsed_s:.2f}",
                timing.flags,
            ]
            for title, timing in timings.items()
        ],
    )
    print_table(
        ["", "Stage", "Seconds for an hour of audio", "Share"],
        [
            ["" if at else title, stage, f"{s * 3600 / audio_s:.1f}", f"{s / timing.elapsed_s:.1%}"]
            for title, timing in timings.items()
            for at, (stage, s) in enumerate(timing.stages_s.items())
        ],
    )
    print(NOTES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add, others = parser.add_argument, list(CONTENDERS)[1:]
    add("manifest", metavar="MANIFEST", type=Path)
    add("--recordings", metavar="N", type=int, default=4)
    add("--engine", help="whose transcripts to check (default: the first that times its words)")
    add("--against", nargs="*", choices=others, default=others, help="what to time beside a worker")
    options = parser.parse_args()
    # Every contender shares out the cores itself, and stays off any GPU.
    os.environ.update(OPENBLAS_NUM_THREADS="1", CUDA_VISIBLE_DEVICES="", ORT_DISABLE_TELEMETRY="1")

    rows = timed_rows(options.manifest, options.engine)
    pairs = [(row.audio, row.transcript) for row in rows[: options.recordings]]
    audio_s = sum(duration_s(audio) for audio, _ in pairs)
    with_whisper = any(name.startswith("whisper") for name in options.against)
    in_new_process(prepare, with_whisper)

    timings = {}
    with TemporaryDirectory() as scratch:
        clip = Path(scratch, "warm-up.mp3")
        join_recordings(rows[::-1], WARM_UP_S, clip)
        for title, load in (CONTENDERS[name] for name in ("worker", *options.against)):
            print(f"Timing: {title}", file=sys.stderr)
            warm_up = clip, clip.with_suffix(".json")
            timings[title] = in_new_process(measure, load, usable_cores(), warm_up, pairs)

    print(f"{len(pairs)} recordings of {options.manifest.name}, {audio_s / 60:.1f} minutes in all.")
    whisper_packages = ["faster-whisper", "ctranslate2"] if with_whisper else []
    print_machine("earmark", "onnxruntime", "torch", "transformers", *whisper_packages)
    report(timings, audio_s)


if __name__ == "__main__":
    main()
