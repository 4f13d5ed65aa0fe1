"""Runs that were left unfinished, by this version of hyans or by an earlier one.

The `version-*` folders hold what those versions really left behind. Never make them again.
"""

import csv
import io
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from service.bulk.state import load_state, save_state, state_path
from tests.service.bulk.command import results, write_records

HERE = Path(__file__).parent


@pytest.fixture
def left_by(tmp_path):
    return lambda folder: shutil.copytree(HERE / folder, tmp_path, dirs_exist_ok=True)


def rows_of(path):
    """Each row without its model, as a fresh run and a resumed one should agree on it."""
    if path.suffix == ".csv":
        rows = csv.DictReader(io.StringIO(path.read_text("utf-8-sig")))
        return [(row["id"], row["status"], row["present"].casefold()) for row in rows]
    return [
        (row["id"], row["status"], " ".join(p["text"] for p in row["keyphrases"]).casefold())
        for row in results(path.read_bytes())
    ]


def test_a_run_of_version_1_resumes_with_notice_of_the_new_model(hyans, left_by, tmp_path):
    left_by("version-1")
    status, _, err = hyans("in.jsonl", "-o", "out.jsonl")
    old, new = results((tmp_path / "out.jsonl").read_bytes())
    assert (status, old["id"], old["model"], new["id"]) == (0, 0, "older", 1)
    assert f"changed from older to {new['model']}" in err


def test_a_write_back_run_of_version_2_resumes(hyans, left_by, tmp_path):
    left_by("version-2")
    begun = (tmp_path / "out.ris").read_text()
    assert hyans("in.ris", "--write-back", "-o", "out.ris")[0] == 0
    written = (tmp_path / "out.ris").read_text()
    own_lines = [line for line in written.splitlines() if not line.startswith("KW")]
    assert written.startswith(begun) and "KW" in written.removeprefix(begun)
    assert own_lines == (tmp_path / "in.ris").read_text().splitlines()


def test_writing_back_starts_again_if_its_records_no_longer_end_where_they_did(
    hyans, left_by, tmp_path
):
    left_by("version-2")
    path = state_path(tmp_path / "out.ris")
    save_state(path, replace(load_state(path), tally={"ok": 2}))  # As if that record had been two.
    assert "are made again" in hyans("in.ris", "--write-back", "-o", "out.ris")[2]
    assert (tmp_path / "out.ris").read_text() == hyans("in.ris", "--write-back")[1]


@pytest.mark.parametrize("flag", ["--skip-indexed", "--min-present=3", "--max-windows=2"])
def test_a_flag_that_version_1_lacked_may_not_be_added_to_its_run(hyans, left_by, flag):
    left_by("version-1")
    status, _, err = hyans("in.jsonl", "-o", "out.jsonl", flag)
    assert (status, f"({flag.partition('=')[0]})" in err) == (2, True)


@pytest.mark.parametrize(
    ("inputs", "output", "kept"),
    [
        ("more.jsonl", "more.out.csv", 3),  # Split as before.
        ("envelope.jsonl more.jsonl", "envelope.out.jsonl", 0),  # A record had vanished.
        ("prose.txt more.jsonl", "prose.out.jsonl", 0),  # One record had become three.
        ("open-quote.csv more.jsonl", "open-quote.out.csv", 0),  # A row had swallowed two.
        ("refworks.txt more.jsonl", "refworks.out.jsonl", 0),  # Two records had been merged.
        ("more.jsonl refused.ris more.jsonl", "refused.out.jsonl", 0),  # A file had been refused.
    ],
)
def test_no_record_is_lost_or_doubled_where_version_1_split_a_file_differently(
    hyans, left_by, tmp_path, inputs, output, kept
):
    left_by("version-1-split-differently")
    resumed, fresh = tmp_path / output, tmp_path / f"fresh.{output}"
    old_rows = rows_of(resumed)
    status, _, err = hyans(*inputs.split(), "-o", output)
    assert status == hyans(*inputs.split(), "-o", fresh)[0]
    assert rows_of(resumed) == old_rows[:kept] + rows_of(fresh)[kept:]
    assert load_state(state_path(resumed)).tally == load_state(state_path(fresh)).tally
    assert ("are made again" in err) == (kept < len(old_rows))
    assert "already complete" in hyans(*inputs.split(), "-o", output)[2]


def test_a_changed_thesaurus_is_noticed_and_a_moved_one_is_not(hyans, tmp_path):
    write_records(tmp_path / "in.jsonl", 1)
    for name, label in [("a.txt", "Wheat"), ("moved.txt", "Wheat"), ("changed.txt", "Rye")]:
        (tmp_path / name).write_text(f"{label}\nOats\n")
    job = ["in.jsonl", "-o", "out.jsonl", "--thesaurus"]
    assert hyans(*job, "a.txt")[0] == hyans(*job, "moved.txt")[0] == 0
    status, _, err = hyans(*job, "changed.txt")
    assert (status, "(--thesaurus)" in err) == (2, True)
