import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from rich.text import Text

from detector.checking.cache import cached_hearing
from detector.checking.result import (
    CheckedSegment,
    CheckedWord,
    Flag,
    PairWarning,
    Result,
    WarningCode,
)
from detector.commands.check import exit_status
from detector.commands.main import main
from detector.commands.report import print_report
from detector.hearing.values import Hearing, silent_surprise
from detector.lexicon.groups import Severity

ROOT = Path(__file__).parents[3]
AUDIO, TEXT = (ROOT / f"tests/data/typical_errors.{ending}" for ending in ("ogg", "txt"))
DEMO = ROOT / "reviewapp/demo_files"


@pytest.fixture
def run(capsys):
    def run(*arguments):
        return main(list(map(str, arguments)), "earmark"), *capsys.readouterr()

    return run


def write_manifest(path, rows):
    path.write_text("".join(json.dumps(row, default=str) + "\n" for row in rows))
    return path


def test_check_prints_flags_for_a_person_without_django_or_torch():
    program = (
        "import sys; from detector.commands.main import main; main(sys.argv[1:], 'earmark');"
        "from detector.hearing.hardware import has_cuda;"
        "assert 'django' not in sys.modules and (has_cuda() or 'torch' not in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, "check", AUDIO, TEXT], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "CRITICAL (Chemicals & Drugs)  Sounds like the drug Symbicort" in done.stdout
    assert "[civil court]" in done.stdout


def test_a_manifest_gives_a_result_for_each_good_row_and_a_line_for_each_bad(run, tmp_path):
    (tmp_path / "empty.txt").touch()
    rows = [
        {"id": "good", "audio": AUDIO, "transcript": TEXT, "reference": "never read"},
        {"id": "no words", "audio": AUDIO, "transcript": "empty.txt"},
    ]
    manifest, cache = write_manifest(tmp_path / "rows.jsonl", rows), tmp_path / "cache"
    status, out, err = run(
        "check", "--manifest", manifest, "--out", tmp_path / "out", "--cache", cache
    )
    assert (status, out, err) == (2, "", f"{tmp_path}/empty.txt: the file is empty\n")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["good.json"]
    assert len(list(cache.iterdir())) == 1

    status, out, _ = run("check", AUDIO, TEXT, "--json", "--cache", cache, "--fail-on", "critical")
    assert (status, json.loads(out)) == (1, json.loads((tmp_path / "out/good.json").read_text()))


def test_a_result_never_takes_the_place_of_its_transcript(run, tmp_path):
    (tmp_path / "v12.json").write_text('{"text": "Any pain?"}')
    row = {"id": "v12", "audio": AUDIO, "transcript": "v12.json"}
    manifest = write_manifest(tmp_path / "rows.jsonl", [row])
    status, _, err = run("check", "--manifest", manifest, "--out", tmp_path)
    assert (status, "overwrite its own input" in err) == (2, True)
    assert (tmp_path / "v12.json").read_text() == '{"text": "Any pain?"}'


@pytest.mark.parametrize("kept_bytes", [0, 3, 200])
def test_a_damaged_file_in_the_cache_is_replaced(tmp_path, kept_bytes):
    hearing = Hearing(silent_surprise(5), np.zeros(5, np.int8), 400)
    cached_hearing(AUDIO, tmp_path, lambda: hearing)
    [path] = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:kept_bytes])
    assert cached_hearing(AUDIO, tmp_path, lambda: hearing) is hearing
    assert cached_hearing(AUDIO, tmp_path, pytest.fail).duration_ms == 400


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_report_keeps_markup_as_text_and_wraps_only_in_a_terminal(
    capsys, monkeypatch, is_terminal
):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setenv("TTY_COMPATIBLE", str(int(is_terminal)))
    texts = ["[red]keep[/red]", "\x1b[2Jher", "on", "the", "civil", "court", "twice", "a", "day"]
    flag = Flag(4, 2, Severity.CRITICAL, None, "Sounds like the drug Symbicort", ("Symbicort",))
    segment = CheckedSegment(tuple(CheckedWord(t, 0, 1) for t in texts), "Doctor", 0, 1, (flag,))
    print_report(Result(1000, (segment,)))
    out = capsys.readouterr().out
    assert "[red]keep[/red]" in out
    assert "\x1b[2J" not in out
    lines = Text.from_ansi(out).plain.splitlines()
    assert lines == [line.rstrip() for line in lines]
    assert (max(map(len, lines)) <= 40) == is_terminal


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.wav", TEXT], "missing.wav: no such file"),
        ([TEXT, AUDIO], f"{TEXT}: this is not audio"),
        ([AUDIO, AUDIO], f"{AUDIO}: unknown transcript format"),
        ([AUDIO, TEXT, "--model", "nowhere"], "nowhere: this is not a model"),
    ],
)
def test_bad_input_gets_one_line_with_the_file_and_the_cause(run, arguments, cause):
    status, out, err = run("check", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith(cause)


@pytest.mark.parametrize(
    ("flagged", "fail_on", "status"),
    [
        ("major", "critical", 0),
        ("major", "major", 1),
        ("critical", "minor", 1),
        (None, "critical", 1),
    ],
)
def test_fail_on_gives_a_status_for_a_flag_that_is_severe_enough_or_a_warning(
    flagged, fail_on, status
):
    flags = (Flag(0, 1, Severity(flagged), None, "Sounds wrong"),) if flagged else ()
    warnings = () if flagged else (PairWarning(WarningCode.WRONG_RECORDING, "No match."),)
    segment = CheckedSegment((CheckedWord("no", 0, 1),), None, 0, 1, flags)
    assert exit_status(Result(1000, (segment,), warnings), fail_on) == status


def test_convert_loads_no_heavy_library_and_writes_to_standard_output(tmp_path):
    (tmp_path / "visit").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ana>Um, no.")
    program = (
        "import sys, detector; from detector.commands.main import main; main(sys.argv[1:], 'e');"
        "detector.read_transcript, detector.write_transcript, detector.Notice;"
        "assert not {'av', 'django', 'docx', 'numpy'} & sys.modules.keys()"
    )
    arguments = ["convert", tmp_path / "visit", "--to", "CSV", "--no-fillers"]
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    assert (done.stdout, done.stderr) == (b"start,end,speaker,text\r\n1.000,2.000,Ana,No.\r\n", b"")


def test_convert_names_the_file_that_has_no_times_for_subtitles(run):
    status, out, err = run("convert", TEXT, "--to", "srt")
    assert (status, out) == (2, "")
    assert err.startswith(f"{TEXT}: SRT needs times")


def test_a_model_fitted_from_a_manifest_can_check(run, tmp_path):
    rows = []
    for at in range(4):
        reference = tmp_path / f"{at}.txt"
        reference.write_bytes((DEMO / "reference.txt").read_bytes())
        audio, transcript = tmp_path / f"{at}.ogg", DEMO / "consultation.txt"
        audio.write_bytes((DEMO / "consultation.ogg").read_bytes())
        rows.append({"id": at, "audio": audio, "transcript": transcript, "reference": reference})
    dialogue = tmp_path / "dialogue.jsonl"
    dialogue.write_text(json.dumps({"turns": [{"text": reference.read_text()}] * 2}))
    manifest, model = write_manifest(tmp_path / "rows.jsonl", rows), tmp_path / "model"
    cached = ["--cache", tmp_path / "cache"]

    status, out, _ = run("fit", manifest, "--out", model, "--text", dialogue, *cached)
    assert (model / "estimator.json").exists()
    assert (status, json.loads(out)["figures"]["sensitivity"]["standard"]["mistakes"]) == (0, 28)
    _, out, _ = run("check", audio, transcript, "--json", "--model", model, *cached)
    words = [word for segment in json.loads(out)["segments"] for word in segment["words"]]
    chances = {word["text"]: word["p_error"] for word in words}
    assert chances["fifteen"] > 10 * chances["morning."]


def test_fitting_on_too_little_says_how_much_is_needed(run, tmp_path):
    rows = [{"id": at, "audio": AUDIO, "transcript": TEXT, "reference": at} for at in range(4)]
    status, _, err = run("fit", write_manifest(tmp_path / "rows.jsonl", rows), "--out", tmp_path)
    assert status == 2
    assert "needs 4 conversations or more; there are 1" in err  # they are of one recording


def test_rows_of_two_manifests_that_share_only_an_id_share_no_split(run, tmp_path):
    manifests = [
        write_manifest(
            tmp_path / f"{split}.jsonl",
            [
                {"id": 1, "split": split}
                | dict.fromkeys(("audio", "transcript", "reference"), split)
            ],
        )
        for split in ("train", "test")
    ]
    assert "there are 1" in run("fit", *manifests, "--out", tmp_path)[2]
