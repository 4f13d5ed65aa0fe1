"""Batches across requests. There is no timer: a batch is what gathered during the last one."""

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


class Batcher:
    def __init__(self, engine: Engine, worker: Worker) -> None:
        self._engine = engine
        self._worker = worker
        self._waiting: dict[Ticket, Entry] = {}  # Oldest first.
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
                await self._run(self._take_batch())

    def _take_batch(self) -> list[Entry]:
        """Half goes to the smallest requests and the rest to the oldest, so neither starves."""
        smallest = heapq.nsmallest(
            BATCH_WINDOWS, self._waiting.values(), key=lambda entry: entry.ticket.request_work
        )
        batch = self._take(smallest, BATCH_WINDOWS / 2)
        room = max(BATCH_WINDOWS / 2, BATCH_WINDOWS - sum(map(self._windows, batch)))
        return batch + self._take(self._waiting.values(), room)

    def _take(self, candidates: Iterable[Entry], room: float) -> list[Entry]:
        """The first candidates that fit, and at least one."""
        taken: list[Entry] = []
        for entry in candidates:
            room -= self._windows(entry)
            if taken and room < 0:
                break
            taken.append(entry)
        return [self._waiting.pop(entry.ticket) for entry in taken]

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
