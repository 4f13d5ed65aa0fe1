"""The records in JSON Lines or in a JSON document of any size, one at a time."""

import re
from collections.abc import Generator, Iterator
from typing import NamedTuple

from model.formats.common.cursor import LINE_END, MAX_ROW_CHARACTERS, TOO_LONG, Cursor
from model.formats.common.input_file import InputFile
from model.formats.common.rows import BadRowError
from model.formats.common.source import Extent
from model.formats.json.envelopes import ENVELOPE_KEYS, MAX_DEPTH, Envelopes, Likeness, is_id
from model.formats.json.parsing import (
    LostStructureError,
    items,
    parse,
    pass_closing_bracket,
    peek_value,
    read_value,
)
from model.formats.json.paths import JsonObject

WHOLE_CHARACTERS = 250_000  # An object of up to this size is seen whole before it is judged.

_USUAL_ENVELOPES = Envelopes()
_MOST_JUDGED_MEMBERS = 200
_SAMPLED_LINES = 20
_LONGEST_SAMPLED_LINE = 500_000
_DOCUMENT = re.compile(r'\s*(?:\{\s*["}]|\[[\s\[]*[{\]])')
_OPENS_DOCUMENT = re.compile(r"^\[\s*\{|^\{$|\[$|\},$")
_OPENS_LINE = re.compile(r'\s*\{ *".*[\r\n]')
_LIST_OF_OBJECTS = re.compile(r"\[[\s\[]*\{")


class Located(NamedTuple):
    """A value that should be a record, or the BadRowError found in its place."""

    line: int
    value: object
    extent: Extent | None = None
    key: str | None = None  # If an object lists its records by id.


def is_json(file: InputFile) -> bool:
    return bool(_DOCUMENT.match(file.head()))


def is_json_lines(file: InputFile) -> bool:
    """Under its own suffix, a file's first line need only begin like an object."""
    if file.suffix in (".jsonl", ".ndjson"):
        return bool(_OPENS_LINE.match(file.head())) or has_object_line(file)
    return is_json(file) and has_object_line(file)


def has_object_line(file: InputFile) -> bool:
    """Whether an early line is a whole object, which holds even if the first lines are broken."""
    head = file.head().lstrip()
    if head.startswith("{") and not LINE_END.search(head):
        head = file.cursor.peek(_LONGEST_SAMPLED_LINE).lstrip()
    lines = [line.strip() for line in LINE_END.split(head, _SAMPLED_LINES)[:_SAMPLED_LINES]]
    in_document = previous_is_object = False
    for line in filter(None, lines):
        is_object = line.startswith("{") and isinstance(parse(line), dict)
        if is_object and (previous_is_object or not in_document):  # No list lacks the comma.
            return True
        in_document = in_document or bool(_OPENS_DOCUMENT.search(line))
        previous_is_object = is_object
    return False


def line_values(cursor: Cursor, envelopes: Envelopes = _USUAL_ENVELOPES) -> Iterator[Located]:
    """Reads JSON Lines, where a line may also be a page of an API's answer, or a whole dump."""
    while cursor.next_visible():
        line, start = cursor.line, cursor.consumed
        if cursor.line_is_too_long():
            yield from _long_line(cursor, envelopes)
            continue
        value = parse(cursor.read_line().rstrip().removesuffix(","))
        for record, key in envelopes.unwrap(value):
            yield Located(line, record, cursor.extent_from(start) if record is value else None, key)


def document_values(cursor: Cursor, envelopes: Envelopes) -> Iterator[Located]:
    """Streams one JSON document, or several in a row."""
    while start := cursor.next_visible():
        if start == ",":  # Left when the lines of a list were cut out of it.
            cursor.advance(1)
        elif start not in "[{":
            yield Located(cursor.line, BadRowError("not valid JSON (expected { or [)"))
            cursor.pass_over(LINE_END)
        else:
            try:
                yield from _Walk(cursor, envelopes).records()
            except LostStructureError as error:
                fault = BadRowError(f"not valid JSON ({error}); nothing after it was read")
                yield Located(cursor.line, fault)
                return


def _long_line(cursor: Cursor, envelopes: Envelopes) -> Iterator[Located]:
    line, pieces = cursor.line, cursor.stream_line()
    inner = Cursor(pieces)
    try:
        if inner.next_visible() not in "[{":
            raise LostStructureError("expected { or [")
        while inner.next_visible() in ("[", "{"):
            for found in _Walk(inner, envelopes).records():
                yield Located(line, found.value, key=found.key)
        if inner.next_visible() not in ("", ","):
            raise LostStructureError("expected the end of the line")
    except LostStructureError as error:
        yield Located(line, BadRowError(f"not valid JSON ({error})"))
    for _ in pieces:  # The rest of the line.
        pass


class _Walk:
    """Goes down through lists and envelopes to the records, holding about one in memory."""

    def __init__(self, cursor: Cursor, envelopes: Envelopes) -> None:
        self._cursor = cursor
        self._envelopes = envelopes

    def records(self, depth: int = 0) -> Iterator[Located]:
        """Yields the records in the next value, or else that value itself."""
        cursor = self._cursor
        opener = cursor.next_visible()
        if opener == "[" and (depth == 0 or self._holds_objects()) and depth < MAX_DEPTH:
            for _ in items(cursor, "]"):
                yield from self.records(depth + 1)
        elif opener == "{" and depth < MAX_DEPTH:
            yield from self._object(depth)
        else:
            line, start = cursor.line, cursor.consumed
            yield Located(line, read_value(cursor), cursor.extent_from(start))

    def _holds_objects(self) -> bool:
        return bool(_LIST_OF_OBJECTS.match(self._cursor.peek(256)))

    def _object(self, depth: int) -> Iterator[Located]:
        cursor = self._cursor
        line, start = cursor.line, cursor.consumed
        whole = peek_value(cursor, WHOLE_CHARACTERS)
        if whole and isinstance(whole[0], dict):
            if keys := self._envelopes.wrapping_keys(whole[0]):
                yield from self._under_keys(set(keys), depth)
            else:
                cursor.advance(whole[1])
                yield Located(line, whole[0], cursor.extent_from(start))
            return
        members: JsonObject = {}
        try:
            wraps = yield from self._members(members, depth)
        except BadRowError as error:
            pass_closing_bracket(cursor)
            yield Located(line, error)
            return
        fault = next((v for v in members.values() if isinstance(v, BadRowError)), None)
        for record, key in self._envelopes.unwrap(members if wraps else fault or members):
            if record is not members:
                yield Located(line, record, key=key)
            elif not wraps:
                yield Located(line, record, cursor.extent_from(start))
            elif self._envelopes.likeness(members) >= Likeness.TEXT:  # Its own text came last.
                yield Located(line, record)

    def _under_keys(self, keys: set[str], depth: int) -> Iterator[Located]:
        """Walks through a sound envelope, to give each of its records its own line."""
        for _ in items(self._cursor, "}"):
            if (key := self._key()) in keys:
                yield from self._wrapped(key, depth)
            else:
                read_value(self._cursor)

    def _members(self, members: JsonObject, depth: int) -> Generator[Located, None, bool]:
        """Reads a large or broken object, and returns whether it wrapped records.

        It yields those records, and puts the other members into `members`.
        """
        cursor = self._cursor
        wraps, is_keyed, kept_characters = False, False, 0
        for _ in items(cursor, "}"):
            start, key = cursor.consumed, self._key()
            is_listed = is_keyed and (is_id(key) or cursor.next_visible() == "{")
            if is_listed or self._wraps(members, key):
                if key not in ENVELOPE_KEYS and not is_keyed:
                    is_keyed = True
                    for earlier in [name for name in members if is_id(name)]:
                        yield Located(cursor.line, members.pop(earlier), key=earlier)
                yield from self._wrapped(key, depth)
                wraps = True
                continue
            members[key] = read_value(cursor)
            kept_characters += cursor.consumed - start
            if kept_characters > MAX_ROW_CHARACTERS:
                raise BadRowError(TOO_LONG)
        return wraps

    def _wraps(self, members: JsonObject, key: str) -> bool:
        """Whether to stream the next member. A small one can wait until the whole is known."""
        cursor, envelopes = self._cursor, self._envelopes
        opener = cursor.next_visible()
        may_be_keyed = opener == "{" and is_id(key) and len(members) < _MOST_JUDGED_MEMBERS
        if not may_be_keyed and not (opener in ("[", "{") and key in ENVELOPE_KEYS):
            return False
        own, whole = envelopes.likeness(members), peek_value(cursor, WHOLE_CHARACTERS)
        if may_be_keyed:
            return envelopes.wraps(own, key, whole[0]) if whole else own is Likeness.NOTHING
        if whole or own >= Likeness.TEXT or (opener == "[" and not self._holds_objects()):
            return False
        if opener == "{" and own is Likeness.NOTHING:
            return True
        first_item = peek_value(cursor, WHOLE_CHARACTERS, skip=cursor.peek(256).find("{"))
        if opener == "[" and first_item and envelopes.has_titles(first_item[0]):
            return True
        return not peek_value(cursor, MAX_ROW_CHARACTERS)

    def _wrapped(self, key: str, depth: int) -> Iterator[Located]:
        if self._cursor.next_visible() == "[":
            for _ in items(self._cursor, "]"):
                yield from self.records(depth + 1)
            return
        start = self._cursor.consumed
        for found in self.records(depth + 1):
            is_keyed = key not in ENVELOPE_KEYS and found.extent and found.extent.start == start
            yield found._replace(key=key) if is_keyed else found

    def _key(self) -> str:
        key = read_value(self._cursor)
        if not isinstance(key, str) or self._cursor.next_visible() != ":":
            raise BadRowError("not valid JSON (expected a key in double quotes, then a colon)")
        self._cursor.advance(1)
        return key
