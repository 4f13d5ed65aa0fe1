"""A record on its way through the model, however many requests wait for it."""

import asyncio
from dataclasses import dataclass, field
from typing import NamedTuple

from model.record import Record
from service.api.encoded_result import EncodedResult
from service.engine.jobs import Job
from service.engine.options import Options


@dataclass(eq=False, slots=True)
class PendingRecord:
    record: Record
    options: Options
    work: int  # An estimate until the record is prepared.
    request_work: int  # The work of the smallest request that waits for it.
    exclusion_work: int = 0  # The part of `work` that it bears for its whole request.
    waiters: int = 0
    queue_seconds: float = 0.0
    compute_seconds: float = 0.0
    result: asyncio.Future[EncodedResult] = field(default_factory=asyncio.Future)

    @property
    def is_wanted(self) -> bool:
        """A record is wanted until it has its result, or every request for it has left."""
        return not self.result.done()

    def resolve(self, result: EncodedResult) -> None:
        if self.is_wanted:
            self.result.set_result(result)


class QueuedJob(NamedTuple):
    """A pending record that has been prepared for the model."""

    pending: PendingRecord
    job: Job
    queued_at: float
