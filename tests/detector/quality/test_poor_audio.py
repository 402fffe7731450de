import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.io import wavfile

from benchmarks.degrading import by_telephone, clipped, quieter, with_levels_of, with_noise
from detector.audio.decoding import stream_samples
from detector.checking.warnings import find_poor_audio
from detector.commands.report import print_report
from detector.hearing.store import read_hearing, write_hearing
from detector.transcripts.reading import read_transcript

DEMO = Path(__file__).parents[3] / "reviewapp/demo_files"


@pytest.fixture(scope="module")
def samples():
    return np.concatenate(list(stream_samples(DEMO / "consultation.ogg", "demo")))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda samples: clipped(samples, 20), "is distorted by clipping."),
        (lambda samples: quieter(clipped(samples, 20), 15), "is distorted by clipping."),
        (lambda samples: with_noise(samples, 10), "has loud background noise."),
        (lambda samples: with_noise(samples, 5, "babble"), "has loud background noise."),
        (lambda samples: quieter(samples, 35), "is too quiet."),
    ],
)
def test_spoilt_audio_gets_a_warning_with_its_cause(samples, demo_hearing, spoil, cause):
    warning = find_poor_audio(with_levels_of(spoil(samples), demo_hearing))
    assert warning.message.startswith(f"The recording {cause}")


@pytest.mark.parametrize(
    "treat",
    [
        lambda samples: samples,
        by_telephone,
        lambda samples: by_telephone(with_noise(samples, 30)),
        lambda samples: quieter(samples, 15),
        lambda samples: clipped(samples, 1),
    ],
)
def test_ordinary_audio_gets_no_warning(samples, demo_hearing, treat):
    assert find_poor_audio(with_levels_of(treat(samples), demo_hearing)) is None


def test_clipping_is_still_known_from_a_stored_hearing_and_an_older_one_loads(checker, samples):
    wavfile.write(audio := io.BytesIO(), 16_000, clipped(samples[:160_000], 20))
    hearing = checker.hear(audio, "clipped")
    for stored, is_warned in ((hearing, True), (replace(hearing, peak_db=None), False)):
        write_hearing(stored, file := io.BytesIO())
        file.seek(0)
        assert bool(find_poor_audio(read_hearing(file))) == is_warned


def test_a_poor_recording_keeps_its_flags_and_its_estimate(
    checker, samples, demo_hearing, said, capsys
):
    transcript = read_transcript(said.replace("Symbicort", "civil court").encode(), "transcript")
    result = checker.judge(transcript, with_levels_of(quieter(samples, 35), demo_hearing))
    assert [warning.code for warning in result.warnings] == ["poor_audio"]
    print_report(result)
    report = capsys.readouterr().out
    assert all(part in report for part in ("too quiet", "[civil court", "Estimated accuracy: 9"))
