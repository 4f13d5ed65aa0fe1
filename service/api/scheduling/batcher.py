"""Batches across requests. A batch is what gathered during the last one."""

import asyncio
import heapq
import time
from collections.abc import Iterable

from service.api.scheduling.pending import PendingRecord, QueuedJob
from service.api.scheduling.worker import InferenceWorker
from service.api.telemetry import metrics
from service.engine.jobs import Job

BATCH_WINDOWS = 96  # Enough to share the model's fixed costs, in little memory.
BATCH_WORK = 640  # Under a second, which is how long a newcomer may have to wait.
BUSY_BATCH = 8  # After a smaller batch the next starts at once, so lone requests never wait.
GATHERING_SECONDS = 0.003
SIMILAR_SIZE = 4  # Requests within this factor of the smallest overtake with it.


class Batcher:
    def __init__(self, worker: InferenceWorker) -> None:
        self._worker = worker
        self._waiting: dict[PendingRecord, QueuedJob] = {}  # Oldest first.
        self._has_overtaken = False
        self._has_work = asyncio.Event()
        metrics.QUEUE_DEPTH.set_function(lambda: len(self._waiting))

    def submit(self, pending: PendingRecord, job: Job) -> None:
        self._waiting[pending] = QueuedJob(pending, job, time.perf_counter())
        self._has_work.set()

    def withdraw(self, pending: PendingRecord) -> None:
        self._waiting.pop(pending, None)

    async def run_forever(self) -> None:
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            while self._waiting:
                batch_size = await self._run_next_batch()
                if batch_size >= BUSY_BATCH:
                    await self._gather()

    async def _gather(self) -> None:
        """Lets the clients that were just answered join the queue, for as long as it keeps
        growing. Otherwise they split for good into two crowds, with batches half the size."""
        before = -1
        while before < len(self._waiting) < BATCH_WINDOWS:
            before = len(self._waiting)
            await asyncio.sleep(GATHERING_SECONDS)

    async def _run_next_batch(self) -> int:
        """Takes a batch from the queue, resolves its records, and returns their number."""
        batch = self._take_batch()
        started = time.perf_counter()
        metrics.BATCH_SIZE.observe(len(batch))
        results = await self._worker.run(batch)
        seconds = time.perf_counter() - started
        metrics.COMPUTE_SECONDS.observe(seconds)
        for (pending, _, queued_at), result in zip(batch, results, strict=True):
            pending.queue_seconds, pending.compute_seconds = started - queued_at, seconds
            metrics.QUEUE_SECONDS.observe(pending.queue_seconds)
            pending.resolve(result)
        return len(batch)

    def _take_batch(self) -> list[QueuedJob]:
        """The smallest requests may overtake, but never twice running, so nobody starves."""
        oldest = next(iter(self._waiting))
        batch = _fill(self._waiting.values() if self._has_overtaken else self._smallest())
        for queued in batch:
            del self._waiting[queued.pending]
        self._has_overtaken = oldest in self._waiting
        return batch

    def _smallest(self) -> list[QueuedJob]:
        """Picks the jobs of the smallest requests, so that they need not wait for larger ones."""
        jobs = heapq.nsmallest(BATCH_WINDOWS, self._waiting.values(), key=_request_work)
        most = SIMILAR_SIZE * _request_work(jobs[0])
        return [queued for queued in jobs if _request_work(queued) <= most]


def _fill(candidates: Iterable[QueuedJob]) -> list[QueuedJob]:
    """Takes the first candidates that fit in a batch, and at least one."""
    batch: list[QueuedJob] = []
    windows = work = 0
    for queued in candidates:
        windows += len(queued.job.windows)
        work += queued.pending.work
        if batch and (windows > BATCH_WINDOWS or work > BATCH_WORK):
            break
        batch.append(queued)
    return batch


def _request_work(queued: QueuedJob) -> int:
    return queued.pending.request_work
