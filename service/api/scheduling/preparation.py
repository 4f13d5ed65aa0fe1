"""Cleaning and tokenising, placed so that a long record holds up nobody else."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext

from service.api.scheduling.cost import count_characters
from service.api.scheduling.pending import PendingRecord
from service.engine.engine import Engine
from service.engine.jobs import Job

INLINE_CHARACTERS = 4_000  # An abstract costs less than the trip to a thread and back.
CHUNK_CHARACTERS = 64_000
# A prepared record takes 15 bytes a character if it is prose, and several times that if it is
# numbers or marks. So each lane stops when it is this far ahead of the model.
CHARACTERS_AHEAD = 500_000

log = logging.getLogger("hyans")


class Lane:
    """A thread, and a count of the text that it has prepared and the model has not finished."""

    def __init__(self, name: str) -> None:
        self.thread = ThreadPoolExecutor(1, name)
        self._characters_ahead = 0
        self._has_advanced = asyncio.Event()
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def turn_for(self, chunk: Sequence[PendingRecord]) -> AsyncIterator[None]:
        """Waits, first come first served, until there is memory to prepare these records."""
        async with self._turn:
            while self._characters_ahead >= CHARACTERS_AHEAD:
                self._has_advanced.clear()
                await self._has_advanced.wait()
            for pending in chunk:
                self._count_until_done(pending)
            yield

    def _count_until_done(self, pending: PendingRecord) -> None:
        def release(_: object) -> None:
            self._characters_ahead -= characters
            self._has_advanced.set()

        characters = count_characters(pending.record)
        self._characters_ahead += characters
        pending.result.add_done_callback(release)


class PreparationLanes:
    """Hands each record to `on_prepared` with its job, or with None if the engine failed on it."""

    def __init__(
        self,
        engine: Engine,
        small_request_work: int,
        on_prepared: Callable[[PendingRecord, Job | None], None],
    ) -> None:
        self._engine = engine
        self._small_request_work = small_request_work
        self._on_prepared = on_prepared
        self._short_lane = Lane("prepare-short")
        self._long_lane = Lane("prepare-long")
        self._tasks: set[asyncio.Task[None]] = set()

    def submit(self, records: Sequence[PendingRecord]) -> None:
        if sum(map(_size, records)) <= INLINE_CHARACTERS:
            for pending in records:
                self._on_prepared(pending, self._prepare(pending))
            return
        # The task outlives its request for as long as another request waits for these records.
        task = asyncio.create_task(self._prepare_in_chunks(records))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        all_done = asyncio.gather(*(pending.result for pending in records), return_exceptions=True)
        all_done.add_done_callback(lambda _: task.cancel())

    async def _prepare_in_chunks(self, records: Sequence[PendingRecord]) -> None:
        is_small = records[0].request_work <= self._small_request_work
        for chunk in _chunks(records):
            lane = self._long_lane if _size(chunk[0]) > CHUNK_CHARACTERS else self._short_lane
            # Small requests never wait for a turn: the limit on work bounds their memory.
            async with nullcontext() if is_small else lane.turn_for(chunk):
                await self._prepare_chunk(lane, chunk)

    async def _prepare_chunk(self, lane: Lane, chunk: Sequence[PendingRecord]) -> None:
        def prepare_all() -> list[Job | None]:
            return [self._prepare(pending) for pending in chunk]

        jobs = await asyncio.get_running_loop().run_in_executor(lane.thread, prepare_all)
        for pending, job in zip(chunk, jobs, strict=True):
            self._on_prepared(pending, job)

    def _prepare(self, pending: PendingRecord) -> Job | None:
        if not pending.is_wanted:
            return None
        try:
            return self._engine.prepare(pending.record, pending.options)
        except Exception:
            log.exception("A record could not be prepared")
            return None


def _size(pending: PendingRecord) -> int:
    return count_characters(pending.record) + sum(map(len, pending.options.exclude))


def _chunks(records: Sequence[PendingRecord]) -> Iterator[list[PendingRecord]]:
    """Splits records into runs within CHUNK_CHARACTERS; a longer record stands alone."""
    chunk: list[PendingRecord] = []
    size = 0
    for pending in records:
        if chunk and size + _size(pending) > CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
        chunk.append(pending)
        size += _size(pending)
    yield chunk
