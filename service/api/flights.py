"""The records being computed: each is admitted once and lasts while anyone waits for it."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from model.record import Record
from service.api import metrics
from service.api.admission import Allowance
from service.api.answers import Answer
from service.api.batcher import Batcher
from service.api.cache import Cache
from service.api.lanes import Lanes
from service.api.problems import Refusal
from service.api.settings import Settings
from service.api.tickets import Ticket
from service.api.validation import count_characters
from service.engine.engine import Engine
from service.engine.jobs import Job
from service.engine.options import Options

CHARACTERS_PER_TOKEN = 6
SMALL_REQUEST_WINDOWS = 2


class Flights:
    def __init__(self, engine: Engine, settings: Settings, batcher: Batcher, cache: Cache) -> None:
        self._engine = engine
        self._batcher = batcher
        self._cache = cache
        self._lanes = Lanes(engine, self._enqueue)
        self._tickets: dict[bytes, Ticket] = {}
        small = SMALL_REQUEST_WINDOWS * engine.beam_width
        self._room = Allowance(settings.max_work_in_flight, small, metrics.WORK_IN_FLIGHT)
        metrics.WORK_LIMIT.set(settings.max_work_in_flight)

    @contextmanager
    def join(
        self, records: Mapping[bytes, Record], options: Options
    ) -> Iterator[dict[bytes, Ticket]]:
        """A ticket for each cache key. All the records are admitted, or none."""
        works = {key: self._reckon_work(record, options) for key, record in records.items()}
        request_work = sum(works.values())
        new_keys = [key for key in records if key not in self._tickets]
        self._admit(request_work, new_work=sum(works[key] for key in new_keys))
        for key in new_keys:
            self._open(key, Ticket(records[key], options, works[key], request_work))
        tickets = {key: self._tickets[key] for key in records}
        for ticket in tickets.values():
            ticket.waiters += 1
            ticket.request_work = min(ticket.request_work, request_work)
        try:
            self._lanes.submit([tickets[key] for key in new_keys])
            yield tickets
        finally:
            for key, ticket in tickets.items():
                self._leave(key, ticket)

    def __contains__(self, key: bytes) -> bool:
        return key in self._tickets

    def _reckon_work(self, record: Record, options: Options) -> int:
        """From the length alone, so that a refusal costs no cleaning."""
        engine = self._engine
        windows = count_characters(record) / CHARACTERS_PER_TOKEN / engine.window_tokens
        beam_width = options.beam_width or engine.beam_width
        return min(math.ceil(windows) or 1, engine.max_windows) * beam_width

    def _admit(self, request_work: int, new_work: int) -> None:
        if request_work > self._room.largest_request:
            raise Refusal(
                "too_much_work",
                f"The request holds about {request_work:,} units of work (windows x beam_width), "
                f"and {self._room.largest_request:,} can meet the deadline. "
                "Send fewer or shorter records, or lower beam_width.",
            )
        if new_work:
            self._room.check(new_work)

    def _open(self, key: bytes, ticket: Ticket) -> None:
        self._tickets[key] = ticket
        self._room.take(ticket.work)
        ticket.answer.add_done_callback(lambda _: self._close(key, ticket))

    def _enqueue(self, ticket: Ticket, job: Job | None) -> None:
        if job is None:
            ticket.resolve(Answer.of_fault(self._engine.fingerprint, "internal_error"))
        elif job.result is not None:
            ticket.resolve(Answer.of(job.result))
        elif ticket.is_wanted:
            self._room.take(job.work - ticket.work)
            ticket.work = job.work
            self._batcher.submit(ticket, job)

    def _leave(self, key: bytes, ticket: Ticket) -> None:
        ticket.waiters -= 1
        if not ticket.waiters:
            ticket.answer.cancel()  # Does nothing to one that is answered.
            self._close(key, ticket)

    def _close(self, key: bytes, ticket: Ticket) -> None:
        if self._tickets.get(key) is not ticket:
            return
        del self._tickets[key]
        self._room.release(ticket.work)
        self._batcher.withdraw(ticket)
        if not ticket.answer.cancelled() and (answer := ticket.answer.result()).is_final:
            self._cache.put(key, answer)
