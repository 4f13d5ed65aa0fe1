"""The rows of a CSV or TSV file."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from model.formats.common.columns import OUR_PREFIX, Header
from model.formats.common.cursor import MAX_ROW_CHARACTERS, Cursor
from model.formats.common.input_file import InputFile
from model.formats.common.rows import BadRowError, Row, bad_row
from model.formats.common.source import Extent, TableRow
from model.formats.tables.header import SEPARATORS, find_header, has_header, looks_like_table
from model.formats.tables.records import fields_of, is_filler

csv.field_size_limit(MAX_ROW_CHARACTERS)  # A cell may hold a full text.

_MARKUP = re.compile(r'\s*(?:<[?!\w]|\[?\s*\{\s*")')


def is_table(file: InputFile) -> bool:
    """Whether a file is a table. If its name says so, one column of text is proof enough."""
    head = file.head()
    if _MARKUP.match(head):
        return False
    if file.suffix in (".csv", ".tsv") and has_header(head, SEPARATORS, file.names):
        return True
    return looks_like_table(head, file.names)


def is_tsv(file: InputFile) -> bool:
    return is_table(file) and has_header(file.head(), "\t", file.names) and "\t" in file.head()


def csv_rows(file: InputFile) -> Iterator[Row]:
    """Reads a table whose header shows its separator: many a CSV has semicolons or tabs."""
    return _rows(SEPARATORS, file)


def tsv_rows(file: InputFile) -> Iterator[Row]:
    return _rows("\t", file)


def _rows(separators: str, file: InputFile) -> Iterator[Row]:
    header = find_header(file.head(), separators, file.names)
    for _ in range(header.index + header.line_count):
        file.cursor.read_line()
    lines = _Lines(file.cursor)
    while lines.remain():
        line, start = lines.number(), lines.position()
        try:
            cells = _cells(lines, header)
            if is_filler(cells, header):
                continue
            _check_width(cells, header)
            row = Row(line, fields_of(cells, header).choose)
        except BadRowError as error:
            row, cells = bad_row(line, str(error)), []
        yield replace(
            row, extent=Extent(start, lines.position()), table_row=TableRow(header, cells)
        )


class _Lines:
    """Lines that can be put back, since an unclosed quote swallows the rows after it."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._returned: deque[str] = deque()
        self._returned_characters = 0

    def remain(self) -> bool:
        return bool(self._returned or self._cursor.peek(1))

    def number(self) -> int:
        unended = self._returned and not self._returned[-1].endswith(("\n", "\r"))
        return self._cursor.line - len(self._returned) + bool(unended)

    def position(self) -> int:
        return self._cursor.consumed - self._returned_characters

    def feed(self, taken: list[str]) -> Iterator[str]:
        """Yields the lines that one row may take, and adds each to `taken`."""
        # A quote left open in a swallowed line would only run to the same bad end again.
        room = 1 if len(self._returned) > 1 else MAX_ROW_CHARACTERS
        while room > 0 and self.remain():
            taken.append(self._next())
            room -= len(taken[-1])
            yield taken[-1]

    def put_back(self, lines: list[str]) -> None:
        self._returned.extendleft(reversed(lines))
        self._returned_characters += sum(map(len, lines))

    def _next(self) -> str:
        if not self._returned:
            return self._cursor.read_line()
        self._returned_characters -= len(self._returned[0])
        return self._returned.popleft()


def _cells(lines: _Lines, header: Header) -> list[str]:
    taken: list[str] = []
    width = len(header.names)
    cells = _parse(lines.feed(taken), header.separator)
    if cells is not None and len(taken) == 1:
        return _unpaired(cells, taken[0], header)
    if cells is not None and _fits(cells, width) and not _are_rows(taken, header):
        return cells
    lines.put_back(taken[1:])
    for cells in _other_readings(taken[0], header.separator):
        is_whole = cells and (len(cells) >= width or header.separator == "\t")
        if cells and is_whole and _fits(cells, width):
            return cells
    raise BadRowError("a quote is never closed, or one inside a cell is not doubled")


def _unpaired(cells: list[str], line: str, header: Header) -> list[str]:
    """Splits a row again if the quotes in two cells of an unquoted export were paired up."""
    width = len(header.names)
    if header.separator != "\t" or len(cells) >= width:
        return cells
    unquoted = line.rstrip("\r\n").split("\t")
    return unquoted if len(unquoted) >= width and _fits(unquoted, width) else cells


def _fits(cells: list[str], width: int) -> bool:
    return not any(cell.strip() for cell in cells[width:])


def _are_rows(lines: list[str], header: Header) -> bool:
    """Whether the lines of what parses as one row are rows themselves.

    That happens when a quote is left open, and a later row has one for inches or seconds.
    """
    # In a cell's own text a space or a thousand follows a comma, and a tab indents a line.
    between_cells = re.compile(rf"(?!^){re.escape(header.separator)}(?! |(?<=\d,)\d{{3}}\b)")
    first, *others = [between_cells.split(line) for line in lines if line.strip()]
    # Writing back widens the header, but not a row with an open quote.
    width = sum(not name.startswith(OUR_PREFIX) for name in header.names)
    begins_with_id = " " not in first[0]

    def is_row(cells: list[str]) -> bool:
        return len(cells) >= width and not (begins_with_id and " " in cells[0])

    if width == 1 or not others or not (is_row(first) and is_row(others[-1])):
        return False
    return 2 * sum(map(is_row, others)) > len(others)


def _other_readings(line: str, separator: str) -> Iterator[list[str] | None]:
    # Spark and MySQL put a backslash before a quote, and people put a space after one.
    doubled = line.replace('\\"', '""')
    yield _parse([re.sub(rf'" ++(?=[{separator}\r\n]|$)', '"', doubled)], separator)
    # Many exporters never quote, so a quote that opens a cell may simply be part of its text.
    if separator == "\t" or line.count('"') % 2 == 0:
        yield line.rstrip("\r\n").split(separator)


def _parse(lines: Iterable[str], separator: str) -> list[str] | None:
    try:
        return next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return None


def _check_width(cells: list[str], header: Header) -> None:
    width = len(header.names)
    if not _fits(cells, width):
        raise BadRowError(
            f"{len(cells)} cells under a header of {width}; "
            f"a cell that holds {header.separator!r} needs quotes"
        )
    # Some spreadsheets drop empty cells at the end of a row, so only a stump is an error.
    if len(cells) < width and len(cells) <= max(1, min(header.layout.text_places())):
        raise BadRowError(f"only {len(cells)} of the header's {width} cells")
