"""A record on its way through the model, however many requests wait for it."""

import asyncio
from dataclasses import dataclass, field

from model.record import Record
from service.api.answers import Answer
from service.engine.options import Options


@dataclass(eq=False, slots=True)
class Ticket:
    record: Record
    options: Options
    work: int  # Windows x beam width: reckoned from the length until the record is prepared.
    request_work: int  # The work of the smallest request that waits for it.
    waiters: int = 0
    queue_seconds: float = 0.0
    compute_seconds: float = 0.0
    answer: asyncio.Future[Answer] = field(default_factory=asyncio.Future)

    @property
    def is_wanted(self) -> bool:
        """False once it is answered, or cancelled because every waiter has left."""
        return not self.answer.done()

    def resolve(self, answer: Answer) -> None:
        if self.is_wanted:
            self.answer.set_result(answer)
