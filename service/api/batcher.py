"""Batches across requests. A batch is what gathered during the last one."""

import asyncio
import heapq
import time
from collections.abc import Iterable

from service.api import metrics
from service.api.tickets import Ticket
from service.api.worker import Entry, Worker
from service.engine.engine import Engine
from service.engine.jobs import Job

BATCH_WINDOWS = 64  # Enough to share the model's fixed costs, and a short wait for a newcomer.
BUSY_BATCH = 8  # After a smaller batch the next starts at once, so lone requests never wait.
GATHERING_SECONDS = 0.003
SIMILAR_SIZE = 4  # Requests within this factor of the smallest overtake with it.


class Batcher:
    def __init__(self, engine: Engine, worker: Worker) -> None:
        self._engine = engine
        self._worker = worker
        self._waiting: dict[Ticket, Entry] = {}  # Oldest first.
        self._has_overtaken = False
        self._has_work = asyncio.Event()
        metrics.QUEUE_DEPTH.set_function(lambda: len(self._waiting))

    def submit(self, ticket: Ticket, job: Job) -> None:
        self._waiting[ticket] = Entry(ticket, job, time.perf_counter())
        self._has_work.set()

    def withdraw(self, ticket: Ticket) -> None:
        self._waiting.pop(ticket, None)

    async def run_forever(self) -> None:
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            while self._waiting:
                batch = self._take_batch()
                await self._run(batch)
                if len(batch) >= BUSY_BATCH:
                    await self._gather()

    async def _gather(self) -> None:
        """Lets the clients that were just answered join the queue, for as long as it keeps
        growing. Otherwise they split for good into two crowds, with batches half the size."""
        before = -1
        while before < len(self._waiting) < BATCH_WINDOWS:
            before = len(self._waiting)
            await asyncio.sleep(GATHERING_SECONDS)

    def _take_batch(self) -> list[Entry]:
        """The smallest requests may overtake, but never twice running, so nobody starves."""
        oldest = next(iter(self._waiting))
        batch = self._fill(self._waiting.values() if self._has_overtaken else self._smallest())
        for entry in batch:
            del self._waiting[entry.ticket]
        self._has_overtaken = oldest in self._waiting
        return batch

    def _smallest(self) -> list[Entry]:
        """Those of much larger requests stay out, or the small ones would wait for them."""
        entries = heapq.nsmallest(BATCH_WINDOWS, self._waiting.values(), key=_request_work)
        most = SIMILAR_SIZE * _request_work(entries[0])
        return [entry for entry in entries if _request_work(entry) <= most]

    def _fill(self, candidates: Iterable[Entry]) -> list[Entry]:
        """The first candidates that fit in a batch, and at least one."""
        batch: list[Entry] = []
        windows = 0.0
        for entry in candidates:
            windows += self._windows(entry)
            if batch and windows > BATCH_WINDOWS:
                break
            batch.append(entry)
        return batch

    def _windows(self, entry: Entry) -> float:
        """The cost in windows at the default width; a narrow beam spares the encoder nothing."""
        job, engine = entry.job, self._engine
        return max(1, job.work / engine.beam_width, job.tokens / engine.window_tokens)

    async def _run(self, batch: list[Entry]) -> None:
        started = time.perf_counter()
        metrics.BATCH_SIZE.observe(len(batch))
        answers = await self._worker.run(batch)
        seconds = time.perf_counter() - started
        metrics.COMPUTE_SECONDS.observe(seconds)
        for (ticket, _, queued_at), answer in zip(batch, answers, strict=True):
            ticket.queue_seconds, ticket.compute_seconds = started - queued_at, seconds
            metrics.QUEUE_SECONDS.observe(ticket.queue_seconds)
            ticket.resolve(answer)


def _request_work(entry: Entry) -> int:
    return entry.ticket.request_work
