"""Runs batches in this process, or in one worker process for each core.

Much of a record's time goes to Python and to small matrices, which threads cannot share out. For
the same reason one process cannot keep a GPU busy, so several feed it.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from itertools import chain, islice

from model.cores import usable_cores
from model.errors import HyansError
from model.formats.common.rows import Entry
from service.bulk.batches import process
from service.bulk.outcomes import OutputChunk
from service.bulk.task import Task, load_engine

BATCHES_PER_WORKER = 3  # In flight, so that no worker waits while an earlier batch is slow.
DEFAULT_GPU_WORKERS = 4  # Each holds a CUDA context and a copy of the model in the GPU's memory.


@dataclass(frozen=True, slots=True)
class Workers:
    """How many worker processes there may be, and how they are started."""

    count: int
    start_method: str

    @classmethod
    def for_device(cls, device: str, threads: int | None) -> "Workers":
        """Forked workers share the loaded model and start at once; spawned ones load their own.

        Forking is safe only on Linux, and only because an engine with one thread starts none.
        CUDA does not survive it.
        """
        if device == "cuda":
            return cls(threads or min(usable_cores(), DEFAULT_GPU_WORKERS), "spawn")
        return cls(threads or usable_cores(), "fork" if sys.platform == "linux" else "spawn")


def process_batches(
    batches: Iterator[list[Entry]], task: Task, workers: Workers
) -> Generator[OutputChunk, None, None]:
    """Yields each batch's output, in order. Closing the generator ends the workers."""
    first = list(islice(batches, workers.count))  # A small input needs few workers.
    batches = chain(first, batches)
    if len(first) <= 1:
        yield from (process(batch, task) for batch in batches)
        return
    if workers.start_method == "spawn":
        # Under `auto`, a worker that found the GPU full would fall back to the CPU by itself.
        device = load_engine(task.engine).device
        task = replace(task, engine=replace(task.engine, device=device))
    yield from _in_workers(batches, task, replace(workers, count=len(first)))


def _in_workers(
    batches: Iterator[list[Entry]], task: Task, workers: Workers
) -> Iterator[OutputChunk]:
    context = multiprocessing.get_context(workers.start_method)
    pool = ProcessPoolExecutor(workers.count, context, initializer=_follow_parent)
    most_pending = workers.count * BATCHES_PER_WORKER
    pending: deque[Future[OutputChunk]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(process, batch, task))
            while pending and (pending[0].done() or len(pending) >= most_pending):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise HyansError(
            "a worker process was killed, perhaps for want of memory; try fewer --threads"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Makes a worker leave Ctrl-C to its parent, and exit when the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def exit_after_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_after_parent, daemon=True).start()
