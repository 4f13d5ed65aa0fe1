"""What became of each record, and of a batch of them."""

from collections import Counter
from dataclasses import dataclass, field

from model.formats.common.rows import Entry
from model.record import Record
from service.engine.results import Result

UNREADABLE = "unreadable"
INTERNAL_ERROR = "internal_error"
NOT_WRITTEN = "not_written"  # The record could not take its phrases, and is left as it was.
FAULTS = (UNREADABLE, INTERNAL_ERROR, NOT_WRITTEN)  # The error codes that make the exit status 1.


@dataclass(frozen=True, slots=True)
class Outcome:
    """An entry of the input, with its result."""

    entry: Entry
    result: Result
    record: Record | None = None  # As the model saw it, if it did.


@dataclass(slots=True)
class OutputChunk:
    """The bytes that some records add to the output, and what there is to say about them."""

    data: bytes = b""
    tally: Counter[str] = field(default_factory=Counter)  # Of `ok`, `skipped` and each error code.
    model: str | None = None
    messages: list[str] = field(default_factory=list)  # For stderr.
    amended: int = 0  # How many records gained something by being written back.
    copied: int = 0  # How many characters of the input were written back.

    def count(self, result: Result) -> None:
        error = result["error"]
        self.tally[error["code"] if error else result["status"]] += 1
        self.model = result["model"]
        if error and error["code"] in FAULTS:
            self.messages.append(error["message"])
