"""Finds a table's header and separator, below any title rows, and what its columns mean."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from model.formats.formats import FieldNames
from model.formats.layouts import Layout, plain_name, usual_columns
from model.formats.rows import UnreadableFileError

SEPARATORS = ",\t;|"
NO_SEPARATOR = "\x1f"  # For a single column, whose cells may hold any of the others.
SEARCHED_LINES = 50
MOST_NAME_WORDS = 4


@dataclass(frozen=True, slots=True)
class Header:
    index: int  # Of its line, from 0.
    separator: str
    names: list[str]
    layout: Layout  # Its places are positions of columns.

    def text_columns(self) -> list[int]:
        layout = self.layout
        return [int(at) for at in layout.title + layout.abstract + layout.description + layout.text]

    def known_columns(self) -> int:
        return len(self.text_columns()) + len(self.layout.id + self.layout.keyphrases)


def find_header(head: str, names: FieldNames) -> Header:
    """The line that names most known columns; without any, an error that says what is there."""
    headers = list(_possible_headers(head, names))
    usable = [header for header in headers if header.text_columns()]
    if usable:
        header = max(usable, key=lambda h: (h.known_columns(), -h.index, len(h.names)))
    else:
        header = max(headers, key=lambda header: _regular_rows(head, header))
    columns = ", ".join(repr(name[:40]) for name in header.names[:30])
    for field, name in names.given().items():
        if not getattr(header.layout, field):
            raise UnreadableFileError(f"--{field}-field {name!r} is none of its columns: {columns}")
    if not usable:
        raise UnreadableFileError(
            f"none of its columns is a title, abstract or text: {columns}. Name them in a header "
            "row, or with --title-field, --abstract-field or --text-field; for prose, "
            "use --format text"
        )
    return header


def looks_like_table(head: str, names: FieldNames) -> bool:
    """Prose has commas too, and may have a line that says only "Abstract"."""
    for header in _possible_headers(head, names):
        if len(header.names) < 2:
            continue
        terse = sum(len(name.split()) <= MOST_NAME_WORDS for name in header.names)
        if header.text_columns() and header.known_columns() >= 2 and 2 * terse > len(header.names):
            return True
        if terse == len(header.names) and (header.index == 0 or header.text_columns()):
            rows = _rows_below(head, header)
            if rows and all(len(row) == len(header.names) for row in rows):
                return bool(header.text_columns()) or len(rows) > 1 or len(header.names) > 2
    return False


def _possible_headers(head: str, names: FieldNames) -> Iterator[Header]:
    for index, line in enumerate(islice(io.StringIO(head, newline=""), SEARCHED_LINES)):
        for separator in SEPARATORS:
            cells = next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True))
            cells = [cell.strip() for cell in cells]
            yield Header(
                index, separator if len(cells) > 1 else NO_SEPARATOR, cells, _layout(cells, names)
            )


def _layout(cells: list[str], names: FieldNames) -> Layout:
    usual = {field: tuple(map(str, ats)) for field, ats in usual_columns(cells).items()}
    named = {field: _position(cells, name) for field, name in names.given().items()}
    found = {field: at for field, at in named.items() if at is not None}
    unclaimed = {
        field: () if field in named else tuple(at for at in ats if at not in found.values())
        for field, ats in usual.items()
    }
    return Layout(**unclaimed).overridden(found)


def _position(cells: list[str], name: str) -> str | None:
    for spell in (str.strip, plain_name):
        if (wanted := spell(name)) and wanted in (spelt := [spell(cell) for cell in cells]):
            return str(spelt.index(wanted))
    return None


def _rows_below(head: str, header: Header) -> list[list[str]]:
    lines = islice(io.StringIO(head, newline=""), header.index + 1, None)
    with suppress(csv.Error):
        rows = csv.reader(lines, delimiter=header.separator, skipinitialspace=True)
        return list(islice((row for row in rows if any(row)), 5))
    return []


def _regular_rows(head: str, header: Header) -> tuple[bool, int]:
    """Ranks lines as headers when none has a known name."""
    below = _rows_below(head, header)
    filled = len(header.names) > 1 and all(header.names)
    return filled, sum(len(row) == len(header.names) for row in below)
