"""Tells a file's format from its first lines; its name only settles what they leave open."""

import re
from pathlib import PurePath

from model.formats.cursor import LINE_END, Cursor
from model.formats.decoding import COMPRESSED_SUFFIXES
from model.formats.formats import FieldNames, Format
from model.formats.json_values import is_json_object
from model.formats.rows import UnreadableFileError
from model.formats.table_header import looks_like_table
from model.formats.text_rows import TITLE_END
from model.formats.xml_rows import RECORD_ELEMENTS

HEAD_CHARACTERS = 50_000
_SAMPLED_LINES = 20
_LONGEST_SAMPLED_LINE = 500_000

_SUFFIXES = {
    ".jsonl": Format.JSONL,
    ".ndjson": Format.JSONL,
    ".json": Format.JSON,
    ".csv": Format.CSV,
    ".tsv": Format.TSV,
    ".xml": Format.XML,
}
_JSON = re.compile(r'\{\s*["}]|\[\s*[{\]]')
_JSON_LINE = re.compile(r'\{ *".*[\r\n]')
_OPENS_DOCUMENT = re.compile(r"^\[\s*\{|^\{$|\[$|\},$")
_XML = re.compile(
    r"<\?xml|<!DOCTYPE|<OAI-PMH|(?=<).*?<(?:[\w.-]+:)?(?:" + "|".join(RECORD_ELEMENTS) + r")[\s>]",
    re.DOTALL,
)
# Read as plain text, a whole catalogue in one of these would become a single record.
_UNSUPPORTED = {
    "a web page, as a failed download leaves": r"(?i)\A(?:<\?xml[^>]*>\s*)?<(?:!doctype )?html",
    "RIS": r"(?m)^TY  - \w",
    "BibTeX": r"(?m)^@[A-Za-z]+\{[^\s,]*,",
    "PubMed's text format": r"\APMID- \d",
    "MARC in mnemonic form": r"\A=LDR  ",
    "Web of Science's tagged format": r"\AFN [^\n]*\nVR ",
    "EndNote's tagged format": r"\A%0 \w",
}


def sniff(cursor: Cursor, file_name: str, names: FieldNames) -> Format:
    head = cursor.peek(HEAD_CHARACTERS)
    start = head.lstrip()
    name = uncompressed_name(file_name).casefold()
    by_name = _SUFFIXES.get(PurePath(name).suffix)
    if by_name is Format.JSONL and _JSON_LINE.match(start):
        return Format.JSONL
    if _JSON.match(start):
        return Format.JSON
    if name.endswith("_src.txt") or _has_title_marks(start):
        return Format.KP20K
    if not start.startswith("<") and looks_like_table(head, names):
        return Format.CSV
    _refuse_unsupported(start)
    if _XML.match(start):
        return Format.XML
    if by_name not in (Format.CSV, Format.TSV) and holds_json_lines(cursor):
        return Format.JSONL
    return by_name or (Format.CSV if names.given() else Format.TEXT)


def holds_json_lines(cursor: Cursor) -> bool:
    """True if an early line is a whole object, so even if the first lines are broken."""
    head = cursor.peek(HEAD_CHARACTERS).lstrip()
    if head.startswith("{") and not LINE_END.search(head):
        head = cursor.peek(_LONGEST_SAMPLED_LINE).lstrip()
    lines = [line.strip() for line in LINE_END.split(head, _SAMPLED_LINES)[:_SAMPLED_LINES]]
    in_document = previous_is_object = False
    for line in filter(None, lines):
        is_object = is_json_object(line)
        if is_object and (previous_is_object or not in_document):  # No list lacks the comma.
            return True
        in_document = in_document or bool(_OPENS_DOCUMENT.search(line))
        previous_is_object = is_object
    return False


def uncompressed_name(file_name: str) -> str:
    path = PurePath(file_name)
    return path.stem if path.suffix.casefold() in COMPRESSED_SUFFIXES else path.name


def _has_title_marks(start: str) -> bool:
    return all(TITLE_END in line for line in LINE_END.split(start.rstrip(), 3)[:3])


def _refuse_unsupported(start: str) -> None:
    for kind, pattern in _UNSUPPORTED.items():
        if re.search(pattern, start[:1000]):
            raise UnreadableFileError(
                f"it is {kind}; export the records as CSV, JSON or XML, "
                "or read the file as one text with --format text"
            )
