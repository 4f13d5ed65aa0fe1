"""The one thread that runs the model, and the signs that it is alive."""

import asyncio
import logging
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from typing import NamedTuple

from service.api import metrics
from service.api.answers import Answer
from service.api.tickets import Ticket
from service.engine.engine import Engine
from service.engine.jobs import Job

STOP_SECONDS = 2.0

log = logging.getLogger("hyans")


class Entry(NamedTuple):
    """A prepared ticket."""

    ticket: Ticket
    job: Job
    queued_at: float


class _NobodyWaits(Exception):
    """Raised from the heartbeat, to abort the engine's run."""


class Worker:
    def __init__(self, engine: Engine, stall_seconds: float) -> None:
        self._engine = engine
        self._stall_seconds = stall_seconds
        self._orders: SimpleQueue[tuple[Sequence[Entry], Future[list[Answer]]] | None]
        self._orders = SimpleQueue()
        self._last_beat: float | None = None  # None while idle.
        self._has_died = False
        # A daemon, unlike an executor's thread, cannot keep the process from ending when stuck.
        self._thread = threading.Thread(target=self._work, name="inference", daemon=True)
        self._thread.start()
        metrics.WORKER_UP.set_function(self.is_alive)

    def is_alive(self) -> bool:
        beat = self._last_beat
        is_stuck = beat is not None and time.monotonic() - beat > self._stall_seconds
        return not (self._has_died or is_stuck)

    async def run(self, batch: Sequence[Entry]) -> list[Answer]:
        """An answer for each entry, whatever goes wrong."""
        if self._has_died:
            return self._faults(batch, "not_ready")
        answers: Future[list[Answer]] = Future()
        answers.set_running_or_notify_cancel()
        self._orders.put((batch, answers))
        return await asyncio.wrap_future(answers)

    def stop(self) -> None:
        self._orders.put(None)
        self._thread.join(STOP_SECONDS)

    def _work(self) -> None:
        while not self._has_died and (order := self._orders.get()):
            self._fulfil(*order)
            del order  # Or an idle server would hold on to its last records.

    def _fulfil(self, batch: Sequence[Entry], answers: Future[list[Answer]]) -> None:
        try:
            answers.set_result(self._run_or_split(batch))
        except BaseException:
            log.exception("The inference worker has died")
            self._has_died = True
            answers.set_result(self._faults(batch, "not_ready"))
        self._last_beat = None

    def _run_or_split(self, batch: Sequence[Entry]) -> list[Answer]:
        """A batch that fails is run again record by record, so that the culprit fails alone."""
        try:
            return self._run(batch)
        except _NobodyWaits:
            return self._faults(batch, "deadline_exceeded")
        except Exception:
            log.exception("The model failed on a batch of %d", len(batch))
        if len(batch) == 1:
            return self._faults(batch, "internal_error")
        return [answer for entry in batch for answer in self._run_or_split([entry])]

    def _run(self, batch: Sequence[Entry]) -> list[Answer]:
        def heartbeat() -> None:
            self._last_beat = time.monotonic()
            if not any(entry.ticket.is_wanted for entry in batch):
                raise _NobodyWaits

        heartbeat()
        results = self._engine.run([entry.job for entry in batch], heartbeat)
        for result in results:
            metrics.count_phrases(result)
        return [Answer.of(result) for result in results]

    def _faults(self, batch: Sequence[Entry], code: str) -> list[Answer]:
        return [Answer.of_fault(self._engine.fingerprint, code)] * len(batch)
