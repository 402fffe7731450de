"""Rebuild the lexicon that ships with the package. docs/reference/detector.md has its sources."""

import argparse
from collections import Counter
from pathlib import Path

from lexicon_build.assembly import assemble

from detector.lexicon.table import Table, pack_table
from detector.lexicon.terms import SHIPPED_LEXICON

CREDIT = """\
Earmark's lexicon, written by scripts/build_lexicon.py.
Medical Subject Headings (MeSH) 2024, courtesy of the U.S. National Library of Medicine.
NLM does not endorse this product, and has newer releases.
National Drug Code Directory, April 2019, U.S. Food and Drug Administration (public domain).
The everyday terms are Earmark's own, and model-written."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="the folder with the MeSH and NDC files")
    parser.add_argument("--out", type=Path, default=SHIPPED_LEXICON)
    arguments = parser.parse_args()
    try:
        table = assemble(arguments.sources)
    except FileNotFoundError as error:
        parser.error(f"{error.filename}: no such file")
    arguments.out.write_bytes(pack_table(Table.of(table), CREDIT))
    for group, count in Counter(term.group for term in table.values()).most_common():
        print(f"{count:7,} {group}")


if __name__ == "__main__":
    main()
