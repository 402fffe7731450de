import json
from pathlib import Path

import numpy as np
import pytest

from detector.commands.main import main
from detector.quality.published import regressors
from detector.quality.published.rating import features_of, with_published_rates
from detector.quality.published.wording import TextualFeatures
from detector.quality.selection import Rule, Utterance, select, true_error_rate
from detector.transcripts.values import Word

AUDIO, TEXT = (Path(__file__).parents[2] / f"data/typical_errors.{end}" for end in ("ogg", "txt"))


def utterance(text, at_s, confidences=None, rate=0.0, source="a"):
    """A word takes a second, and one in capitals is wrong."""
    texts = text.split()
    words = tuple(
        Word(word, 1000 * second, 1000 * second + 1000, confidence)
        for second, (word, confidence) in enumerate(
            zip(texts, confidences or [None] * len(texts), strict=True), at_s
        )
    )
    truth = tuple((float(word.isupper()), 1.0) for word in texts)
    return Utterance(source, AUDIO, at_s, words, {Rule.EARMARK: rate}, truth)


POOL = [
    utterance("no CHEST pain today", 0, [0.9, 0.5, 0.99, 0.95], rate=0.3),
    utterance("a DRY cough", 4, [0.99, 0.8, 0.99], rate=0.05),
    utterance("since Monday", 7, rate=0.01),
]


@pytest.mark.parametrize(
    ("rule", "options", "kept", "error_rate"),
    [
        (Rule.CM1, {}, ["a", "cough", "pain today", "no"], 0),
        (Rule.CM2, {}, ["a DRY cough"], 1 / 3),
        (Rule.QE1, {}, [], None),
        (Rule.EARMARK, {}, ["since Monday", "a DRY cough"], 1 / 5),
        (Rule.EARMARK, {"limit": 0.02}, ["since Monday"], 0),
        (Rule.EARMARK, {"hours": 4 / 3600}, ["since Monday"], 0),
        (Rule.CM2, {"hours": 1}, ["a DRY cough", "no CHEST pain today"], 2 / 7),
    ],
)
def test_each_rule_keeps_its_safest_first(rule, options, kept, error_rate):
    chosen = select(POOL, rule, **options)
    assert ([its.text for its in chosen], true_error_rate(chosen)) == (kept, error_rate)


def test_of_two_transcripts_of_the_same_speech_only_the_safer_is_kept():
    rival = utterance("a dry cough", 4, rate=0.02, source="b")
    assert [its.text for its in select([*POOL, rival], Rule.EARMARK)] == [
        "since Monday",
        "a dry cough",
    ]


@pytest.mark.parametrize(
    "regressor", [regressors.support_vectors, regressors.extra_trees, regressors.neural_net]
)
def test_a_regressor_learns_from_other_recordings_and_never_from_its_own(regressor):
    features, groups = np.random.default_rng(0).random((120, 3)), ["a", "b"] * 60
    rates = np.where(np.array(groups) == "a", features[:, 0], 0)
    predicted = regressors.predict_unseen(regressor, features, rates, groups, features, groups)
    assert np.corrcoef(predicted[1::2], features[1::2, 0])[0, 1] > 0.9
    assert predicted[::2].max() < 0.1


def test_there_are_93_features_and_qe2_also_needs_confidences(said):
    textual = TextualFeatures([Word(word) for word in said.split()])
    odd = Utterance("a", AUDIO, 0, (Word("日本", 900_000, 900_000),))
    features = features_of([*POOL, odd], textual)
    assert features.shape == (4, 93)
    assert np.isfinite(features).all()

    labelled = [utterance("any FEVER", 1, [0.9, 0.4], source="b"), utterance("no", 3, source="b")]
    rated = with_published_rates(POOL, labelled, {"a": "one", "b": "two"}, textual)
    assert [(Rule.QE1 in its.rates, Rule.QE2 in its.rates) for its in rated] == [
        (True, True),
        (True, True),
        (True, False),
    ]
    alone = with_published_rates(POOL, labelled, {"a": "one", "b": "one"}, textual)
    assert alone == POOL


def test_select_reports_what_it_keeps_and_writes_it_without_the_test_split(tmp_path, capsys):
    manifest, out = tmp_path / "rows.jsonl", tmp_path / "kept.jsonl"
    said = TEXT.with_name("typical_errors_reference.txt").read_text()
    (tmp_path / "said.txt").write_text(said)
    (tmp_path / "written.txt").write_text(said.replace("Symbicort", "civil court"))
    row = {"id": "visit", "audio": str(AUDIO), "transcript": "written.txt", "reference": "said.txt"}
    held_out = {"id": "test", "audio": "never.ogg", "transcript": "never.txt", "split": "test"}
    manifest.write_text(f"{json.dumps(row)}\n{json.dumps(held_out)}")
    options = ["--out", str(out), "--json"]
    assert main(["select", str(manifest), *options], "earmark") == 0
    figures = json.loads(capsys.readouterr().out)
    assert list(figures) == ["all", "earmark"]
    assert 0 < figures["earmark"]["hours"] < figures["all"]["hours"]
    assert figures["earmark"]["true_error_rate"] == 0 < figures["all"]["true_error_rate"]
    rows = [json.loads(line) for line in out.read_text().splitlines()]
    assert len(rows) == figures["earmark"]["utterances"]
    assert all((tmp_path / row["audio_filepath"]).samefile(AUDIO) for row in rows)
    seconds = sum(row["duration"] for row in rows)
    assert seconds == pytest.approx(3600 * figures["earmark"]["hours"], abs=0.2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--rule", "qe1"], "it needs --learn-from"),
        (["--text", "talk.jsonl"], "both or neither"),
        (["--out", "rows.jsonl"], "overwrite its own input"),
        (["--out", "visit.json"], "overwrite its own input"),
        (["--out", "nowhere/kept.jsonl"], "no such file"),
    ],
)
def test_select_refuses_bad_options_before_it_listens(
    options, cause, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    Path("rows.jsonl").write_text('{"id": 1, "audio": "visit.mp3", "transcript": "visit.json"}')
    assert main(["select", "rows.jsonl", *options], "earmark") == 2
    assert cause in capsys.readouterr().err
