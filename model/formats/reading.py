"""Records from a file of any supported format, streamed."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from model.formats.common.cursor import Cursor
from model.formats.common.encodings import BYTE_ORDER_MARK, BYTES_AS_TEXT, TextDecoder, codec_name
from model.formats.common.input_file import HEAD_CHARACTERS, InputFile
from model.formats.common.labels import encodable
from model.formats.common.layouts import FieldNames
from model.formats.common.rows import (
    DamagedStreamError,
    Entry,
    Notify,
    Row,
    UnreadableFileError,
    bad_row,
)
from model.formats.common.source import Source, Transcript
from model.formats.common.unpacking import unpacked, unpacked_name, with_head
from model.formats.recognition import binary_format, text_format
from model.formats.registry import FORMATS

USUAL_NAMES = FieldNames()


def read_entries(
    stream: io.BufferedIOBase,
    file: str,
    notify: Notify,
    kind: str | None = None,
    names: FieldNames = USUAL_NAMES,
    *,
    encoding: str | None = None,
    keep_source: bool = False,
) -> Iterator[Entry]:
    """Yields an entry for each row of a file, in the format named by `kind` or else found.

    Raises UnreadableFileError only before the first entry; later faults are bad rows.
    """
    file = encodable(file)

    def notify_of_file(message: str) -> None:
        notify(f"{file}: {message}")

    try:
        reading = _Reading(stream, file, notify_of_file, kind, names, encoding, keep_source)
        entries = reading.entries()
        yield from reading.with_sources(entries) if keep_source else entries
    except UnreadableFileError as error:
        raise UnreadableFileError(f"{file}: {encodable(str(error))}") from None


class _Reading:
    """One pass through a file: its bytes, its text, its rows."""

    def __init__(
        self,
        stream: io.BufferedIOBase,
        name: str,
        notify: Notify,
        kind: str | None,
        names: FieldNames,
        encoding: str | None,
        keep_source: bool,
    ) -> None:
        self._name = name
        forced = FORMATS[kind] if kind else None
        head, chunks = with_head(unpacked(stream))
        binary = binary_format(head, forced)
        self._format = binary or forced
        self._decoder = TextDecoder(head, notify, BYTES_AS_TEXT if binary else encoding)
        self._transcript = Transcript()
        self._pieces = self._decoder.exact(chunks)
        if keep_source:
            self._pieces = self._transcript.record(self._pieces)
        cursor = Cursor(self._pieces if binary else self._decoder.readable(self._pieces))
        codec = codec_name(encoding) if encoding else None
        self._file = InputFile(unpacked_name(name), cursor, notify, names, kind, codec)

    def entries(self) -> Iterator[Entry]:
        cursor = self._file.cursor
        ordinal, consumed = 0, 0
        try:
            for row in self._rows():
                yield Entry(self._name, ordinal, row, row.characters or cursor.consumed - consumed)
                ordinal, consumed = ordinal + 1, cursor.consumed
            fault = cursor.damage
        except UnreadableFileError as error:
            fault = cursor.damage or str(error)
        if fault and not ordinal:
            raise UnreadableFileError(fault)
        if fault:
            why = f"{encodable(fault)}; nothing after it was read"
            yield Entry(self._name, ordinal, bad_row(cursor.line, why))
        elif not ordinal:
            self._file.notify("holds no records")

    def with_sources(self, entries: Iterator[Entry]) -> Iterator[Entry]:
        """Holds each entry back until the next, since the last one takes the rest of the file."""
        held, source = None, None
        for entry in entries:
            if held:
                yield replace(held, source=source)
            held, source = entry, self._source(entry.row)
        if held and source:
            with suppress(DamagedStreamError):
                for _ in self._pieces:  # A reader that gives up leaves the rest unread.
                    pass
            yield replace(held, source=replace(source, after=self._transcript.take()))

    def _rows(self) -> Iterator[Row]:
        file = self._file
        if file.cursor.peek(1) == BYTE_ORDER_MARK:
            file.cursor.advance(1)
        head = file.head()
        if len(head) < HEAD_CHARACTERS and not head.strip():
            return iter(())
        file_format = self._format or text_format(file)
        file.format = file_format.name
        return file_format.read(file)

    def _source(self, row: Row) -> Source:
        take = self._transcript.take
        before, text = (take(row.extent.start), take(row.extent.end)) if row.extent else ("", "")
        header, cells = row.table_row or (None, [])
        return Source(
            format=self._file.format,
            encoding=self._decoder.encoding,
            before=before,
            text=text,
            header=header,
            cells=cells,
            is_windows_1252=self._decoder.is_windows_1252,
            forced_encoding=self._file.forced_encoding,
        )
