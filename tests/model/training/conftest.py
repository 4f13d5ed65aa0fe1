import pytest

from model.training import run
from model.training.config import Config
from model.training.processes import join_processes
from tests.made_up import TINY, write_records


@pytest.fixture
def train(tmp_path):
    """Trains in this process, on few records, and gives the checkpoint's folder."""
    files = [write_records(tmp_path / f"{name}.jsonl", 32, seed) for seed, name in enumerate("tv")]

    def train(name="run", *, base=None, records=files[0], config=None, headings=(), **settings):
        config = config or Config(**TINY | {"epochs": 1, "batch_size": 16} | settings)
        with join_processes("cpu", 1) as processes:
            run.train(
                config, run.Files([records], [files[1]], headings), tmp_path / name, processes, base
            )
        return tmp_path / name

    return train
