"""Cleaning and tokenising, placed so that a long record holds up nobody else."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from service.api.tickets import Ticket
from service.api.validation import count_characters
from service.engine.engine import Engine
from service.engine.jobs import Job

INLINE_CHARACTERS = 4_000  # An abstract costs less than the trip to a thread and back.
CHUNK_CHARACTERS = 64_000
LONG_CHARACTERS_HELD = 3_000_000  # A prepared record takes about 15 bytes a character.

log = logging.getLogger("hyans")


class Lanes:
    """Hands each ticket to `deliver` with its job, or with None if the engine failed on it."""

    def __init__(self, engine: Engine, deliver: Callable[[Ticket, Job | None], None]) -> None:
        self._engine = engine
        self._deliver = deliver
        # Long records have a lane of their own, and take their memory one at a time.
        self._short_lane = ThreadPoolExecutor(1, "prepare-short")
        self._long_lane = ThreadPoolExecutor(1, "prepare-long")
        self._long_tickets: set[Ticket] = set()  # In the lane or past it, and not yet answered.
        self._tasks: set[asyncio.Task[None]] = set()

    def submit(self, tickets: Sequence[Ticket]) -> None:
        if sum(map(_size, tickets)) <= INLINE_CHARACTERS:
            for ticket in tickets:
                self._deliver(ticket, self._prepare(ticket))
            return
        # The task is not the request's: others may still wait when that one has left.
        task = asyncio.create_task(self._prepare_in_turns(tickets))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _prepare_in_turns(self, tickets: Sequence[Ticket]) -> None:
        loop = asyncio.get_running_loop()
        for chunk in _chunks(tickets):
            lane = self._short_lane
            if _size(chunk[0]) > CHUNK_CHARACTERS:
                lane = self._long_lane
                await self._wait_for_memory(chunk[0])
            jobs = await loop.run_in_executor(lane, list, map(self._prepare, chunk))
            for ticket, job in zip(chunk, jobs, strict=True):
                self._deliver(ticket, job)

    async def _wait_for_memory(self, ticket: Ticket) -> None:
        """Keeps the long lane from running far ahead of the model."""
        ahead = self._long_tickets
        while ticket.is_wanted and sum(map(_size, ahead)) >= LONG_CHARACTERS_HELD:
            answers = [other.answer for other in (ticket, *ahead)]
            await asyncio.wait(answers, return_when=asyncio.FIRST_COMPLETED)
        ahead.add(ticket)
        ticket.answer.add_done_callback(lambda _: ahead.discard(ticket))

    def _prepare(self, ticket: Ticket) -> Job | None:
        if not ticket.is_wanted:
            return None
        try:
            return self._engine.prepare(ticket.record, ticket.options)
        except Exception:
            log.exception("A record could not be prepared")
            return None


def _size(ticket: Ticket) -> int:
    return count_characters(ticket.record) + sum(map(len, ticket.options.exclude))


def _chunks(tickets: Sequence[Ticket]) -> Iterator[list[Ticket]]:
    """Runs of tickets within CHUNK_CHARACTERS; a longer record stands alone."""
    chunk: list[Ticket] = []
    size = 0
    for ticket in tickets:
        if chunk and size + _size(ticket) > CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
        chunk.append(ticket)
        size += _size(ticket)
    yield chunk
