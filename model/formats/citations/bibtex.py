"""BibTeX and BibLaTeX. A file is cut into its entries, and each is parsed alone."""

import logging
import re
from collections.abc import Iterator
from functools import partial

from model.formats.common.choosing import first_text, gather
from model.formats.common.cursor import LINE_END, Cursor
from model.formats.common.input_file import InputFile
from model.formats.common.layouts import Layout
from model.formats.common.rows import BadRowError, Row, UnreadableFileError, bad_row
from model.record import Record
from model.text.cleaning import clean

MOST_PREAMBLE_CHARACTERS = 1000
MOST_MACRO_CHARACTERS = 100_000  # Macros made of macros could otherwise double without end.
KEY = "@key"  # Stands among an entry's fields for its citation key.
LAYOUT: Layout[str] = Layout(
    id=(KEY, "doi"),
    title=("title",),
    book_title=("booktitle",),
    subtitle=("subtitle",),
    abstract=("abstract", "abstractnote"),
    keyphrases=("author_keywords", "keywords", "keyword"),  # Scopus' `keywords` are its own.
)

_LACKS_COMMA = "the entry lacks a comma between two fields"
_NO_RECORDS = ("comment", "preamble")

_BLOCK = r"@[ \t]*(?P<type>[A-Za-z][\w -]{0,40}?)\s{0,10}(?P<opener>[{(])"
_BLOCK_OR_COMMENT = re.compile(rf"%[^\r\n]*|(?<!\w){_BLOCK}")
_AT_LINE_START = r"(?<=[\r\n])[ \t]*@[A-Za-z]+[ \t]*[{(][^\r\n,{}]*,"
_MARK = re.compile(rf'\\.|[{{}})"]|(?P<next>{_AT_LINE_START})')
_SIGNATURE = re.compile(r"(?im)^[ \t]*@(?:[a-z]+\s*[{(][^,{}]{,200},\s*[\w-]+\s*=|string\s*[{(])")
_BARE_VALUE = re.compile(r'[=#]\s*([^\s,#{}()"]+)')
_COMMENT_OR_MARK = re.compile(r'\\.|[{}"]|(?<=[\s,}"])%')
_BRACED = re.compile(r"\{[^{}]*\}")
_BRACED_WITH_COMMA = re.compile(r"\{[^{}]*,[^{}]*\}")
_COMMA_OUTSIDE_BRACES = re.compile(r",(?!\d|[^{}]*\})")
# EndNote gives each keyword a line. Programs that wrap a long value indent its further lines.
_KEYWORD_LINE_END = re.compile(r"(?<![,;\s])[ \t]*(\r\n?|\n)(?=\S)")
# What follows an entry that a stray brace has closed: another field, or the rest of a value.
_FURTHER_FIELDS = re.compile(r"\s*+,?\s*+[\w-]++\s*=|[^@%\r\n]{0,10000}\}\s*,")
_VALUE_MARK = re.compile(r'\\.|[{}"#]')


def is_bibtex(file: InputFile) -> bool:
    """Whether a file opens with an entry, or soon has several: a paper may quote one."""
    text = re.sub(r"(?m)^%.*", "", LINE_END.sub("\n", file.head())).lstrip()
    starts = [found.start() for found in _SIGNATURE.finditer(text)]
    if text.startswith(("@", "Scopus")) or file.suffix == ".bib":
        return bool(starts)
    return len(starts) > 1 and starts[0] <= MOST_PREAMBLE_CHARACTERS


def bibtex_rows(file: InputFile) -> Iterator[Row]:
    cursor, unseen = file.cursor, file.names.given()
    layout = LAYOUT.overridden({field: name.lower() for field, name in unseen.items()})
    macros: dict[str, str] = {}
    lacks_blocks = not file.head().lstrip().startswith("%")
    while block := cursor.seek(_BLOCK_OR_COMMENT):
        if not block["type"]:
            cursor.advance(len(block[0]))
            continue
        lacks_blocks = False
        line, start, kind = cursor.line, cursor.consumed, block["type"].lower()
        try:
            text = _read_block(cursor, block)
            if kind == "string":
                macros |= {name: values[0] for name, values in _fields(text, macros).items()}
            elif kind not in _NO_RECORDS:
                unseen = {f: name for f, name in unseen.items() if not _has_field(text, name)}
                read = partial(_record, text, _used(macros, text), layout)
                yield Row(line, read, cursor.extent_from(start))
        except BadRowError as error:
            if kind not in _NO_RECORDS:
                yield bad_row(line, str(error), extent=cursor.extent_from(start))
    if lacks_blocks:
        raise UnreadableFileError("it is not BibTeX")
    file.report_unseen(unseen)


def without_comments(entry: str) -> str:
    """Blanks out the `%` comments between an entry's fields, so that all else keeps its place."""
    depth, is_quoted, at = 0, False, entry.find("{" if entry.rstrip().endswith("}") else "(") + 1
    pieces = [entry[:at]]
    while mark := _COMMENT_OR_MARK.search(entry, at):
        pieces.append(entry[at : mark.start()])
        piece = mark[0]
        if piece == "%" and depth == 0 and not is_quoted:
            line_end = LINE_END.search(entry, mark.start())
            piece = " " * (line_end.start() - mark.start()) if line_end else piece
        elif piece == '"' and depth == 0:
            is_quoted = not is_quoted
        depth += {"{": 1, "}": -1}.get(piece, 0)
        pieces.append(piece)
        at = mark.start() + len(piece)
    return "".join(pieces) + entry[at:]


def keyword_separator(keywords: str) -> str:
    """What stands between the keywords in a field's content: a comma, unless it shows another."""
    outside_braces = _BRACED.sub("x", keywords).replace("\\;", "")
    if ";" in outside_braces:
        return "; "
    if "|" in outside_braces:
        return " | "
    line_ends: list[str] = _KEYWORD_LINE_END.findall(outside_braces)
    return line_ends[0] if line_ends and len(line_ends) >= outside_braces.count(",") else ", "


def plain_keywords(keywords: str) -> str:
    """A field's keywords as a plain list, with LaTeX rendered but for a subdivision's `--`."""
    separator = keyword_separator(keywords)
    if separator.isspace():
        keywords = LINE_END.sub("; ", keywords)
    elif separator == ", " and _BRACED_WITH_COMMA.search(keywords):  # As in `{Child, Preschool}`.
        keywords = _COMMA_OUTSIDE_BRACES.sub(";", keywords)
    return "--".join(clean(_on_one_line(part), "title").text for part in keywords.split("--"))


def _on_one_line(value: str) -> str:
    return " ".join(value.split())


def _has_field(entry: str, name: str) -> bool:
    return bool(re.search(rf"[\s,]{re.escape(name)}\s*=", entry, re.IGNORECASE))


def _used(macros: dict[str, str], entry: str) -> dict[str, str]:
    """The macros that an entry may use, so that it need not carry all of the file's."""
    words = _BARE_VALUE.findall(entry.lower()) if macros else []
    return {word: macros[word] for word in words if word in macros}


def _read_block(cursor: Cursor, block: re.Match[str]) -> str:
    """Reads to the closing bracket or, if that is missing, up to where the next entry begins."""
    closer = "}" if block["opener"] == "{" else ")"
    cursor.mark()
    cursor.advance(len(block[0]))
    depth, is_quoted = 0, False
    while (mark := cursor.seek(_MARK)) and not mark["next"]:
        cursor.advance(len(mark[0]))
        if depth == 0 and mark[0] == closer and (closer == "}" or not is_quoted):
            if _FURTHER_FIELDS.match(cursor.peek(10_100)):
                raise BadRowError("a closing brace too many ends the entry before its last field")
            return cursor.since_mark()
        if depth == 0 and mark[0] == '"':
            is_quoted = not is_quoted
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
    cursor.since_mark()
    raise BadRowError("the entry is cut short, or one of its braces is never closed")


def _record(text: str, macros: dict[str, str], layout: Layout[str]) -> Record:
    fields = _fields(text, macros)

    def select(name: str) -> list[str]:
        values = fields.get(name, [])
        if name in layout.keyphrases:  # Only titles and abstracts are cleaned of LaTeX later.
            return [plain_keywords(value) for value in values]
        return [_on_one_line(value) for value in values]

    return gather(layout, select, first_text(layout.id, select)).choose()


def _fields(text: str, macros: dict[str, str]) -> dict[str, list[str]]:
    """Parses an entry or a `@string`. Some producers give each keyword a field of its own."""
    from bibtexparser import model
    from bibtexparser.splitter import Splitter

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # Its warnings become errors here.
    kind, opener, rest = re.split(r"([{(])", without_comments(text), maxsplit=1)
    kind = re.sub(r"[\s-]", "", kind)  # Scopus writes `@Conference paper{`.
    rest = rest.replace("\\\\}", "\\\\ }")  # That brace is not escaped.
    block = Splitter(kind + opener + rest).split().blocks[0]
    if isinstance(block, model.DuplicateFieldKeyBlock):
        block = block.ignore_error_block or block
    if isinstance(block, model.String):
        return {block.key.lower(): [_expanded(block.value, macros)]}
    if not isinstance(block, model.Entry):
        raise BadRowError("the entry is not valid BibTeX; look for a missing comma or brace")
    fields = {KEY: [block.key]}
    for field in block.fields:
        fields.setdefault(field.key.lower(), []).append(_expanded(field.value, macros))
    return fields


def _expanded(value: str, macros: dict[str, str]) -> str:
    """Joins the parts of a value such as `"On " # wheat # { roots}`."""
    pieces, from_macros = [], 0
    for part in map(str.strip, _parts(value)):
        if part[:1] + part[-1:] in ("{}", '""'):
            pieces.append(part[1:-1])
        elif "=" in part:
            raise BadRowError(_LACKS_COMMA)
        else:
            pieces.append(macros.get(part.lower(), part))
            from_macros += len(pieces[-1])
    if from_macros > MOST_MACRO_CHARACTERS:
        raise BadRowError(f"its macros expand to over {MOST_MACRO_CHARACTERS:,} characters")
    return "".join(pieces).strip()


def _parts(value: str) -> Iterator[str]:
    """Splits a value at each `#` outside braces and quotes."""
    start, depth, is_quoted, is_closed = 0, 0, False, False
    for mark in _VALUE_MARK.finditer(value):
        is_outside = depth == 0 and not is_quoted
        if is_outside and mark[0] == "#":
            yield value[start : mark.start()]
            start, is_closed = mark.end(), False
        elif is_outside and is_closed:  # The next field has been taken for part of this one.
            raise BadRowError(_LACKS_COMMA)
        elif depth == 0 and mark[0] == '"':
            is_quoted, is_closed = not is_quoted, True
        else:
            depth += {"{": 1, "}": -1}.get(mark[0], 0)
            is_closed = is_closed or mark[0] == "}"
    yield value[start:]
