"""Parses one JSON value, from a string or at a cursor, without letting a fault spread."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from model.formats.common.cursor import Cursor
from model.formats.common.rows import BadRowError

# Data frames write NaN for a missing value, and other exporters leave tabs unescaped.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_STRUCTURE = re.compile(r'[][{},"]')
# A stretch of a string, or its end. A string that is left open ends with its line.
_IN_STRING = re.compile(r'(?:[^"\\\r\n]{1,1000}+|\\.){1,1000}+|\\|(?P<end>["\r\n])')
# Passes many whole strings at once, since only the brackets outside them count.
_UP_TO_BRACKET = re.compile(r'(?:[^][{}"]{1,1000}+|"(?:[^"\\\r\n]++|\\.)*+"){1,1000}+|[][{}"]')


class LostStructureError(Exception):
    """The structure around the records is broken, so the next one cannot be found."""


def parse(text: str) -> object:
    """The value of a text, or else a BadRowError that says what is wrong with it."""
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        where = f" of the record's line {error.lineno}" if error.lineno > 1 else ""
        why = error.msg.removesuffix(" at")
        return BadRowError(f"not valid JSON ({why} at column {error.colno}{where})")
    except (RecursionError, ValueError):
        return BadRowError("the JSON is nested too deeply or holds an enormous number")


def peek_value(cursor: Cursor, characters: int, skip: int = 0) -> tuple[object, int] | None:
    """The next value and the distance to its end, if it is sound and all fetched."""
    cursor.fill(characters)
    with suppress(ValueError, RecursionError):
        value, end = _DECODER.raw_decode(cursor.text, cursor.at + skip)
        return value, end - cursor.at
    return None


def read_value(cursor: Cursor) -> object:
    """Reads the next value. One that is broken or too long is returned as a BadRowError."""
    if found := peek_value(cursor, 4096):  # No key or number lies across the end of that much.
        cursor.advance(found[1])
        return found[0]
    cursor.mark()  # The value is broken or not all fetched; its brackets show where it ends.
    _pass_value(cursor)
    try:
        return parse(cursor.since_mark())
    except BadRowError as error:
        return error


def items(cursor: Cursor, closer: str) -> Iterator[None]:
    """Stops at each item of a list or object. A comma too many or too few does no harm."""
    cursor.advance(1)
    while (start := cursor.next_visible()) != closer:
        if not start or start in "]}":
            raise LostStructureError(f"expected {closer}" if start else "the file is cut short")
        if start == ",":
            cursor.advance(1)
        else:
            yield
    cursor.advance(1)


def pass_closing_bracket(cursor: Cursor) -> None:
    """Moves past the end of the list or object that the cursor is in."""
    depth = 1
    while token := cursor.seek(_UP_TO_BRACKET):
        if token[0] == "{" and depth <= 3 and (sound := peek_value(cursor, 4096)):
            cursor.advance(sound[1])  # The parser passes a list's items many times faster.
            continue
        cursor.advance(len(token[0]))
        if token[0] == '"':
            _pass_string(cursor)
        depth += {"[": 1, "{": 1, "]": -1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return
    raise LostStructureError("the file is cut short, or a bracket is never closed")


def _pass_value(cursor: Cursor) -> None:
    token = cursor.seek(_STRUCTURE)
    if not token:
        raise LostStructureError("the file is cut short")
    if token[0] == '"':
        cursor.advance(1)
        _pass_string(cursor)
    elif token[0] in "[{":
        cursor.advance(1)
        pass_closing_bracket(cursor)


def _pass_string(cursor: Cursor) -> None:
    """Moves past the end of the string that the cursor is in, however long it is."""
    while (stretch := cursor.pass_over(_IN_STRING)) and not stretch["end"]:
        pass
