"""Worker processes, started as for a CPU and as for a GPU."""

from dataclasses import replace

import pytest

from service.bulk.inputs import Inputs, ReadingSettings
from service.bulk.task import EngineSettings, Task
from service.bulk.workers import DEFAULT_GPU_WORKERS, Workers, process_batches
from service.bulk.writers import JsonLinesWriter
from service.engine.options import Options
from tests.service.bulk.command import results, write_records


def test_a_gpu_gets_several_workers_that_are_not_forked(monkeypatch):
    monkeypatch.setattr("service.bulk.workers.usable_cores", lambda: 64)
    assert Workers.for_device("cuda", None) == Workers(DEFAULT_GPU_WORKERS, "spawn")
    assert Workers.for_device("cuda", 6) == Workers(6, "spawn")


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_workers_give_what_one_process_gives_in_order(tmp_path, device):
    """The model runs on the CPU either way; only the workers are started as for the device."""
    inputs = Inputs([str(write_records(tmp_path / "in.jsonl", 8))], ReadingSettings())
    batches = [[entry] for entry in inputs.entries(print)]
    task = Task(EngineSettings(None, "auto", 16), Options(), JsonLinesWriter())
    workers = Workers.for_device(device, 2)

    def output(workers):
        return b"".join(chunk.data for chunk in process_batches(iter(batches), task, workers))

    alone = output(replace(workers, count=1))
    assert [row["id"] for row in results(alone)] == list(range(8))
    assert output(workers) == alone
