"""The records in JSON Lines or in a JSON document of any size, one at a time."""

import json
import re
from collections.abc import Generator, Iterator
from contextlib import suppress

from model.formats.cursor import LINE_END, Cursor
from model.formats.rows import BadRowError
from model.record import FIELD_NAMES

Located = tuple[int, object]  # A line, and the value or the BadRowError found there.

# The keys under which APIs and dumps wrap their records.
ENVELOPES = frozenset(
    {"message", "items", "results", "hits", "response", "docs", "data"}
    | {"records", "works", "papers", "articles", "documents", "publications"}
)
_RECORD_KEYS = frozenset({*FIELD_NAMES, "id", "DOI"})

# Data frames write NaN for a missing value, and other exporters leave tabs unescaped.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_STRUCTURE = re.compile(r'"(?:[^"\\\r\n]|\\.?)*+"?|[][{},]')


class _LostError(Exception):
    """The structure around the records is broken, so the next one cannot be found."""


def is_json_object(line: str) -> bool:
    return line.startswith("{") and isinstance(parse(line), dict)


def line_values(cursor: Cursor) -> Iterator[Located]:
    """JSON Lines, where a line may also be a whole page of an API's answer."""
    while cursor.next_visible():
        line = cursor.line
        try:
            value = parse(cursor.read_line().rstrip().removesuffix(","))
        except BadRowError as error:
            value = error
        for record in _unwrapped(value) if isinstance(value, dict) else [value]:
            yield line, record


def document_values(cursor: Cursor) -> Iterator[Located]:
    """One JSON document or several in a row, streamed."""
    while start := cursor.next_visible():
        if start == ",":  # Left when the lines of a list were cut out of it.
            cursor.advance(1)
            continue
        if start not in "[{":
            yield cursor.line, BadRowError("not valid JSON (expected { or [)")
            cursor.pass_over(LINE_END)
            continue
        try:
            yield from _elements(cursor) if start == "[" else _document(cursor)
        except _LostError as error:
            yield cursor.line, BadRowError(f"not valid JSON ({error}); nothing after it was read")
            return


def parse(text: str) -> object:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        where = f" of the record's line {error.lineno}" if error.lineno > 1 else ""
        why = error.msg.removesuffix(" at")
        return BadRowError(f"not valid JSON ({why} at column {error.colno}{where})")
    except (RecursionError, ValueError):
        return BadRowError("the JSON is nested too deeply or holds an enormous number")


def _unwrapped(value: dict[str, object]) -> Iterator[object]:
    if _RECORD_KEYS.isdisjoint(value):
        for key, inner in value.items():
            if key in ENVELOPES and isinstance(inner, list):
                return iter(inner)
            if key in ENVELOPES and isinstance(inner, dict):
                return _unwrapped(inner)
    return iter([value])


def _document(cursor: Cursor) -> Iterator[Located]:
    """An object is a record, unless it turns out to wrap some."""
    line = cursor.line
    members: dict[str, object] = {}
    streamed = yield from _members(cursor, members)
    if not streamed:
        fault = next((v for v in members.values() if isinstance(v, BadRowError)), None)
        for record in [fault] if fault else _unwrapped(members):
            yield line, record


def _members(
    cursor: Cursor, members: dict[str, object], depth: int = 0
) -> Generator[Located, None, bool]:
    """Yields the records of a wrapped list and tells if there was one; keeps all else."""
    streamed = False
    for _ in _items(cursor, "}"):
        key = _key(cursor)
        start = cursor.next_visible()
        wraps = key in ENVELOPES and _RECORD_KEYS.isdisjoint(members) and not streamed
        if wraps and start == "[" and _holds_objects(cursor):
            yield from _elements(cursor)
            streamed = True
        elif wraps and start == "{" and depth < len(ENVELOPES):
            inner: dict[str, object] = {}
            streamed = yield from _members(cursor, inner, depth + 1)
            members[key] = next((v for v in inner.values() if isinstance(v, BadRowError)), inner)
        else:
            members[key] = _value(cursor)
    return streamed


def _holds_objects(cursor: Cursor) -> bool:
    return cursor.peek(256)[1:].lstrip().startswith("{")


def _elements(cursor: Cursor) -> Iterator[Located]:
    for _ in _items(cursor, "]"):
        line, value = cursor.line, _value(cursor)
        for record in _unwrapped(value) if isinstance(value, dict) else [value]:
            yield line, record


def _items(cursor: Cursor, closer: str) -> Iterator[None]:
    """Stops at each item of a list or object. A comma too many or too few does no harm."""
    cursor.advance(1)
    while (start := cursor.next_visible()) != closer:
        if not start or start in "]}":
            raise _LostError(f"expected {closer}" if start else "the file is cut short")
        if start == ",":
            cursor.advance(1)
        else:
            yield
    cursor.advance(1)


def _key(cursor: Cursor) -> str:
    key = _value(cursor)
    if not isinstance(key, str) or cursor.next_visible() != ":":
        raise _LostError("expected a key in double quotes, then a colon")
    cursor.advance(1)
    return key


def _value(cursor: Cursor) -> object:
    cursor.peek(4096)  # So that no key or number lies across the end of what is fetched.
    with suppress(ValueError, RecursionError):
        value, end = _DECODER.raw_decode(cursor.text, cursor.at)
        cursor.advance(end - cursor.at)
        return value
    cursor.mark()  # The value is broken or not all fetched; its brackets show where it ends.
    _pass_value(cursor)
    try:
        return parse(cursor.since_mark())
    except BadRowError as error:
        return error


def _pass_value(cursor: Cursor) -> None:
    depth = 0
    while token := cursor.seek(_STRUCTURE):
        if depth == 0 and token[0] in ",]}":
            return
        cursor.advance(len(token[0]))
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth == 0:
            return
    raise _LostError("the file is cut short, or a bracket is never closed")
