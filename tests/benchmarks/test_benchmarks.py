"""That the benchmarks run and measure what they say. No test here judges a time."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.rivals import yake_extractor
from benchmarks.workload import CannotMeasureError, Workload, as_json, read_sample
from model.record import Record
from tests.model.evaluation.command import write_rows
from tests.model.evaluation.test_command import GOLD

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks read /proc")


def test_a_small_file_still_gives_records_that_no_cache_has_seen(tmp_path):
    rows = [{"title": "Apple trees"}, {"title": "Apple trees "}, {"id": 3}, {"title": "Bees"}]
    sample = read_sample([write_rows(tmp_path / "few.jsonl", rows)], at_most=10)
    records = Workload(sample, 10, None, "cpu").records(50)
    assert [record.title for record in sample] == ["Apple trees", "Bees"]
    assert len(set(map(as_json, records))) == 50


def test_a_rival_does_not_join_the_title_to_the_abstract():
    [phrases] = yake_extractor(top=50)([Record(title="Apple trees", abstract="Honey bees dance.")])
    assert {"Apple trees", "Honey bees"} <= set(phrases)
    assert "trees Honey" not in phrases


@on_linux
def test_training_is_not_measured_on_labels_that_teach_nothing():
    from benchmarks.training.speed import training

    record = Record(title="Apple trees", keyphrases=["one two three four five six seven"])
    with pytest.raises(CannotMeasureError, match="no record has a keyphrase"):
        list(training(Workload([record], 10, None, "cpu")))


@on_linux
def test_chosen_rows_are_printed_as_markdown(tmp_path):
    parts = [f"--skip={part}" for part in ("keybert", "footprint", "backfill", "training")]
    records = write_rows(tmp_path / "records.jsonl", GOLD)
    command = [sys.executable, "-m", "benchmarks", records, "--records=10", *parts]
    report = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)

    assert re.search(r"\| A lone request, median \| [\d.,]+ ms \| YAKE .* \| [\d.]+x \|", report)
    assert re.search(r"per CPU second over HTTP.* \| YAKE in-process: .* \| [\d.]+x \|", report)
    assert "| 10 of 10 |" in report
    assert re.search(r"^\| 20 \| [\d.,]+ (\| [\d.]+ ){4}\|$", report, re.MULTILINE)
    assert "not measured" not in report
    assert "memory" not in report
