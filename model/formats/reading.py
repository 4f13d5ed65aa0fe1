"""Records from a file of any supported format, streamed."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace

from model.formats.choosing import encodable
from model.formats.cursor import Cursor
from model.formats.decoding import decode
from model.formats.formats import FieldNames, Format
from model.formats.json_records import json_rows
from model.formats.json_values import document_values, line_values
from model.formats.layouts import JSON_LAYOUTS
from model.formats.rows import Notify, Row, UnreadableFileError, bad_row
from model.formats.sniffing import HEAD_CHARACTERS, holds_json_lines, sniff
from model.formats.table_header import find_header
from model.formats.table_rows import table_rows
from model.formats.text_rows import kp20k_rows, text_rows
from model.formats.xml_rows import xml_rows
from model.record import Record

USUAL_NAMES = FieldNames()


@dataclass(frozen=True, slots=True)
class Entry:
    """A row, with its place among the rows of its file."""

    file: str
    ordinal: int  # From 0, counting bad rows too.
    row: Row
    characters: int = 0

    @property
    def where(self) -> str:
        return f"{self.file}:{self.row.line}"

    @property
    def fallback_id(self) -> str:
        return f"{self.file}:{self.ordinal}"

    def record(self) -> Record:
        """Raises BadRowError."""
        record = self.row.read()
        return replace(record, id=self.fallback_id) if record.id is None else record


def read_entries(
    stream: io.BufferedIOBase,
    file: str,
    notify: Notify,
    kind: Format | None = None,
    names: FieldNames = USUAL_NAMES,
) -> Iterator[Entry]:
    """Raises UnreadableFileError only before the first entry; later faults are bad rows."""
    file = encodable(file)

    def notify_of_file(message: str) -> None:
        notify(f"{file}: {message}")

    cursor = Cursor(decode(stream, notify_of_file))
    ordinal, consumed = 0, 0
    try:
        for row in _rows(cursor, file, kind, names, notify_of_file):
            yield Entry(file, ordinal, row, cursor.consumed - consumed)
            ordinal, consumed = ordinal + 1, cursor.consumed
        fault = cursor.damage
    except UnreadableFileError as error:
        fault = cursor.damage or str(error)
    if fault and not ordinal:
        raise UnreadableFileError(f"{file}: {encodable(fault)}")
    if fault:
        yield Entry(file, ordinal, bad_row(cursor.line, f"{fault}; nothing after it was read"))
    elif not ordinal:
        notify_of_file("holds no records")


def _rows(
    cursor: Cursor, file: str, kind: Format | None, names: FieldNames, notify: Notify
) -> Iterator[Row]:
    head = cursor.peek(HEAD_CHARACTERS)
    if len(head) < HEAD_CHARACTERS and not head.strip():
        return iter(())
    kind = kind or sniff(cursor, file, names)
    if kind in (Format.JSON, Format.JSONL, *JSON_LAYOUTS):
        by_line = kind is Format.JSONL or holds_json_lines(cursor)
        values = line_values(cursor) if by_line else document_values(cursor)
        return json_rows(values, kind, names, notify)
    if kind in (Format.CSV, Format.TSV):
        return table_rows(cursor, find_header(head, names))
    if kind is Format.KP20K:
        return kp20k_rows(cursor)
    if kind is Format.TEXT:
        return text_rows(cursor)
    return xml_rows(cursor, names, notify)
