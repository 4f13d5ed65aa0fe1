"""Formats in which each line begins with the tag of its field: RIS, MEDLINE and their kin."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from model.formats.common.choosing import first_text, gather, joined_abstract
from model.formats.common.cursor import LINE_END, MAX_ROW_CHARACTERS, TOO_LONG, Cursor
from model.formats.common.input_file import InputFile
from model.formats.common.layouts import Layout
from model.formats.common.rows import BadRowError, Row, UnreadableFileError, bad_row
from model.formats.common.source import Extent
from model.record import Record

# Where a file that lacks its last line end was joined to the next.
_GLUED = re.compile(r"ER  - ?(?=\ufeff?TY  - )")
_MESH_TAG = "MH"
_OPENING_CHARACTERS = 40
_AS_TYPED = str.maketrans("\xa0–—", " --")  # Undoes what web pages and word processors do to tags.


@dataclass(frozen=True, slots=True)
class TaggedFormat:
    title: str  # For messages.
    signature: re.Pattern[str]  # Found at the start of a file.
    tag: re.Pattern[str]  # The start of a field's first line. Its one group is the tag.
    openers: tuple[str, ...]  # The tags that a record may begin with, the usual one first.
    closer: str | None
    layout: Layout[str]
    listed: tuple[str, ...] = ()  # The tags whose further lines are further values.
    loose_tag: re.Pattern[str] | None = None  # Replaces `tag` if a record opens only in this form.

    def recognise(self, file: InputFile) -> bool:
        start = file.head().lstrip()[:2000].translate(_AS_TYPED)
        return bool(self.signature.search(LINE_END.sub("\n", start)))

    def rows(self, file: InputFile) -> Iterator[Row]:
        layout = self.layout.overridden({f: tag.upper() for f, tag in file.names.given().items()})
        found, unseen = False, file.names.given()
        for citation in self._citations(file.cursor):
            found = True
            unseen = {f: tag for f, tag in unseen.items() if tag.upper() not in citation.values}
            extent = Extent(citation.start, citation.end)
            if extent.end - extent.start > MAX_ROW_CHARACTERS:
                yield bad_row(citation.line, TOO_LONG)
            elif citation.is_left_open and (
                file.cursor.damage or not citation.ends_with_line_end()
            ):
                why = f"the record is cut short: its {self.closer} line is missing"
                yield bad_row(citation.line, why, extent=extent)
            else:
                if citation.is_left_open:
                    file.notify(
                        f"the last record, at line {citation.line}, has no {self.closer} line, "
                        "so the file may have been cut short"
                    )
                yield Row(citation.line, partial(_record, citation.values, layout), extent)
        if not found:
            raise UnreadableFileError(f"it is not {self.title}")
        file.report_unseen(unseen)

    def _citations(self, cursor: Cursor) -> Iterator["_Citation"]:
        """Groups the lines by record. Text between records, such as Ovid's links, is passed."""
        citation, pattern = None, self.tag
        for number, extent, line in _lines(cursor):
            opening = line[:_OPENING_CHARACTERS].translate(_AS_TYPED)
            if self.loose_tag and opening.lstrip().startswith(self.openers):
                is_loose = self.loose_tag.match(opening) and not self.tag.match(opening)
                pattern = self.loose_tag if is_loose else self.tag
            start = pattern.match(opening)
            tag = start[1] if start else None
            if citation and tag and self._opens_another(citation, tag):
                yield citation
                citation = None
            if tag and not citation and self._can_open(tag):
                citation = _Citation(number, extent.start)
            if not citation or not line.strip():
                continue
            citation.end, citation.last_line = extent.end, line
            if citation.end - citation.start <= MAX_ROW_CHARACTERS:
                citation.add(tag, line[start.end() :] if start else line, self.listed)
            if tag and tag == self.closer:
                yield citation
                citation = None
        if citation:
            citation.is_left_open = self.closer is not None
            yield citation

    def _can_open(self, tag: str) -> bool:
        return tag not in (self.closer, "FN", "VR", "EF")  # Web of Science's lines about the file.

    def _opens_another(self, citation: "_Citation", tag: str) -> bool:
        if tag not in self.openers:
            return False
        has_fields = any(seen not in self.openers for seen in citation.values)
        return tag in citation.values or (tag == self.openers[0] and has_fields and not self.closer)


@dataclass(slots=True)
class _Citation:
    """The fields of one record, as far as they have been read."""

    line: int
    start: int
    end: int = 0
    is_left_open: bool = False  # The file ends before its closing tag, which people leave out.
    last_line: str = ""
    values: dict[str, list[list[str]]] = field(default_factory=dict)  # By tag: each one's lines.
    _tag: str = ""

    def ends_with_line_end(self) -> bool:
        return self.last_line.endswith(("\n", "\r"))

    def add(self, tag: str | None, text: str, listed: tuple[str, ...]) -> None:
        """Starts a value, or goes on with the last one if the line has no tag."""
        if tag or self._tag in listed:
            self._tag = tag or self._tag
            self.values.setdefault(self._tag, []).append([])
        self.values[self._tag][-1].append(text.strip())


def _lines(cursor: Cursor) -> Iterator[tuple[int, Extent, str]]:
    while cursor.peek(1):
        number, start = cursor.line, cursor.consumed
        try:
            line = cursor.read_line()
        except BadRowError:  # The extent will show that the record is too long.
            line = "…"
        if glued := _GLUED.match(line):
            yield number, Extent(start, start + glued.end()), glued[0]
            start, line = start + glued.end(), line[glued.end() :]
        unmarked = line.lstrip("\ufeff\x1a")  # Joined files hold byte-order and end-of-file marks.
        yield number, cursor.extent_from(start + len(line) - len(unmarked)), unmarked


def _record(values: dict[str, list[list[str]]], layout: Layout[str]) -> Record:
    def select(tag: str) -> list[str]:
        texts = [" ".join(lines).strip() for lines in values.get(tag, ())]
        if tag == _MESH_TAG:  # A descriptor is followed by its qualifiers: "Wheat/*genetics".
            texts = [text.partition("/")[0] for text in texts]
        if tag in layout.keyphrases + layout.headings:  # An asterisk marks a major topic.
            texts = [part.strip().removeprefix("*") for text in texts for part in text.split(";")]
        if tag in layout.abstract and len(texts) > 1:  # Its paragraphs, or its translations.
            return [joined_abstract(texts)]
        return texts

    return gather(layout, select, first_text(layout.id, select)).choose()


RIS = TaggedFormat(
    title="RIS",
    signature=re.compile(r"(?m)^[ \t]*TY\s{1,3}-\s?\w"),
    # Two spaces tell a tag from the text "CO - a gas". The tags that matter most need only one.
    tag=re.compile(
        r"[ \t]*([A-Z][A-Z\d]{1,4}(?=  -)|(?:TI|T1|AB|N2|KW)(?= - )|ER(?= ?-?\s*$)) *-?"
    ),
    loose_tag=re.compile(r"[ \t]*([A-Z][A-Z\d])\s{1,3}-"),
    openers=("TY",),
    closer="ER",
    layout=Layout(
        id=("ID", "DO", "AN", "UR"),
        title=("TI", "T1", "TT"),
        book_title=("CT", "BT", "ST"),
        abstract=("AB", "N2"),
        keyphrases=("KW",),
        subjects=("KW",),
    ),
    listed=("KW",),
)
MEDLINE = TaggedFormat(
    title="MEDLINE's tagged format",
    signature=re.compile(r"\A(?:PMID-|OWN -) +\w"),
    tag=re.compile(r"([A-Z][A-Z\d]{1,3}) *-(?!\S)"),
    openers=("PMID", "OWN"),  # ERIC's records have no PMID.
    closer=None,
    layout=Layout(
        id=("PMID", "OID"),
        title=("TI", "TT"),
        book_title=("BTI",),
        abstract=("AB", "OAB"),
        keyphrases=("OT",),
        headings=(_MESH_TAG,),
        subjects=(_MESH_TAG, "OT"),
    ),
)
ENDNOTE = TaggedFormat(
    title="EndNote's tagged format",
    signature=re.compile(r"\A(?:%T .*\n+)?%0 \w"),
    tag=re.compile(r"(%\S)(?!\S)"),
    openers=("%0", "%T"),
    closer=None,
    layout=Layout(
        id=("%R", "%M", "%F", "%U"), title=("%T", "%Q"), abstract=("%X",), keyphrases=("%K",)
    ),
    listed=("%K",),
)
REFWORKS = TaggedFormat(
    title="RefWorks' tagged format",
    signature=re.compile(r"(?m)^RT [A-Z].{,40}\n\s*(?:SR|ID|A1|T1|JF|DB|YR|AD|DO|UL) "),
    # Only its own tags, since a further line of an abstract may begin with "UV" or "US".
    tag=re.compile(
        r"(RT|SR|ID|A[1-6BDNV]|T[1-3]|J[FO]|YR|FD|VO|IS|[SOP]P|K1|NO|ED|PB|U[1-9L]|U1[0-5]|SN|LA"
        r"|C[LNR]|[SW]F|OT|LK|DO|D[BS]|IP|RD|S[TL]|LL|WT|WV|WP|OL|PMID|PMCID)(?!\S)"
    ),
    openers=("RT",),
    closer=None,
    layout=Layout(id=("ID", "DO", "AN"), title=("T1", "OT"), abstract=("AB",), keyphrases=("K1",)),
    listed=("K1",),
)
WEB_OF_SCIENCE = TaggedFormat(
    title="Web of Science's tagged format",
    signature=re.compile(r"\A(?:FN .*\n\s*VR |PT [A-Z]\n\s*[A-Z]{2} )"),
    tag=re.compile(r"([A-Z][A-Z\d])(?!\S)"),
    openers=("PT",),
    closer="ER",
    layout=Layout(
        id=("UT", "DI"),
        title=("TI",),
        abstract=("AB",),
        keyphrases=("DE",),  # Its `ID` holds keywords that a program took from the references.
    ),
)
