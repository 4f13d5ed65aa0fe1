"""Real processes, really killed, and files that really cannot grow."""

import os
import resource
import signal
import subprocess

import pytest

from service.bulk.batches import BATCH_RECORDS
from service.bulk.state import load_state, state_path
from tests.service.bulk.command import command, predict, results, wait_until, write_records

COUNT = 6 * BATCH_RECORDS
QUICK = ("--beam-width", 1, "--device", "cpu")


@pytest.fixture
def job(tmp_path):
    return write_records(tmp_path / "in.jsonl", COUNT), *QUICK, "-o", tmp_path / "out.jsonl"


def counted(output):
    state = load_state(state_path(output))
    return state.records if state else 0


def assert_resumes(job):
    run = predict(*job)
    assert (run.returncode, b"Resuming" in run.stderr) == (0, True)
    assert [row["id"] for row in results(job[-1].read_bytes())] == list(range(COUNT))


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_stopped_run_leaves_no_worker_and_resumes(job, stop):
    with subprocess.Popen(command(*job, threads=2), stderr=subprocess.PIPE) as process:
        wait_until(lambda: counted(job[-1]))
        process.send_signal(stop)
        process.communicate(timeout=20)  # Workers share this pipe, so it ends when they all have.
    assert process.returncode != 0
    assert counted(job[-1]) < COUNT
    assert_resumes(job)


def test_a_full_disk_stops_the_run_cleanly_and_it_resumes(job):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    run = predict(*job, preexec_fn=limit_files, env=environment)
    assert run.returncode == 2
    assert b"cannot write" in run.stderr
    assert 0 < len(results(job[-1].read_bytes())) == counted(job[-1]) < COUNT
    assert_resumes(job)


def test_a_reader_that_has_seen_enough_ends_the_run_quietly(job):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command(job[0], *QUICK), **pipes) as process:
        assert results(process.stdout.readline())[0]["id"] == 0
        process.stdout.close()
        assert process.stderr.read() == b""
