"""The one thread that runs the model, and the signs that it is alive."""

import asyncio
import logging
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from queue import SimpleQueue

from service.api.encoded_result import EncodedResult
from service.api.scheduling.pending import QueuedJob
from service.api.telemetry import metrics
from service.engine.engine import Engine

STOP_SECONDS = 2.0

log = logging.getLogger("hyans")


class _BatchAbandonedError(Exception):
    """Nobody waits for the batch any more. The heartbeat raises it to abort the engine's run."""


class InferenceWorker:
    def __init__(self, engine: Engine, stall_seconds: float) -> None:
        self._engine = engine
        self._stall_seconds = stall_seconds
        self._batches: SimpleQueue[tuple[Sequence[QueuedJob], Future[list[EncodedResult]]] | None]
        self._batches = SimpleQueue()
        self._last_beat: float | None = None  # None while idle.
        self._has_died = False
        # A daemon, unlike an executor's thread, cannot keep the process from ending when stuck.
        self._thread = threading.Thread(target=self._run_forever, name="inference", daemon=True)
        self._thread.start()
        metrics.WORKER_UP.set_function(self.is_alive)

    def is_alive(self) -> bool:
        beat = self._last_beat
        is_stuck = beat is not None and time.monotonic() - beat > self._stall_seconds
        return not (self._has_died or is_stuck)

    async def run(self, batch: Sequence[QueuedJob]) -> list[EncodedResult]:
        """Returns a result for each job, whatever goes wrong."""
        if self._has_died:
            return self._faults(batch, "not_ready")
        results: Future[list[EncodedResult]] = Future()
        results.set_running_or_notify_cancel()
        self._batches.put((batch, results))
        return await asyncio.wrap_future(results)

    def stop(self) -> None:
        self._batches.put(None)
        self._thread.join(STOP_SECONDS)

    def _run_forever(self) -> None:
        while not self._has_died and (task := self._batches.get()):
            self._resolve(*task)
            del task  # Or an idle server would hold on to its last records.

    def _resolve(self, batch: Sequence[QueuedJob], results: Future[list[EncodedResult]]) -> None:
        try:
            results.set_result(self._run_or_split(batch))
        except BaseException:
            log.exception("The inference worker has died")
            self._has_died = True
            results.set_result(self._faults(batch, "not_ready"))
        self._last_beat = None

    def _run_or_split(self, batch: Sequence[QueuedJob]) -> list[EncodedResult]:
        """A batch that fails is run again record by record, so that the culprit fails alone."""
        try:
            return self._run(batch)
        except _BatchAbandonedError:
            return self._faults(batch, "deadline_exceeded")
        except Exception:
            log.exception("The model failed on a batch of %d", len(batch))
        if len(batch) == 1:
            return self._faults(batch, "internal_error")
        return [result for queued in batch for result in self._run_or_split([queued])]

    def _run(self, batch: Sequence[QueuedJob]) -> list[EncodedResult]:
        def heartbeat() -> None:
            self._last_beat = time.monotonic()
            if not any(queued.pending.is_wanted for queued in batch):
                raise _BatchAbandonedError

        heartbeat()
        results = self._engine.run([queued.job for queued in batch], heartbeat)
        for result in results:
            metrics.count_phrases(result)
        return [EncodedResult.of(result) for result in results]

    def _faults(self, batch: Sequence[QueuedJob], code: str) -> list[EncodedResult]:
        return [EncodedResult.of_server_fault(self._engine.fingerprint, code)] * len(batch)
