"""The command in a shell that closes or breaks its standard streams."""

import os
import shlex
import subprocess

import pytest

from tests.service.bulk.command import HYANS, command, results, write_records

STOPPED_BY_SIGPIPE = 141


@pytest.fixture
def shell(tmp_path):
    """Runs `hyans predict` with the rest of a command line; `$GONE` is a pipe with no reader."""
    write_records(tmp_path / "in.jsonl", 3)
    reader, writer = os.pipe()
    os.close(reader)

    def run(rest, start=None):
        line = f"GONE={writer}; {shlex.join(map(str, start or command()))} {rest}"
        return subprocess.run(
            ["bash", "-c", line], cwd=tmp_path, pass_fds=[writer], capture_output=True, timeout=120
        )

    yield run
    os.close(writer)


def ids(data):
    return [row["id"] for row in results(data)]


def test_a_run_whose_reader_left_both_streams_does_not_claim_to_have_finished(shell):
    assert shell("in.jsonl >&$GONE 2>&1").returncode == STOPPED_BY_SIGPIPE


@pytest.mark.parametrize("redirection", ["2>&-", "2>&$GONE"])
def test_without_stderr_the_results_are_whole_and_alone(shell, redirection):
    run = shell(f"in.jsonl {redirection}")
    assert (run.returncode, ids(run.stdout)) == (0, [0, 1, 2])


def test_a_run_into_a_file_needs_no_stream(shell, tmp_path):
    assert shell("in.jsonl -o out.jsonl <&- >&- 2>&-").returncode == 0
    assert ids((tmp_path / "out.jsonl").read_bytes()) == [0, 1, 2]


@pytest.mark.parametrize(("rest", "stream"), [("in.jsonl >&-", "stdout"), ("- <&-", "stdin")])
def test_a_closed_stream_that_is_needed_is_named(shell, rest, stream):
    run = shell(rest)
    last_line = run.stderr.decode().splitlines()[-1]
    assert run.returncode == 2
    assert last_line.startswith("hyans: cannot") and stream in last_line


@pytest.mark.parametrize(
    ("rest", "status"),
    [
        ("evaluate gold.jsonl >&-", 2),
        ("evaluate gold.jsonl >&$GONE", STOPPED_BY_SIGPIPE),
        ("evaluate gold.jsonl --json >&$GONE", STOPPED_BY_SIGPIPE),
        ("learn terms.txt --out learned >&$GONE", STOPPED_BY_SIGPIPE),
    ],
)
def test_other_commands_do_not_hide_that_their_results_were_lost(shell, tmp_path, rest, status):
    (tmp_path / "gold.jsonl").write_text('{"title": "Peat bogs", "keyphrases": ["peat bogs"]}\n')
    (tmp_path / "terms.txt").write_text("Bogs\n")
    run = shell(rest, [HYANS])
    assert run.returncode == status
    assert b"Error" not in run.stderr
