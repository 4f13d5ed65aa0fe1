"""The rows of a CSV or TSV file."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

from model.formats.choosing import gather
from model.formats.cursor import MAX_ROW_CHARACTERS, Cursor
from model.formats.labels import split_labels
from model.formats.rows import BadRowError, Row, bad_row
from model.formats.table_header import Header

csv.field_size_limit(MAX_ROW_CHARACTERS)  # A cell may hold a full text.

_REPEAT = "||"  # DSpace puts it between the values of a repeated field.


def table_rows(cursor: Cursor, header: Header) -> Iterator[Row]:
    for _ in range(header.index + 1):
        cursor.read_line()
    lines = _Lines(cursor)
    while lines.remain():
        line = lines.number()
        try:
            cells = _cells(lines, header)
            if not _is_filler(cells, header):
                yield _row(line, cells, header)
        except BadRowError as error:
            yield bad_row(line, str(error))


class _Lines:
    """Lines that can be put back, since an unclosed quote swallows the rows after it."""

    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._returned: deque[str] = deque()

    def remain(self) -> bool:
        return bool(self._returned or self._cursor.peek(1))

    def number(self) -> int:
        unended = self._returned and not self._returned[-1].endswith(("\n", "\r"))
        return self._cursor.line - len(self._returned) + bool(unended)

    def feed(self, taken: list[str]) -> Iterator[str]:
        """A quote left open in a swallowed line would only run to the same bad end again."""
        room = 1 if len(self._returned) > 1 else MAX_ROW_CHARACTERS
        while room > 0 and self.remain():
            taken.append(self._returned.popleft() if self._returned else self._cursor.read_line())
            room -= len(taken[-1])
            yield taken[-1]

    def put_back(self, lines: list[str]) -> None:
        self._returned.extendleft(reversed(lines))


def _cells(lines: _Lines, header: Header) -> list[str]:
    taken: list[str] = []
    width = len(header.names)
    cells = _parse(lines.feed(taken), header.separator)
    if cells is not None and (len(taken) == 1 or not any(map(str.strip, cells[width:]))):
        return cells
    lines.put_back(taken[1:])
    for cells in _other_readings(taken[0], header.separator):
        if cells and len(cells) == width:
            return cells
    raise BadRowError("a quote is never closed, or one inside a cell is not doubled")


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


def _is_filler(cells: list[str], header: Header) -> bool:
    """A blank row, or the header again where two files were joined."""
    bare = [cell.strip().strip('\ufeff\x1a"') for cell in cells]
    return not any(bare) or bare == header.names


def _row(line: int, cells: list[str], header: Header) -> Row:
    width, layout = len(header.names), header.layout
    if any(cell.strip() for cell in cells[width:]):
        raise BadRowError(
            f"{len(cells)} cells under a header of {width}; "
            f"a cell that holds {header.separator!r} needs quotes"
        )
    # Some spreadsheets drop empty cells at the end of a row, so only a stump is an error.
    if len(cells) < width and len(cells) <= max(1, min(header.text_columns())):
        raise BadRowError(f"only {len(cells)} of the header's {width} cells")
    cells = cells + [""] * (width - len(cells))

    def filled(places: tuple[str, ...]) -> list[str]:
        return [cell for place in places if (cell := cells[int(place)].strip())]

    def values(place: str) -> list[str]:
        cell, name = cells[int(place)].strip(), header.names[int(place)]
        return cell.split(_REPEAT) if name.casefold().startswith("dc") else [cell]

    record_id = next(iter(filled(layout.id)), None)
    labels = split_labels(filled(layout.keyphrases))
    return Row(line, gather(layout, values, record_id, labels).choose)
