"""Cuts an XML file into its records, each of which is then parsed alone.

So a malformed record spoils only itself, files may be joined with `cat`, and the parser is
never shown a DTD or an entity declaration that it could follow.
"""

import re
from collections.abc import Iterator
from functools import cache, partial

from model.formats.cursor import Cursor
from model.formats.formats import FieldNames
from model.formats.rows import BadRowError, Notify, Row, UnreadableFileError, bad_row
from model.formats.xml_records import deleted, record_from_xml

RECORD_ELEMENTS = ("record", "dc", "PubmedArticle", "PubmedBookArticle", "article", "TEI")
_MAY_BE_EMPTY = ("OAI-PMH", "collection", "PubmedArticleSet", "pmc-articleset")
_WRAPPERS = ("metadata", "recordData")  # In these, OAI-PMH and SRU nest a MARC `record`.

_OPAQUE = r"!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)"
_TAG = r"(?P<end>/)?(?:[\w.-]++:)?(?P<name>{})(?P<rest>(?:[\s/][^<>]*+)?)>"
_ANY_NAME = r"[\w.-]++"
_ANY_TAG = re.compile(rf"<(?:{_OPAQUE}|!ENTITY|{_TAG.format(_ANY_NAME)})", re.DOTALL)


def xml_rows(cursor: Cursor, names: FieldNames, notify: Notify) -> Iterator[Row]:
    envelope = _Envelope(notify)
    found = False
    while tag := cursor.seek(_ANY_TAG):
        if tag["name"] in RECORD_ELEMENTS and not tag["end"]:
            found = True
            yield _record(cursor, tag, names)
        else:
            cursor.advance(len(tag[0]))
            yield from envelope.read(cursor, tag)
    if not found and envelope.root not in _MAY_BE_EMPTY:
        raise UnreadableFileError(
            f"its XML (<{envelope.root}>) is not OAI-PMH, MARCXML, PubMed, JATS or TEI"
        )
    yield from envelope.finish(cursor)


class _Envelope:
    """What a file says around its records."""

    def __init__(self, notify: Notify) -> None:
        self.root = ""
        self._notify = notify
        self._open_roots = 0
        self._deleting = False
        self._partial = False

    def read(self, cursor: Cursor, tag: re.Match[str]) -> Iterator[Row]:
        if tag[0] == "<!ENTITY":
            raise UnreadableFileError("it declares XML entities, which are refused as unsafe")
        name, opens = tag["name"], not tag["end"]
        self.root = self.root or name or ""
        if not name or (tag["rest"].endswith("/") and name != "error"):
            return
        if name == self.root:
            self._open_roots += 1 if opens else -1
            self._partial = self._partial and not opens
        elif name == "DeleteCitation":
            self._deleting = opens
        elif opens and name == "PMID" and self._deleting:
            yield Row(cursor.line, partial(deleted, _content(cursor)))
        elif opens and name == "resumptionToken":
            self._partial = bool(_content(cursor))
        elif opens and name == "error":
            self._read_error(tag["rest"], _content(cursor))

    def finish(self, cursor: Cursor) -> Iterator[Row]:
        if self._partial:
            self._notify("the harvest is partial: it ends in a resumptionToken")
        if self._open_roots > 0 and not cursor.damage:
            yield bad_row(cursor.line, f"the file is cut short: </{self.root}> is missing")

    def _read_error(self, attributes: str, message: str) -> None:
        if "noRecordsMatch" not in attributes:
            raise UnreadableFileError(f"it holds a server's error:{attributes[:80]} {message}")


def _content(cursor: Cursor) -> str:
    return cursor.peek(200).removeprefix("<![CDATA[").partition("<")[0].strip()


def _record(cursor: Cursor, tag: re.Match[str], names: FieldNames) -> Row:
    line = cursor.line
    cursor.mark()
    cursor.advance(len(tag[0]))
    closed = tag["rest"].endswith("/") or _pass_content(cursor, tag["name"])
    try:
        xml = cursor.since_mark()
    except BadRowError as error:
        return bad_row(line, str(error))
    if not closed:
        return bad_row(line, f"the record is cut short: </{tag['name']}> is missing")
    return Row(line, partial(record_from_xml, xml, line, names))


def _pass_content(cursor: Cursor, name: str) -> bool:
    """Moves past the record's end tag; failing that, up to where the next record begins."""
    depth, wrapped = 1, False
    while depth and (tag := cursor.seek(_tags_within(name))):
        if tag["name"] == name and not tag["rest"].endswith("/"):
            if not tag["end"] and not wrapped:
                return False
            depth += -1 if tag["end"] else 1
        if tag["name"]:
            wrapped = tag["name"] in _WRAPPERS and not tag["end"]
        cursor.advance(len(tag[0]))
    return depth == 0


@cache
def _tags_within(name: str) -> re.Pattern[str]:
    return re.compile(rf"<(?:{_OPAQUE}|{_TAG.format('|'.join([name, *_WRAPPERS]))})", re.DOTALL)
