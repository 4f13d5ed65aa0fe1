"""The command, as a user runs it."""

import csv
import gzip
import shutil
import sys
from pathlib import Path

import pytest

from service.cli import main
from service.engine.engine import Engine
from tests.model.formats.reading import SAMPLES, sample
from tests.service.bulk.command import predict, results, write_records


@pytest.fixture
def hyans(monkeypatch, capfd, tmp_path):
    """Runs in this process, which saves starting Python; gives the status, stdout and stderr."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hyans", "predict", *map(str, arguments), "--threads=1"])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capfd.readouterr()

    monkeypatch.chdir(tmp_path)
    return run


def test_stdin_is_read_in_a_folder_with_modules_of_its_own(tmp_path):
    for name in ("model.py", "service.py"):
        (tmp_path / name).write_text("raise SystemExit('the wrong module')")
    run = predict("-", threads=2, cwd=tmp_path, input=gzip.compress(sample("oai-dc.xml").encode()))
    first, second = results(run.stdout)
    assert (run.returncode, first["id"], second["id"]) == (0, "r1", "r2")
    assert any("graph" in phrase["text"] for phrase in first["keyphrases"])
    device, summary = run.stderr.decode().splitlines()
    assert device.startswith(("Running on cpu: ", "Running on cuda: "))
    assert summary.startswith("2 records: 2 ok.")


def test_deleted_and_empty_records_are_normal(hyans, tmp_path):
    (tmp_path / "empty.jsonl").write_text('{"id": "e"}\n')
    (tmp_path / "gone.xml").write_text(
        '<OAI-PMH><record><header status="deleted"><identifier>g</identifier></header></record>'
        "<resumptionToken>2</resumptionToken></OAI-PMH>"
    )
    status, out, err = hyans("empty.jsonl", "gone.xml")
    empty, gone = results(out)
    assert (status, empty["error"]["code"]) == (0, "no_text")
    assert (gone["id"], gone["status"], gone["warnings"][0]["code"]) == ("g", "skipped", "deleted")
    assert "gone.xml: the harvest is partial" in err


def test_bad_rows_and_files_become_errors_and_the_run_goes_on(hyans, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"title": "Wheat"}\n\n{"title"\n{"title": "Graphs"}\n')
    (tmp_path / "b.pdf").write_text("%PDF-1.7")
    status, out, err = hyans("b.pdf", "a.jsonl")
    rows = results(out)
    assert status == 1
    assert [row["id"] for row in rows] == ["b.pdf:0", "a.jsonl:0", "a.jsonl:1", "a.jsonl:2"]
    assert [row["status"] for row in rows] == ["error", "ok", "error", "ok"]
    assert rows[2]["error"]["message"].startswith("a.jsonl, line 3: not valid JSON")
    assert rows[2]["error"]["message"] in err


def test_a_record_that_breaks_the_model_fails_alone(hyans, tmp_path, monkeypatch):
    sound = Engine.predict

    def fragile(engine, records, options):
        if any(record.id == 1 for record in records):
            raise RuntimeError
        return sound(engine, records, options)

    monkeypatch.setattr(Engine, "predict", fragile)
    status, out, _ = hyans(write_records(tmp_path / "a.jsonl", 3))
    assert (status, [row["status"] for row in results(out)]) == (1, ["ok", "error", "ok"])


def test_a_crash_is_not_mistaken_for_a_finished_run(hyans, tmp_path, monkeypatch):
    monkeypatch.setattr(Engine, "predict", lambda *_: 1 / 0)
    status, _, err = hyans(write_records(tmp_path / "a.jsonl", 1))
    assert status == 2
    assert "ZeroDivisionError" in err


def test_shards_count_through_all_inputs(hyans, tmp_path):
    path = write_records(tmp_path / "a.jsonl", 4)
    shards = [hyans(path, SAMPLES / "marc.xml", f"--shard={i}/3")[1] for i in range(3)]
    assert [[row["id"] for row in results(out)] for out in shards] == [[0, 3], [1, "r1"], [2, "r2"]]


def test_an_id_names_its_file_alike_in_any_locale(hyans, tmp_path):
    name = "blé.txt".encode().decode("ascii", "surrogateescape")  # As under LC_ALL=C.
    (tmp_path / name).write_text("Deep roots improve drought tolerance.")
    assert results(hyans(name)[1])[0]["id"] == "blé.txt:0"


def test_options_are_flags(hyans):
    flags = ["--min-score=0", "--max-present=2", "--max-absent=0", "--explain"]
    _, out, _ = hyans(SAMPLES / "own.jsonl", *flags, "--exclude", "Graph Colourings")
    phrases = results(out)[0]["keyphrases"]
    assert [phrase["kind"] for phrase in phrases] == ["present", "present"]
    assert all(phrase["evidence"] and phrase["text"] != "graph colouring" for phrase in phrases)


def test_a_csv_output_is_complete_for_good(hyans, tmp_path):
    assert hyans(SAMPLES / "table.csv", "-o", "out.CSV")[0] == 0
    status, _, err = hyans(SAMPLES / "table.csv", "-o", "out.CSV")
    with (tmp_path / "out.CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (status, [row["id"] for row in rows]) == (0, ["r1", "r2"])
    assert "graph" in rows[0]["present"]
    assert "already complete" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.jsonl", "missing.jsonl"], "cannot read missing.jsonl"),
        (["."], "is a folder"),
        (["b.csv"], "b.csv: none of its columns"),
        (["a.jsonl", "--shard=2/2"], "--shard must be"),
        (["a.jsonl", "--beam-width=0"], "--beam-width"),
        (["a.jsonl", "--model=nowhere"], "nowhere"),
        (["a.jsonl", "-o", "out.jsonl.gz"], "cannot write .gz"),
        (["a.jsonl", "-o", "no/out.jsonl"], "cannot write no/out.jsonl"),
        (["a.jsonl", "-o", "a.jsonl"], "a.jsonl exists"),
    ],
)
def test_a_run_that_cannot_start_says_why_and_leaves_nothing(hyans, tmp_path, arguments, cause):
    write_records(tmp_path / "a.jsonl", 2)
    (tmp_path / "b.csv").write_text("name,blurb\nWheat,Roots\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, err = hyans("-o", "out.jsonl", *arguments)
    assert status == 2
    assert cause in err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_run_of_version_1_resumes_with_notice_of_the_new_model(hyans, tmp_path):
    shutil.copytree(Path(__file__).parent / "version-1", tmp_path, dirs_exist_ok=True)
    status, _, err = hyans("in.jsonl", "-o", "out.jsonl")
    old, new = results((tmp_path / "out.jsonl").read_bytes())
    assert (status, old["id"], old["model"], new["id"]) == (0, 0, "older", 1)
    assert f"changed from older to {new['model']}" in err
