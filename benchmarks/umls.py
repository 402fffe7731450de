"""Time and memory with a synthetic UMLS: a million names made from the lexicon's words."""

import argparse
import io
import random
from pathlib import Path

import psutil
from lexicon import measure, timed

from detector.lexicon.groups import Group
from detector.lexicon.sound_alikes import SoundAlikes
from detector.lexicon.table import Term, pack_table, read_table
from detector.lexicon.terms import Lexicon, shipped_lexicon
from detector.lexicon.umls import read_umls

NAMES = 1_100_000
WORDS_IN_A_NAME = {1: 15, 2: 25, 3: 25, 4: 20, 5: 15}  # percent; a guess
TYPES = ("T121", "T047", "T061", "T023", "T040")


def write_synthetic_umls(mrconso: Path, mrsty: Path) -> None:
    chance = random.Random(0)
    real = sorted({word for term in shipped_lexicon() for word in term.text.lower().split()})

    def made_up() -> str:
        start, end = chance.choices(real, k=2)
        return start[: len(start) // 2 + 1] + end[len(end) // 2 :]

    with mrconso.open("w") as names, mrsty.open("w") as types:
        for number in range(NAMES):
            [length] = chance.choices(list(WORDS_IN_A_NAME), list(WORDS_IN_A_NAME.values()))
            name = " ".join(chance.choices(real, k=length)) if length > 1 else made_up()
            names.write(f"C{number:07}|ENG|P|L1|PF|S1|Y|A1||||SRC|PT|X1|{name}|0|N||\n")
            types.write(f"C{number:07}|{chance.choice(TYPES)}|A1|Type|AT1||\n")


def megabytes() -> int:
    return int(psutil.Process().memory_info().rss) >> 20


def measure_stored(packed: bytes) -> None:
    SoundAlikes(shipped_lexicon())
    before = megabytes()
    table = timed("load", lambda: read_table(io.BytesIO(packed)))
    lexicon = Lexicon(*shipped_lexicon().tables, table)
    print(f"{len(table.lines):,} terms, {len(packed) >> 20} MB stored, {megabytes() - before} MB")
    measure(lexicon)
    print(f"with sound-alikes indexed: {megabytes() - before} MB")
    timed("add a term", lambda: SoundAlikes(lexicon.extended([Term("zorbex", Group.DRUGS)])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="run twice: first to import, then to measure")
    folder = parser.parse_args().folder
    mrconso, mrsty, stored = (folder / name for name in ("MRCONSO.RRF", "MRSTY.RRF", "umls.tsv.gz"))
    if stored.exists():  # in a new process, so that memory left by the import hides nothing
        measure_stored(stored.read_bytes())
    else:
        folder.mkdir(parents=True, exist_ok=True)
        write_synthetic_umls(mrconso, mrsty)
        stored.write_bytes(timed("import", lambda: pack_table(read_umls(mrconso, mrsty), "")))
        print(f"memory after importing: {megabytes()} MB")


if __name__ == "__main__":
    main()
