"""`--write-back`, as a user runs it. What each format gains is tested beside its writer."""

import gzip
import signal
import subprocess

import pymarc
import pytest

from service.bulk.batches import BATCH_RECORDS
from service.bulk.state import load_state, state_path
from tests.model.formats.write_back.marc_records import (
    as_xml,
    field,
    read_xml,
    record,
    record_of_length,
)
from tests.service.bulk.command import command, files_in, predict, results, wait_until

RIS = "TY  - JOUR\nTI  - A survey of graph colouring\nER  - \n"


def test_a_second_pass_with_the_model_adds_nothing(hyans, tmp_path):
    (tmp_path / "in.ris.gz").write_bytes(gzip.compress(RIS.encode()))
    assert "1 gained something" in hyans("in.ris.gz", "--write-back", "-o", "once.ris")[2]
    status, twice, err = hyans("once.ris", "--write-back")
    assert (status, twice) == (0, (tmp_path / "once.ris").read_text())
    assert "KW  - graph" in twice and "0 gained something" in err


def test_skipped_and_unreadable_records_pass_through(hyans, tmp_path):
    lines = '{"title": "Wheat", "keywords": ["roots"]}\n{"title"\n'
    (tmp_path / "in.jsonl").write_text(lines)
    status, out, err = hyans("in.jsonl", "--write-back", "--skip-indexed")
    assert (status, out) == (1, lines)
    assert "in.jsonl, line 2: not valid JSON" in err


@pytest.mark.parametrize(("flag", "source"), [("stw.tsv", "stw"), ("mine=stw.tsv", "mine")])
def test_marc_subjects_name_their_thesaurus(hyans, tmp_path, flag, source):
    (tmp_path / "stw.tsv").write_text("<http://example.org/1>\tWheat\n")
    (tmp_path / "in.mrc").write_bytes(record().as_marc())
    hyans("in.mrc", "--write-back", "-o", "out.mrc", "--min-score=0", "--thesaurus", flag)
    (after,) = pymarc.MARCReader((tmp_path / "out.mrc").read_bytes())
    assert after["650"].get_subfields("a", "2", "0") == ["Wheat", source, "http://example.org/1"]


def test_a_marc_record_without_room_is_named_and_makes_the_status_1(hyans, tmp_path):
    (tmp_path / "in.mrc").write_bytes(record_of_length(99_990))
    status, _, err = hyans("in.mrc", "--write-back", "-o", "out.mrc")
    assert (status, (tmp_path / "out.mrc").read_bytes()) == (1, record_of_length(99_990))
    assert "record r1 is left as it was" in err and "99,999" in err


@pytest.mark.parametrize("name", ["in.mrc", "in.xml"])
def test_a_killed_run_resumes_to_a_whole_valid_file(hyans, tmp_path, name):
    numbers = [f"r{n}" for n in range(5 * BATCH_RECORDS)]
    records = [record(field("500", a="Note"), number=number) for number in numbers]
    is_xml = name == "in.xml"
    data = as_xml(records).encode() if is_xml else b"".join(one.as_marc() for one in records)
    (tmp_path / name).write_bytes(data)
    output = tmp_path / "out"
    job = [name, "--write-back", "--beam-width=1", "-o", output]

    with subprocess.Popen(command(*job, threads=2), stderr=subprocess.PIPE) as process:
        wait_until(lambda: (state := load_state(state_path(output))) and state.records)
        process.send_signal(signal.SIGKILL)
        process.communicate(timeout=20)
    assert not load_state(state_path(output)).finished
    with output.open("ab") as file:
        file.write(b"half a reco")

    status, _, err = hyans(*job)
    written = output.read_bytes()
    after = read_xml(written) if is_xml else list(pymarc.MARCReader(written))
    assert (status, "Resuming" in err) == (0, True)
    assert [one["001"].data for one in after] == numbers
    assert len({len(one.fields) for one in after}) == 1 and after[0].get_fields("653")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["in.ris", "--write-back", "-o", "in.ris"], "never overwritten"),
        (["in.ris", "--write-back", "-o", "link.ris"], "never overwritten"),
        (["in.ris", "--write-back", "-o", "twin.ris"], "never overwritten"),
        (["in.ris", "in.ris", "--write-back"], "give one INPUT"),
        (["in.ris", "--write-back", "--shard=0/2"], "--shard"),
        (["in.ris", "--write-back", "-o", "out.ris.gz"], "cannot write .gz"),
        (["in.ris", "--write-back", "--into=dc.subject"], "needs a DSpace export"),
        (["in.ris", "--into=dc.subject"], "--into needs --write-back"),
        (["in.txt", "--write-back"], "in.txt is in the format text"),
    ],
)
def test_what_cannot_be_written_back_is_refused_and_leaves_nothing(
    hyans, tmp_path, arguments, cause
):
    (tmp_path / "in.ris").write_text(RIS)
    (tmp_path / "in.txt").write_text("Deep roots help wheat.")
    (tmp_path / "link.ris").symlink_to("in.ris")
    (tmp_path / "twin.ris").hardlink_to(tmp_path / "in.ris")
    before = files_in(tmp_path)
    status, _, err = hyans("-o", "out.ris", *arguments)
    assert (status, files_in(tmp_path)) == (2, before)
    assert cause in err


def test_stdout_is_not_appended_to_the_input(tmp_path):
    path = tmp_path / "in.ris"
    path.write_text(RIS)
    with path.open("a") as stdout:
        run = subprocess.run(command(path, "--write-back"), stdout=stdout, stderr=subprocess.PIPE)
    assert (run.returncode, path.read_text()) == (2, RIS)


def test_a_pipe_is_written_back_to_a_pipe():
    run = predict("-", "--write-back", input=RIS.encode())
    assert run.stdout.startswith(b"TY  - JOUR") and b"KW  - graph" in run.stdout


@pytest.mark.parametrize("name", ["out.mrc", "out.ris", "out.BIB"])
def test_json_lines_under_a_catalogues_name_come_with_a_notice(hyans, tmp_path, caplog, name):
    (tmp_path / "in.ris").write_text(RIS)
    assert hyans("in.ris", "-o", name)[0] == 0
    assert results((tmp_path / name).read_bytes())[0]["status"] == "ok"
    assert f"{name} will hold JSON Lines" in caplog.text and "--write-back" in caplog.text
