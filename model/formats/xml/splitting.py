"""Cuts an XML file into its records, each of which is then parsed alone.

So a malformed record spoils only itself, files may be joined with `cat`, and the parser is
never shown a DTD or an entity declaration that it could follow.
"""

import re
from collections.abc import Iterator
from functools import cache, partial

from model.formats.common.cursor import Cursor
from model.formats.common.input_file import InputFile
from model.formats.common.rows import BadRowError, Notify, Row, UnreadableFileError, bad_row
from model.formats.xml.records import deleted, record_from_xml
from model.formats.xml.schemas import XML_SCHEMAS

_RECORD_ELEMENTS = {"record", "mets", *(e for s in XML_SCHEMAS.values() for e in s.elements)}
_MAY_BE_EMPTY = (
    *("OAI-PMH", "collection", "PubmedArticleSet", "pmc-articleset"),
    *("modsCollection", "eprints", "records"),
)
_WRAPPERS = ("metadata", "recordData", "xmlData")  # OAI-PMH, SRU and METS nest a `record` in these.

_XML = re.compile(
    r"\s*(?:<\?xml|<!DOCTYPE|<OAI-PMH"
    rf"|(?=<).*?<(?:[\w.-]+:)?(?:{'|'.join(sorted(_RECORD_ELEMENTS))})[\s>])",
    re.DOTALL,
)
_MARC = re.compile(r"<(?:[\w.-]+:)?(?:leader|controlfield|datafield)[\s>]")
# Crossref's and others' XML has a `resource` too, which is only a link.
_DATACITE = re.compile(r"<[^>]*(?:datacite|openaire)|<[^>]*>\s*<[\w!]")
_OPAQUE = r"!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)"
_TAG = r"(?P<end>/)?(?:[\w.-]++:)?(?P<name>{})(?P<rest>(?:[\s/][^<>]*+)?)>"
_ANY_NAME = r"[\w.-]++"
_ANY_TAG = re.compile(rf"<(?:{_OPAQUE}|!ENTITY|{_TAG.format(_ANY_NAME)})", re.DOTALL)


def is_xml(file: InputFile) -> bool:
    return bool(_XML.match(file.head()))


def xml_rows(file: InputFile) -> Iterator[Row]:
    cursor, envelope = file.cursor, _Envelope(file.notify)
    if not file.forced_format or file.forced_format == "xml":
        file.format = "marcxml" if _MARC.search(file.head()) else "xml"
    found = False
    while tag := cursor.seek(_ANY_TAG):
        if _opens_record(cursor, tag):
            found = True
            yield _record(file, tag)
        else:
            cursor.advance(len(tag[0]))
            yield from envelope.read(cursor, tag)
    if not found and not envelope.root:
        raise UnreadableFileError("it is not XML")
    if not found and envelope.root not in _MAY_BE_EMPTY:
        raise UnreadableFileError(
            f"its XML (<{envelope.root}>) holds no records of these kinds: {', '.join(XML_SCHEMAS)}"
        )
    yield from envelope.finish(cursor)


def _opens_record(cursor: Cursor, tag: re.Match[str]) -> bool:
    if tag["end"] or tag["name"] not in _RECORD_ELEMENTS:
        return False
    return tag["name"] != "resource" or bool(_DATACITE.match(cursor.peek(2000)))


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


def _record(file: InputFile, tag: re.Match[str]) -> Row:
    cursor = file.cursor
    line, start = cursor.line, cursor.consumed
    cursor.mark()
    cursor.advance(len(tag[0]))
    closed = tag["rest"].endswith("/") or _pass_content(cursor, tag["name"])
    extent = cursor.extent_from(start)
    try:
        xml = cursor.since_mark()
    except BadRowError as error:
        return bad_row(line, str(error))
    if not closed:
        return bad_row(line, f"the record is cut short: </{tag['name']}> is missing", extent=extent)
    return Row(line, partial(record_from_xml, xml, line, file.names, file.forced_format), extent)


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
