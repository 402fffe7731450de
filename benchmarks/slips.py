"""Counts the slips that a recheck catches, and its false alarms on right corrections.

A simulated scribe types the reference's words at each flag. A recheck's flag is a false alarm if it
touches nothing that still differs from the reference. Then the scribe makes simulated slips in the
segments that agree with the reference, one at a time, and takes each back.
"""

import argparse
from collections import Counter
from pathlib import Path

from reporting import print_table
from scratch_site import ingest, scratch_site

from detector.transcripts.manifests import read_manifest
from detector.transcripts.reading import read_transcript_file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="as for `earmark check`")
    arguments = parser.parse_args()
    rows = read_manifest(arguments.manifest)
    with scratch_site() as site:
        from slipping import SLIPS, Scribe

        ingest(site, rows, "test", arguments.cache)
        scribe, counts = Scribe(), Counter[str]()
        for row in rows:
            reference = [word.text for word in read_transcript_file(row.reference).words]
            counts += scribe.work_on(row.id, reference)
    names = [
        "corrected segments",
        "real errors flagged",
        "critical false alarms",
        "major false alarms",
    ]
    print_table(names, [[counts[name] for name in names]])
    print_table(
        ["Slip", "Made", "Flagged"],
        [[kind, counts[kind], counts[f"{kind} flagged"]] for kind in SLIPS],
    )


if __name__ == "__main__":
    main()
