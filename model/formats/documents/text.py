"""Plain text: a whole file as one record, or KP20k's source files with one a line."""

from collections.abc import Iterator
from functools import partial

from model.formats.common.cursor import LINE_END, MAX_ROW_CHARACTERS, TOO_LONG
from model.formats.common.input_file import InputFile
from model.formats.common.rows import BadRowError, Row, bad_row
from model.record import Record

TITLE_END = "<eos>"


def text_rows(file: InputFile) -> Iterator[Row]:
    cursor, start = file.cursor, file.cursor.consumed
    text = cursor.peek(MAX_ROW_CHARACTERS + 1)
    cursor.advance(len(text))
    if len(text) > MAX_ROW_CHARACTERS:
        yield bad_row(1, f"read as plain text, {TOO_LONG}")
    else:
        yield Row(1, partial(Record, text=text), cursor.extent_from(start))


def is_kp20k(file: InputFile) -> bool:
    first_lines = LINE_END.split(file.head().strip(), 3)[:3]
    return file.name.endswith("_src.txt") or all(TITLE_END in line for line in first_lines)


def kp20k_rows(file: InputFile) -> Iterator[Row]:
    cursor = file.cursor
    while cursor.peek(1):
        line, start = cursor.line, cursor.consumed
        try:
            title, _, abstract = cursor.read_line().strip().rpartition(TITLE_END)
        except BadRowError as error:
            yield bad_row(line, str(error))
            continue
        if title or abstract:
            record = partial(Record, None, title.strip() or None, abstract.strip() or None)
            yield Row(line, record, cursor.extent_from(start))
