"""Notices a recording that stops before its transcript does. Many formats cannot show a cut."""

from detector.checking.result import PairWarning, WarningCode
from detector.entailment.pairing import Pairing
from detector.hearing.frames import FRAME_MS

_RUN_WORDS = 4  # shorter runs agree by chance
_MIN_DISTINCT_WORDS = 20  # an engine's loop has fewer, however long it is
_MAX_PAUSE_MS = 3_000  # words after a longer silence were more likely invented over it

CUT_SHORT = PairWarning(
    WarningCode.POOR_AUDIO,
    "The transcript goes on after the recording ends, so the recording may be cut short. "
    "Find the whole recording before you delete the last passages.",
)


def is_cut_short(pairing: Pairing) -> bool:
    if not pairing.heard:
        return False
    pause_ms = pairing.hearing.duration_ms - pairing.heard[-1].frames[-1] * FRAME_MS
    written, heard = pairing.comparison.ours.words, pairing.comparison.theirs.words
    first, heard_first = len(written), len(heard)  # of what follows the last run that they share
    for found in reversed(pairing.comparison.differences):
        if first - found.stop >= _RUN_WORDS:
            break
        first, heard_first = found.first, found.other_first
    beyond = written[first + len(heard) - heard_first :]
    return bool(pause_ms <= _MAX_PAUSE_MS) and len(set(beyond)) >= _MIN_DISTINCT_WORDS
