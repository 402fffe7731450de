"""What every report has: timings, Markdown tables, and the machine that they came from."""

import os
import platform
import time
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from statistics import median
from timeit import repeat

_INTEGER_AND_HALF_UNITS = ("avx2", "avx_vnni", "avx512_vnni", "avx512_bf16", "amx_int8", "i8mm")


def median_seconds(
    job: Callable[[], object], runs: int, clock: Callable[[], float] = time.perf_counter
) -> float:
    """With garbage collection on, as it is in the product."""
    return median(repeat(job, "gc.enable()", clock, runs, number=1))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, cells)), "|")
    print(flush=True)


def print_machine(*packages: str) -> None:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    facts = {key.strip(): value.strip() for key, _, value in (s.partition(":") for s in lines)}
    flags = (facts.get("flags") or facts.get("Features", "")).split()
    units = ", ".join(unit for unit in _INTEGER_AND_HALF_UNITS if unit in flags)
    processor = facts.get("model name", platform.machine())
    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    print(f"Cores: {len(os.sched_getaffinity(0))} of {processor} ({units}).")
    print(f"Python {platform.python_version()}, {versions}.\n", flush=True)


def gigabytes(kibibytes: int) -> str:
    return f"{kibibytes * 1024 / 1e9:.2f} GB"
