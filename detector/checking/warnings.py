"""Notices when a recording and a transcript cannot be compared word by word, or only badly."""

from itertools import pairwise

import numpy as np

from detector.checking.result import PairWarning, WarningCode
from detector.entailment.pairing import Pairing
from detector.hearing.values import Hearing
from detector.lexicon.frequency import frequency
from detector.quality.recording import Fault, find_faults
from detector.text.alignment import Difference

_RUN_WORDS = 4  # shorter runs agree by chance
_MIN_SHARED = 0.2  # short clips of unrelated interviews reach 0.17; true pairs, 0.75 or more
_MIN_WORDS = 12  # with fewer, flags say it better
_MIN_WORDS_A_MINUTE = 6
_SPEECH_RANGE_DB = 15
_SILENCE_DB = -70

NO_SPEECH = PairWarning(
    WarningCode.NO_SPEECH, "No speech was heard in this recording, so nothing could be checked."
)
_FOREIGN_SOUND = PairWarning(
    WarningCode.NOT_ENGLISH,
    "No English speech could be made out in this recording, so nothing could be checked.",
)
_FOREIGN_TEXT = PairWarning(
    WarningCode.NOT_ENGLISH, "This transcript is not in English, so it could not be checked."
)
_WRONG_RECORDING = PairWarning(
    WarningCode.WRONG_RECORDING,
    "The transcript does not match what is said. It seems to belong to another recording.",
)
_FAULTS = {
    Fault.CLIPPING: "is distorted by clipping",
    Fault.NOISE: "has loud background noise",
    Fault.TOO_QUIET: "is too quiet",
}


def find_poor_audio(hearing: Hearing) -> PairWarning | None:
    if not (causes := " and ".join(_FAULTS[fault] for fault in find_faults(hearing))):
        return None
    message = f"The recording {causes}. Expect more errors, and more that have no flag."
    return PairWarning(WarningCode.POOR_AUDIO, message)


def find_mismatch(pairing: Pairing) -> PairWarning | None:
    written, heard = pairing.comparison.ours.words, pairing.comparison.theirs.words
    if _shared_words(pairing) > _MIN_SHARED * max(min(len(written), len(heard)), 1):
        return None
    minutes = pairing.hearing.duration_ms / 60_000
    is_wordless = len(heard) < _MIN_WORDS_A_MINUTE * minutes or not heard
    if is_wordless and not _sounds_like_speech(pairing):
        return NO_SPEECH
    if len(written) >= _MIN_WORDS and not _is_english(written):
        return _FOREIGN_TEXT
    if is_wordless or (len(heard) >= _MIN_WORDS and not _is_english(heard)):
        return _FOREIGN_SOUND
    return _WRONG_RECORDING if max(len(written), len(heard)) >= _MIN_WORDS else None


def _shared_words(pairing: Pairing) -> int:
    count = len(pairing.comparison.ours.words)
    edges = [
        Difference(0, 0, 0, 0),
        *pairing.comparison.differences,
        Difference(count, count, 0, 0),
    ]
    runs = (later.first - earlier.stop for earlier, later in pairwise(edges))
    return sum(run for run in runs if run >= min(_RUN_WORDS, 1 + count // _MIN_WORDS))


def _sounds_like_speech(pairing: Pairing) -> bool:
    """Speech swells and fades several times a second; hum, hiss and silence do not."""
    loudness = np.maximum(pairing.hearing.loudness_db, _SILENCE_DB).astype(float)
    seconds = np.resize(loudness, (max(1, len(loudness) // 12), 12))
    return bool((np.ptp(seconds, axis=1) > _SPEECH_RANGE_DB).mean() > 0.4)


def _is_english(words: list[str]) -> bool:
    """Nine in ten words of spoken English, clinical too, are among its 20,000 commonest."""
    return bool(np.mean([frequency(word) >= 3.3 for word in words]) > 0.8)
