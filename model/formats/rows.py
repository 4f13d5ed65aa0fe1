"""What every reader yields, and the ways in which reading fails."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from model.errors import HyansError
from model.record import Record

Notify = Callable[[str], None]


class UnreadableFileError(HyansError):
    """A file is of no kind that holds records, or is refused whole."""


class BadRowError(HyansError):
    """One row cannot be read; its neighbours can."""

    def __init__(self, why: str, record_id: str | int | None = None) -> None:
        super().__init__(why)
        self.record_id = record_id


class DeletedRecordError(BadRowError):
    """The row only announces that its record was withdrawn."""

    def __init__(self, record_id: str | int | None) -> None:
        super().__init__("the record is marked as deleted", record_id)


@dataclass(frozen=True, slots=True)
class Row:
    """The place of one record in a file.

    The costly part of reading waits in `read`, which can be pickled. So other processes can
    do it, and rows that belong to another shard or are already done cost little.
    """

    line: int
    read: Callable[[], Record]  # Raises BadRowError.


def bad_row(line: int, why: str, record_id: str | int | None = None) -> Row:
    return Row(line, partial(_refuse, why, record_id))


def _refuse(why: str, record_id: str | int | None) -> Record:
    raise BadRowError(why, record_id)
