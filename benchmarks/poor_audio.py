"""Counts the recordings that get each cause of `poor_audio`, as they are and once spoilt.

python benchmarks/poor_audio.py MANIFEST... --cache DIR
"""

import argparse
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
from degrading import by_telephone, clipped, quieter, with_levels_of, with_noise
from reporting import print_table

from detector.audio.decoding import stream_samples
from detector.checking.cache import hearing_through
from detector.checking.checker import Checker
from detector.quality.recording import Fault, find_faults
from detector.transcripts.manifests import read_entries

TREATMENTS = {
    "As recorded": np.asarray,
    "Telephone band": by_telephone,
    **{f"White noise {db} dB below": partial(with_noise, snr_db=db) for db in (30, 15)},
    "Babble 5 dB below": partial(with_noise, snr_db=5, kind="babble"),
    **{f"Overdriven by {db} dB": partial(clipped, overdrive_db=db) for db in (3, 20)},
    **{f"{db} dB quieter": partial(quieter, by_db=db) for db in (15, 30)},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", type=Path, nargs="+")
    parser.add_argument("--cache", type=Path)
    given = parser.parse_args()
    recordings = sorted({row.audio for path in given.manifests for row in read_entries(path)})
    hear = hearing_through(given.cache, Checker().hear)
    found = {name: Counter() for name in TREATMENTS}
    for audio in recordings:
        hearing, samples = hear(audio), np.concatenate(list(stream_samples(audio, str(audio))))
        for name, treat in TREATMENTS.items():
            found[name].update(find_faults(with_levels_of(treat(samples), hearing)))
    lines = [[name, *(counts[fault] for fault in Fault)] for name, counts in found.items()]
    print_table([f"Of {len(recordings)} recordings", *(fault.name for fault in Fault)], lines)


if __name__ == "__main__":
    main()
