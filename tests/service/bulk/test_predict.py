"""The command, as a user runs it."""

import csv
import gzip

import pytest

from service.engine.engine import Engine
from tests.model.formats.reading import SAMPLES, sample
from tests.service.bulk.command import files_in, predict, results, write_records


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


def test_min_present_and_max_windows_are_flags(hyans, tmp_path):
    (tmp_path / "long.txt").write_text("Deep roots improve drought tolerance in wheat. " * 200)
    (whole,) = results(hyans("long.txt", "--min-present=4", "--max-absent=0")[1])
    (cut,) = results(hyans("long.txt", "--max-windows=1")[1])
    assert (len(whole["keyphrases"]) >= 4, whole["warnings"]) == (True, [])
    assert [warning["code"] for warning in cut["warnings"]] == ["truncated"]


def test_the_encoding_can_be_named(hyans, tmp_path):
    (tmp_path / "a.csv").write_text("id,title\nŁódź,Many-valued logic\n", encoding="latin2")
    assert results(hyans("a.csv", "--encoding=latin2")[1])[0]["id"] == "Łódź"


def test_records_that_have_keywords_can_be_skipped(hyans, tmp_path):
    (tmp_path / "a.csv").write_text("title,keywords\nWheat,roots\nGraph colouring,\n")
    status, out, _ = hyans("a.csv", "--skip-indexed")
    indexed, other = results(out)
    assert (status, indexed["status"], other["status"]) == (0, "skipped", "ok")
    assert [warning["code"] for warning in indexed["warnings"]] == ["already_indexed"]


def test_a_thesaurus_gives_every_result_subjects(hyans, tmp_path):
    (tmp_path / "terms.tsv").write_text("<http://example.org/1>\tGraph colouring\n")
    (tmp_path / "a.jsonl").write_text('{"title": "A survey of graph colouring"}\n{"title"\n')
    flags = ["a.jsonl", "--thesaurus=terms.tsv", "--min-score=0"]
    found, unreadable = results(hyans(*flags)[1])
    assert [subject["uri"] for subject in found["subjects"]] == ["http://example.org/1"]
    assert unreadable["subjects"] == results(hyans(*flags, "--max-subjects=0")[1])[0]["subjects"]

    hyans(*flags, "-o", "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [(row["subjects"], row["subject_uris"]) for row in csv.DictReader(file)]
    assert cells == [("Graph colouring", "http://example.org/1"), ("", "")]


def test_a_folder_is_its_files_in_order_of_name_without_our_own_output(hyans, tmp_path):
    for name in ("b.txt", "a/z.txt", ".DS_Store", "c.txt"):
        (tmp_path / "papers" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "papers" / name).write_text("Deep roots improve drought tolerance.")
    (tmp_path / "papers/a/loop").symlink_to("..")
    assert hyans("papers", "-o", "papers/out.jsonl")[0] == 0
    ids = [row["id"] for row in results((tmp_path / "papers/out.jsonl").read_bytes())]
    assert ids == ["papers/a/z.txt:0", "papers/b.txt:0", "papers/c.txt:0"]
    assert "already complete" in hyans("papers", "-o", "papers/out.jsonl")[2]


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
        (["empty"], "the folder empty holds no files"),
        (["a.jsonl", "--format=docx"], "--format must be one of"),
        (["a.jsonl", "--encoding=base64"], "the encoding 'base64' is unknown"),
        (["a.jsonl", "--thesaurus=nowhere.ttl"], "nowhere.ttl"),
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
    (tmp_path / "empty").mkdir()
    before = files_in(tmp_path)
    status, _, err = hyans("-o", "out.jsonl", *arguments)
    assert status == 2
    assert cause in err
    assert files_in(tmp_path) == before
