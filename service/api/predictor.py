"""Answers for records: from the cache if it has them, else from the model."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from starlette.requests import ClientDisconnect

from model.record import Record
from service.api import metrics
from service.api.answers import Answer
from service.api.batcher import Batcher
from service.api.cache import Cache, cache_keys
from service.api.flights import Flights
from service.api.problems import Refusal
from service.api.settings import Settings
from service.api.tickets import Ticket
from service.api.worker import Worker
from service.engine.engine import Engine
from service.engine.options import Options

HITS, SHARED, MISSES = map(metrics.CACHE_LOOKUPS.labels, ("hit", "shared", "miss"))

Departure = Callable[[], Awaitable[object]]  # Returns when the client has left.


@dataclass(frozen=True, slots=True)
class Outcome:
    """The times are those of the record that was answered last."""

    answers: list[Answer]
    was_cached: bool
    queue_seconds: float = 0.0
    compute_seconds: float = 0.0


class Predictor:
    def __init__(self, engine: Engine, settings: Settings, cache: Cache) -> None:
        self.worker = Worker(engine, settings.stall_seconds)
        self._model = engine.fingerprint
        self._cache = cache
        self._batcher = Batcher(engine, self.worker)
        self._flights = Flights(engine, settings, self._batcher, cache)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._cache.start()
        batching = asyncio.create_task(self._batcher.run_forever())
        yield
        batching.cancel()
        self.worker.stop()
        await self._cache.stop()

    async def predict(
        self, records: Sequence[Record], options: Options, departure: Departure
    ) -> Outcome:
        keys = cache_keys(records, options, self._model)
        cached = await self._cache.get(keys)
        if len(hits := [answer for answer in cached if answer]) == len(records):
            HITS.inc(len(hits))
            return Outcome(hits, was_cached=bool(hits))
        if not self.worker.is_alive():
            raise Refusal("not_ready")
        missing = {
            k: record for k, record, hit in zip(keys, records, cached, strict=True) if not hit
        }
        misses = sum(key not in self._flights for key in missing)
        with self._flights.join(missing, options) as tickets:
            HITS.inc(len(hits))
            MISSES.inc(misses)
            SHARED.inc(len(records) - len(hits) - misses)
            await _wait_for(tickets.values(), departure)
        answers = [
            hit or tickets[key].answer.result() for key, hit in zip(keys, cached, strict=True)
        ]
        last = max(tickets.values(), key=lambda t: t.queue_seconds + t.compute_seconds)
        return Outcome(answers, False, last.queue_seconds, last.compute_seconds)


async def _wait_for(tickets: Iterable[Ticket], departure: Departure) -> None:
    """The server does not cancel a handler whose client has left, so it has to watch."""
    leaving = asyncio.ensure_future(departure())
    try:
        for ticket in tickets:
            if ticket.is_wanted:
                await asyncio.wait((ticket.answer, leaving), return_when=asyncio.FIRST_COMPLETED)
            if ticket.is_wanted:
                raise ClientDisconnect
    finally:
        leaving.cancel()
