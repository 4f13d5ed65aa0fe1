"""What every reader yields, and the ways in which reading fails."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from model.errors import HyansError
from model.formats.common.source import Extent, Source, TableRow
from model.record import Record

Notify = Callable[[str], None]
RecordId = str | int | None


class UnreadableFileError(HyansError):
    """A file is of no kind that holds records, or is refused whole."""


class DamagedStreamError(UnreadableFileError):
    """Compressed data breaks off; what came before is sound."""


class BadRowError(HyansError):
    """One row cannot be read; its neighbours can."""

    def __init__(self, why: str, record_id: RecordId = None) -> None:
        super().__init__(why)
        self.record_id = record_id


class DeletedRecordError(BadRowError):
    """The row only announces that its record was withdrawn."""

    def __init__(self, record_id: RecordId) -> None:
        super().__init__("the record is marked as deleted", record_id)


@dataclass(frozen=True, slots=True)
class Row:
    """The place of one record in a file.

    The costly part of reading waits in `read`, which can be pickled. So other processes can
    do it, and rows that belong to another shard or are already done cost little.
    """

    line: int  # From 1. In binary MARC, the record's number.
    read: Callable[[], Record]  # Raises BadRowError.
    extent: Extent | None = None  # None if the record has no stretch of the file to itself.
    table_row: TableRow | None = None
    characters: int = 0  # The record's size, where the text read for it does not show that.


@dataclass(frozen=True, slots=True)
class Entry:
    """A row, with its place among the rows of its file."""

    file: str
    ordinal: int  # From 0, counting bad rows too.
    row: Row
    characters: int = 0
    source: Source | None = None  # Only if the caller asked to keep it.

    @property
    def where(self) -> str:
        return f"{self.file}:{self.row.line}"

    @property
    def fallback_id(self) -> str:
        return f"{self.file}:{self.ordinal}"

    def record(self) -> Record:
        """Reads the row's record, which always has an id, or raises BadRowError."""
        record = self.row.read()
        return replace(record, id=self.fallback_id) if record.id is None else record


def bad_row(line: int, why: str, record_id: RecordId = None, extent: Extent | None = None) -> Row:
    return Row(line, partial(_refuse, why, record_id), extent)


def _refuse(why: str, record_id: RecordId) -> Record:
    raise BadRowError(why, record_id)
