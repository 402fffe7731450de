import json

import pytest

from detector.errors import BadInputError
from detector.transcripts.manifests import Row, read_entries, read_manifest

ROW = {"id": "a", "audio": "a.wav", "transcript": "a.txt"}


def test_paths_are_relative_to_the_manifest_and_other_keys_are_ignored(tmp_path):
    path = tmp_path / "rows.jsonl"
    row = {
        "ID": 7,
        "audio": "a.wav",
        "transcript": "a.txt",
        "split": "test",
        "group": " ",
        "notes": [1],
    }
    path.write_text(f"\ufeff{json.dumps(row)}\r\n\r\n", "utf-8")
    assert read_manifest(path) == [
        Row("7", tmp_path / "a.wav", tmp_path / "a.txt", None, "", None, "test")
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("id,audio", "is not JSON"),
        ("[]", "is not a JSON object"),
        (json.dumps({"id": "b", "audio": "b.wav"}), 'has no usable "transcript"'),
        (json.dumps(ROW | {"id": "b", "group": ["x"]}), 'has no usable "group"'),
        (json.dumps(ROW | {"id": "../b"}), "has an id that cannot be a file's name"),
        (json.dumps(ROW | {"id": "A"}), "repeats an earlier id"),
    ],
)
def test_a_bad_row_is_refused_by_its_line(tmp_path, line, cause):
    path = tmp_path / "rows.jsonl"
    path.write_text(f"{json.dumps(ROW)}\n{line}\n")
    with pytest.raises(BadInputError, match=f"rows.jsonl: line 2 {cause}"):
        read_manifest(path)


def test_any_line_ending_parts_rows_and_an_array_is_told_what_it_is(tmp_path):
    path, rows = tmp_path / "rows.jsonl", [ROW, ROW | {"id": "b"}]
    path.write_bytes("\r".join(map(json.dumps, rows)).encode())
    assert [row.id for row in read_manifest(path)] == ["a", "b"]
    path.write_text(json.dumps(rows, indent=2))
    with pytest.raises(BadInputError, match="a JSON array"):
        read_manifest(path)


def test_numbers_are_read_as_pandas_writes_them(tmp_path):
    row = ROW | {"id": 12.0, "group": 7.0, "reference": float("nan")}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row))
    [entry] = read_entries(tmp_path / "rows.jsonl")
    assert (entry.id, entry.group, entry.reference) == ("12", "7", None)


def test_a_row_for_checking_needs_no_transcript_and_keeps_its_other_keys(tmp_path):
    (tmp_path / "rows.jsonl").write_text('{"id": 1, "audio": "a.wav", "Patient": "7"}')
    [entry] = read_entries(tmp_path / "rows.jsonl")
    assert (entry.transcript, entry.fields["patient"]) == (None, "7")
