"""Results for records: from the cache if it has them, else from the model."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Protocol

from starlette.requests import ClientDisconnect

from model.record import Record
from service.api.cache.interface import Cache
from service.api.cache.keys import cache_keys
from service.api.encoded_result import EncodedResult
from service.api.problems import ProblemError
from service.api.scheduling.batcher import Batcher
from service.api.scheduling.in_flight import RecordsInFlight
from service.api.scheduling.pending import PendingRecord
from service.api.scheduling.worker import InferenceWorker
from service.api.settings import Settings
from service.api.telemetry import metrics
from service.engine.engine import Engine
from service.engine.options import Options

HITS, SHARED, MISSES = map(metrics.CACHE_LOOKUPS.labels, ("hit", "shared", "miss"))


class Caller(Protocol):
    """The request on whose behalf records are predicted."""

    def reserve(self, size: int) -> None:
        """Makes room for the request to hold this many bytes, or refuses it."""

    async def wait_for_disconnect(self) -> None: ...


@dataclass(frozen=True, slots=True)
class TimedResults:
    """A request's results, with the times of the record that was finished last."""

    results: list[EncodedResult]
    was_cached: bool
    queue_seconds: float = 0.0
    compute_seconds: float = 0.0


class Predictor:
    def __init__(self, engine: Engine, settings: Settings, cache: Cache) -> None:
        self.worker = InferenceWorker(engine, settings.stall_seconds)
        self._engine = engine
        self._cache = cache
        self._batcher = Batcher(self.worker)
        self._in_flight = RecordsInFlight(engine, settings, self._batcher, cache)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._cache.start()
        batching = asyncio.create_task(self._batcher.run_forever())
        yield
        batching.cancel()
        self.worker.stop()
        await self._cache.stop()

    async def predict(
        self, records: Sequence[Record], options: Options, caller: Caller
    ) -> TimedResults:
        keys = cache_keys(records, options, self._fingerprint(options))
        distinct = dict(zip(keys, records, strict=True))
        cached = zip(distinct, await self._cache.get(list(distinct)), strict=True)
        found = {key: result for key, result in cached if result}
        hits = [found[key] for key in keys if key in found]
        caller.reserve(_size_of(hits))
        if len(hits) == len(records):
            HITS.inc(len(hits))
            return TimedResults(hits, was_cached=bool(hits))

        if not self.worker.is_alive():
            raise ProblemError("not_ready")
        missing = {key: record for key, record in distinct.items() if key not in found}
        misses = sum(key not in self._in_flight for key in missing)
        with self._in_flight.admit(missing, options) as awaited:
            HITS.inc(len(hits))
            MISSES.inc(misses)
            SHARED.inc(len(records) - len(hits) - misses)
            await _wait_for(awaited.values(), caller)
        results = [found.get(key) or awaited[key].result.result() for key in keys]
        caller.reserve(_size_of(results))
        last = max(awaited.values(), key=lambda one: one.queue_seconds + one.compute_seconds)
        return TimedResults(results, False, last.queue_seconds, last.compute_seconds)

    def _fingerprint(self, options: Options) -> str:
        """Identifies the model, and the content of the thesaurus that the options name."""
        model, thesauri = self._engine.fingerprint, self._engine.thesauri
        if options.thesaurus is None:
            return model
        if options.thesaurus not in thesauri:
            known = ", ".join(thesauri) or "none; start it with --thesaurus NAME=PATH"
            detail = f"options.thesaurus: unknown thesaurus; this server has {known}."
            raise ProblemError("invalid_request", detail)
        return f"{model} {thesauri[options.thesaurus].fingerprint}"


def _size_of(results: Iterable[EncodedResult]) -> int:
    return sum(len(result.members) for result in results)


async def _wait_for(records: Iterable[PendingRecord], caller: Caller) -> None:
    """Waits for every result, and watches the client: uvicorn cancels nothing when it leaves."""
    leaving = asyncio.create_task(caller.wait_for_disconnect())
    try:
        for pending in records:
            if pending.is_wanted:
                await asyncio.wait((pending.result, leaving), return_when=asyncio.FIRST_COMPLETED)
            if pending.is_wanted:
                raise ClientDisconnect
    finally:
        leaving.cancel()
