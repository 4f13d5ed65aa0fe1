"""Moved to `json/values.py`."""

from collections.abc import Iterator

from model.formats.common.cursor import Cursor
from model.formats.json import values


def line_values(cursor: Cursor) -> Iterator[tuple[int, object]]:
    return ((found.line, found.value) for found in values.line_values(cursor))
