"""Finds a table's header and separator, below any title rows, and what its columns mean."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from model.formats.common.columns import Header, plain_name, usual_columns
from model.formats.common.layouts import FieldNames, Layout
from model.formats.common.rows import UnreadableFileError

SEPARATORS = ",\t;|"
NO_SEPARATOR = "\x1f"  # For a single column, whose cells may hold any of the others.
SEARCHED_LINES = 50
MOST_NAME_WORDS = 4
MOST_TITLE_WORDS = 100  # In all the lines above a header, if only its content shows a table.

_CONJUNCTION = re.compile(r"(?:and|or) ", re.IGNORECASE)


def find_header(head: str, separators: str, names: FieldNames) -> Header:
    """The line that names most known columns; without any, an error that says what is there."""
    headers = list(_possible_headers(head, separators, names))
    header = best_header(headers) or max(headers, key=lambda header: _regularity(head, header))
    check_header(header, names)
    return header


def best_header(headers: list[Header]) -> Header | None:
    """Of the headers with a column of text, the first of those with most known columns."""
    usable = [header for header in headers if header.layout.text_places()]
    return max(usable, key=lambda h: (_known_columns(h), -h.index, len(h.names)), default=None)


def check_header(header: Header, names: FieldNames) -> None:
    """Refuses a header that lacks a column which the user named, or has no column of text."""
    columns = ", ".join(repr(name[:40]) for name in header.names[:30])
    for field, name in names.given().items():
        if not getattr(header.layout, field):
            raise UnreadableFileError(f"--{field}-field {name!r} is none of its columns: {columns}")
    if not header.layout.text_places():
        raise UnreadableFileError(
            f"none of its columns is a title, abstract or text: {columns}. Name them in a header "
            "row, or with --title-field, --abstract-field or --text-field; for prose, "
            "use --format text"
        )


def header_of(index: int, separator: str, cells: list[str], names: FieldNames) -> Header:
    """Reads a row as a header: the columns that the user named, and else the usual ones."""
    cells = [cell.strip() for cell in cells]
    named = {field: _position(cells, name) for field, name in names.given().items()}
    found = {field: position for field, position in named.items() if position is not None}
    unclaimed = {
        field: tuple(position for position in positions if position not in found.values())
        for field, positions in usual_columns(cells).items()
        if field not in named
    }
    return Header(index, separator, cells, Layout(**unclaimed).overridden(found))


def has_header(head: str, separators: str, names: FieldNames) -> bool:
    return best_header(list(_possible_headers(head, separators, names))) is not None


def looks_like_table(head: str, names: FieldNames) -> bool:
    """Tells a table from prose, which has commas too, and may speak of titles and abstracts."""
    lines = list(islice(io.StringIO(head, newline=""), SEARCHED_LINES))
    return any(
        len(header.names) > 1 and _heads_rows(head, header) and not _is_prose(head, lines, header)
        for header in _possible_headers(head, SEPARATORS, names)
    )


def _heads_rows(head: str, header: Header) -> bool:
    """Whether a line has known names, or short names with rows of the same width below it."""
    width, has_text = len(header.names), bool(header.layout.text_places())
    short_names = sum(len(name.split()) <= MOST_NAME_WORDS for name in header.names)
    if has_text and _known_columns(header) >= 2 and 2 * short_names > width:
        return True
    if short_names < width or (header.index > 0 and not has_text):
        return False
    rows = _rows_below(head, header)
    return _all_of_width(rows, width) and (has_text or len(rows) > 1 or width > 2)


def _is_prose(head: str, lines: list[str], header: Header) -> bool:
    above = [line for line in lines[: header.index] if line.strip() and not line.startswith("#")]
    if sum(len(line.split()) for line in above) > MOST_TITLE_WORDS:
        return True
    line = lines[header.index].strip()
    if line.count(f"{header.separator} ") < line.count(header.separator) or '"' in line:
        return False  # Programs put no space after a separator, and writers always do.
    if not header.layout.text_places() or any(map(_CONJUNCTION.match, header.names)):
        return True
    if header.layout.id and not above:
        return False
    if above and not header.layout.id:
        return True
    return not _all_of_width(_rows_below(head, header), len(header.names))


def _all_of_width(rows: list[list[str]], width: int) -> bool:
    return bool(rows) and all(len(row) == width for row in rows)


def _known_columns(header: Header) -> int:
    layout = header.layout
    return len(layout.text_places() + layout.id + layout.keyphrases)


def _possible_headers(head: str, separators: str, names: FieldNames) -> Iterator[Header]:
    lines = [line[:20_000] for line in islice(io.StringIO(head, newline=""), SEARCHED_LINES)]
    for index in range(len(lines)):
        for separator in separators:
            cells, line_count = _first_row(lines[index:], separator)
            header = header_of(index, separator if len(cells) > 1 else NO_SEPARATOR, cells, names)
            yield replace(header, line_count=line_count)


def _first_row(lines: list[str], separator: str) -> tuple[list[str], int]:
    """Its cells, and how many lines it takes: several only if its quotes are well formed."""
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(rows), rows.line_num
    except csv.Error:
        return next(csv.reader(lines[:1], delimiter=separator, skipinitialspace=True)), 1


def _position(cells: list[str], name: str) -> int | None:
    """Finds a column by its exact name, or else without regard to case and punctuation."""
    for spell in (str.strip, plain_name):
        wanted, spelt = spell(name), [spell(cell) for cell in cells]
        if wanted and wanted in spelt:
            return spelt.index(wanted)
    return None


def _rows_below(head: str, header: Header) -> list[list[str]]:
    lines = islice(io.StringIO(head, newline=""), header.index + header.line_count, None)
    with suppress(csv.Error):
        rows = csv.reader(lines, delimiter=header.separator, skipinitialspace=True)
        return list(islice((row for row in rows if any(row)), 5))
    return []


def _regularity(head: str, header: Header) -> tuple[bool, int]:
    """Ranks lines as headers when none has a known name, for the message that lists the columns."""
    below = _rows_below(head, header)
    filled = len(header.names) > 1 and all(header.names)
    return filled, sum(len(row) == len(header.names) for row in below)
