"""The command in a shell that closes or breaks its standard streams."""

import os
import shlex
import subprocess

import pytest

from tests.service.bulk.command import command, results, write_records

STOPPED_BY_SIGPIPE = 141


@pytest.fixture
def shell(tmp_path):
    """Runs `hyans predict` with the rest of a command line; `$GONE` is a pipe with no reader."""
    write_records(tmp_path / "in.jsonl", 3)
    reader, writer = os.pipe()
    os.close(reader)

    def run(rest):
        line = f"GONE={writer}; {shlex.join(command())} {rest}"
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
