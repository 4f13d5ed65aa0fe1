"""The records being computed: each is admitted once and lasts while anyone waits for it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from model.record import Record
from service.api.cache.interface import Cache
from service.api.encoded_result import EncodedResult
from service.api.problems import ProblemError
from service.api.scheduling.admission import LARGE_REQUESTS_SHARE, LARGE_WORK_SHARE, Capacity
from service.api.scheduling.batcher import Batcher
from service.api.scheduling.cost import CostModel, count_characters
from service.api.scheduling.pending import PendingRecord
from service.api.scheduling.preparation import PreparationLanes
from service.api.settings import Settings
from service.api.telemetry import metrics
from service.engine.engine import Engine
from service.engine.jobs import Job
from service.engine.options import Options


class RecordsInFlight:
    def __init__(self, engine: Engine, settings: Settings, batcher: Batcher, cache: Cache) -> None:
        self._model = engine.fingerprint
        self._batcher = batcher
        self._cache = cache
        self._cost = CostModel(engine.beam_width, engine.window_tokens, engine.max_windows)
        small = self._cost.small_request_work
        self._lanes = PreparationLanes(engine, small, on_prepared=self._enqueue)
        self._pending: dict[bytes, PendingRecord] = {}
        self._work = Capacity(settings.max_work_in_flight, small, LARGE_WORK_SHARE)
        # Requests that wait for the model must leave connections for probes and cache hits.
        self._requests = Capacity(int(settings.max_connections * LARGE_REQUESTS_SHARE), small=1)
        metrics.WORK_IN_FLIGHT.set_function(lambda: self._work.taken)
        metrics.WORK_LIMIT.set(settings.max_work_in_flight)

    def __contains__(self, key: bytes) -> bool:
        return key in self._pending

    @contextmanager
    def admit(
        self, records: Mapping[bytes, Record], options: Options
    ) -> Iterator[dict[bytes, PendingRecord]]:
        """Admits all of a request's records, given by cache key, or none of them."""
        self._requests.check(1)
        new = self._new_records(records, options)
        for key, pending in new.items():
            self._add(key, pending)
        awaited = {key: self._pending[key] for key in records}
        request_work = sum(pending.work for pending in awaited.values())
        for pending in awaited.values():
            pending.waiters += 1
            pending.request_work = min(pending.request_work, request_work)
        self._requests.take(1)
        try:
            self._lanes.submit(list(new.values()))
            yield awaited
        finally:
            self._requests.release(1)
            for key, pending in awaited.items():
                self._stop_waiting(key, pending)

    def _new_records(
        self, records: Mapping[bytes, Record], options: Options
    ) -> dict[bytes, PendingRecord]:
        """Lists the records that are not in flight yet, or refuses them for lack of room."""
        work = {key: self._cost.estimate_work(record, options) for key, record in records.items()}
        exclusion_work = self._cost.exclusion_work(options)
        request_work = sum(work.values()) + exclusion_work
        largest = self._work.largest_request
        # A lone record cannot be split, so an idle server takes it whatever the limit.
        if request_work > largest and len(records) > 1:
            raise ProblemError(
                "too_much_work",
                f"The request holds about {request_work:,} units of work, and {largest:,} can "
                "meet the deadline. Send fewer or shorter records, lower beam_width, or ask for "
                "fewer phrases.",
            )
        new = {}
        for key, record in records.items():
            if key not in self._pending:
                own_work = work[key] + exclusion_work
                new[key] = PendingRecord(record, options, own_work, request_work, exclusion_work)
                exclusion_work = 0
        if new:
            self._work.check(min(sum(pending.work for pending in new.values()), largest))
        return new

    def _add(self, key: bytes, pending: PendingRecord) -> None:
        self._pending[key] = pending
        self._work.take(pending.work)
        pending.result.add_done_callback(lambda _: self._remove(key, pending))

    def _enqueue(self, pending: PendingRecord, job: Job | None) -> None:
        if job is None:
            pending.resolve(EncodedResult.of_server_fault(self._model, "internal_error"))
        elif job.result is not None:
            pending.resolve(EncodedResult.of(job.result))
        elif pending.is_wanted:
            self._correct_work(pending, job)
            self._batcher.submit(pending, job)

    def _correct_work(self, pending: PendingRecord, job: Job) -> None:
        """Replaces the estimate, now that the record's tokens and windows are known."""
        work = pending.exclusion_work + self._cost.record_work(
            pending.options, count_characters(pending.record), job.tokens, len(job.windows)
        )
        self._work.take(work - pending.work)
        pending.work = work

    def _stop_waiting(self, key: bytes, pending: PendingRecord) -> None:
        pending.waiters -= 1
        if not pending.waiters:
            pending.result.cancel()  # Does nothing to one that has its result.
            self._remove(key, pending)

    def _remove(self, key: bytes, pending: PendingRecord) -> None:
        if self._pending.get(key) is not pending:
            return
        del self._pending[key]
        self._work.release(pending.work)
        self._batcher.withdraw(pending)
        if not pending.result.cancelled() and (result := pending.result.result()).is_cacheable:
            self._cache.put(key, result)
