"""Plain text: a whole file as one record, or KP20k's source files with one a line."""

from collections.abc import Iterator
from functools import partial

from model.formats.cursor import MAX_ROW_CHARACTERS, TOO_LONG, Cursor
from model.formats.rows import BadRowError, Row, bad_row
from model.record import Record

TITLE_END = "<eos>"


def text_rows(cursor: Cursor) -> Iterator[Row]:
    text = cursor.peek(MAX_ROW_CHARACTERS + 1)
    cursor.advance(len(text))
    if len(text) > MAX_ROW_CHARACTERS:
        yield bad_row(1, f"read as plain text, {TOO_LONG}")
    else:
        yield Row(1, partial(Record, text=text))


def kp20k_rows(cursor: Cursor) -> Iterator[Row]:
    while cursor.peek(1):
        line = cursor.line
        try:
            title, _, abstract = cursor.read_line().strip().rpartition(TITLE_END)
        except BadRowError as error:
            yield bad_row(line, str(error))
            continue
        if title or abstract:
            yield Row(line, partial(Record, None, title.strip() or None, abstract.strip() or None))
