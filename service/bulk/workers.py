"""Runs batches in this process, or in one worker process for each core.

Much of a record's time goes to Python and to small matrices, which threads cannot share out.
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
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path

from model.errors import HyansError
from model.formats.reading import Entry
from service.bulk.batches import Finished, process
from service.bulk.writers import Writer
from service.engine.engine import Engine
from service.engine.options import Options
from service.loading import loading

BATCHES_PER_WORKER = 3  # In flight, so that no worker waits while an earlier batch is slow.

# Forked workers share the loaded model and start at once. That is safe only on Linux, and only
# because an engine with one thread starts none.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"


@dataclass(frozen=True, slots=True)
class Task:
    """What is to be done with every batch."""

    model: Path | None
    device: str
    options: Options
    writer: Writer


def finish_batches(
    batches: Iterator[list[Entry]], task: Task, cores: int
) -> Generator[Finished, None, None]:
    """In the order of the batches. Closing the generator ends the workers."""
    on_cpu = _engine(task.model, task.device).device == "cpu"
    first = list(islice(batches, cores if on_cpu else 1))  # A small input needs few workers.
    if len(first) > 1:
        yield from _in_workers(chain(first, batches), task, len(first))
    else:
        yield from (_work(batch, task) for batch in chain(first, batches))


def _in_workers(batches: Iterator[list[Entry]], task: Task, workers: int) -> Iterator[Finished]:
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(_START_METHOD), _follow_parent)
    pending: deque[Future[Finished]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(_work, batch, task))
            while pending and (pending[0].done() or len(pending) >= workers * BATCHES_PER_WORKER):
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
    """Leaves Ctrl-C to the parent, and dies with it even if it had no time to say so."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def exit_after_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_after_parent, daemon=True).start()


def _work(batch: list[Entry], task: Task) -> Finished:
    return process(batch, _engine(task.model, task.device), task.options, task.writer)


@cache
def _engine(model: Path | None, device: str) -> Engine:
    with loading():
        return Engine(model, device, threads=1)
