"""Whole training steps, batch making included, for HyANS_h and its twin on `torch.nn.GRU`."""

import multiprocessing
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from typing import NamedTuple

import torch

from benchmarks.clocks import CORES, pinned
from benchmarks.table import ONE_CORE, Row, compare
from benchmarks.workload import CannotMeasureError, Workload
from model.training.config import Config
from model.training.data.batches import epoch_batches
from model.training.data.counting import build_vocabulary
from model.training.data.datasets import Dataset, example_of
from model.training.processes import join_processes
from model.training.start import starting_network
from model.training.trainer import Trainer

STEPS = 20
DEFAULTS = Config()


class Side(NamedTuple):
    config: Config = DEFAULTS
    threads: int = 1


def training(workload: Workload) -> Iterator[Row]:
    dataset = Dataset("sample", [])
    for record in workload.labelled():
        with suppress(ValueError):
            dataset.examples.append(example_of(record, DEFAULTS.window_tokens))
    if not dataset.examples:
        raise CannotMeasureError("no record has a keyphrase that a model could learn")
    ours, twin = _rates(dataset, [Side(), Side(Config(variant="CatSeq"))], time.process_time)
    yield compare("Training, source tokens a second, one CPU core", ours, "Euclidean twin", twin)
    measure = "Training on two cores, source tokens a second"
    if len(CORES) < 2:
        yield Row(measure, ONE_CORE)
        return
    # In a new process, because OpenMP counted the cores when torch was loaded, and found one.
    with pinned(CORES[-2:]), ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        two, one = pool.submit(
            _rates, dataset, [Side(threads=2), Side()], time.perf_counter
        ).result()
    yield compare(measure, two, "one core", one)


def _rates(dataset: Dataset, sides: Sequence[Side], clock: Callable[[], float]) -> list[float]:
    """The sides take the same batches in turn, so that a change of load hits them all."""
    vocabulary = build_vocabulary([dataset], DEFAULTS)
    batches = epoch_batches([dataset], DEFAULTS, 0)[:STEPS]
    with join_processes("cpu", 1) as processes:
        trainers = [
            Trainer(
                starting_network(c, vocabulary, len(dataset.examples)), vocabulary, c, processes
            )
            for c, _ in sides
        ]
        # The first pass is forgotten: whichever side came first would pay for growing the heap.
        for _ in range(2):
            seconds, tokens = [0.0] * len(sides), [0.0] * len(sides)
            for step, samples in enumerate(batches):
                for index, trainer in enumerate(trainers):
                    torch.set_num_threads(sides[index].threads)
                    start = clock()
                    tokens[index] += trainer.step(samples, step, STEPS)["tokens"]
                    seconds[index] += clock() - start
    return [count / spent for count, spent in zip(tokens, seconds, strict=True)]
