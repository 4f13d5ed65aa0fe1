"""The table of formats: how each is recognised, read and written back. See docs/formats.md."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from model.formats.citations import tagged
from model.formats.citations.bibtex import bibtex_rows, is_bibtex
from model.formats.common.input_file import InputFile
from model.formats.common.rows import Row
from model.formats.documents.pdf import pdf_rows
from model.formats.documents.text import is_kp20k, kp20k_rows, text_rows
from model.formats.json.records import json_rows
from model.formats.json.schemas import JSON_SCHEMAS
from model.formats.json.values import is_json, is_json_lines
from model.formats.marc import binary
from model.formats.tables.delimited import delimited_rows, is_table, is_tsv
from model.formats.tables.header import SEPARATORS
from model.formats.tables.workbook import workbook_rows
from model.formats.write_back.additions import Amend
from model.formats.write_back.bibtex import amend_bibtex
from model.formats.write_back.json_lines import amend_json_line
from model.formats.write_back.marc import amend_marc
from model.formats.write_back.marcxml import amend_marcxml
from model.formats.write_back.ris import amend_ris
from model.formats.write_back.table import amend_table
from model.formats.xml.schemas import XML_SCHEMAS
from model.formats.xml.splitting import is_xml, xml_rows


@dataclass(frozen=True, slots=True)
class FileFormat:
    name: str  # For --format.
    read: Callable[[InputFile], Iterator[Row]]
    suffixes: tuple[str, ...] = ()
    recognise: Callable[[InputFile], bool] | None = None  # From the start of its text.
    signature: bytes | None = None  # A pattern for its first bytes, if the format is binary.
    write_back: Amend | None = None  # Adds phrases and subjects to one record.


def _tagged(
    name: str, syntax: tagged.TaggedFormat, *suffixes: str, write_back: Amend | None = None
) -> FileFormat:
    return FileFormat(name, syntax.rows, suffixes, syntax.recognise, write_back=write_back)


def _schema(name: str) -> FileFormat:
    """A row for a schema of JSON or XML, which those readers otherwise find record by record."""

    def read(file: InputFile) -> Iterator[Row]:
        is_xml_file = name not in JSON_SCHEMAS or (name in XML_SCHEMAS and is_xml(file))
        return xml_rows(file) if is_xml_file else json_rows(file)

    return FileFormat(name, read, write_back=amend_marcxml if name == "marcxml" else None)


def _is_json_lines(file: InputFile) -> bool:
    """Under its own suffix, the first line need only begin like an object."""
    is_named = file.suffix in (".jsonl", ".ndjson")
    if is_named and re.match(r'\s*\{ *".*[\r\n]', file.head()):
        return True
    return (is_named or is_json(file)) and is_json_lines(file)


# Where the content has to decide, the first row that recognises it wins.
_ROWS = (
    FileFormat(
        "marc",
        binary.marc_rows,
        (".mrc", ".marc"),
        signature=binary.SIGNATURE,
        write_back=amend_marc,
    ),
    FileFormat("xlsx", workbook_rows, (".xlsx", ".xlsm"), signature=rb"PK\x03\x04"),
    FileFormat("pdf", pdf_rows, (".pdf",), signature=rb"\s*%PDF-"),
    FileFormat(
        "jsonl", json_rows, (".jsonl", ".ndjson"), _is_json_lines, write_back=amend_json_line
    ),
    FileFormat("json", json_rows, (".json",), is_json),
    FileFormat("xml", xml_rows, (".xml", ".nxml", ".marcxml", ".mods", ".tei"), is_xml),
    FileFormat("kp20k", kp20k_rows, (), is_kp20k),
    _tagged("nbib", tagged.MEDLINE, ".nbib"),
    _tagged("endnote", tagged.ENDNOTE, ".enw"),
    _tagged("wos", tagged.WEB_OF_SCIENCE, ".ciw"),
    _tagged("ris", tagged.RIS, ".ris", write_back=amend_ris),
    _tagged("refworks", tagged.REFWORKS),
    FileFormat("bibtex", bibtex_rows, (".bib", ".bibtex"), is_bibtex, write_back=amend_bibtex),
    FileFormat(
        "csv", partial(delimited_rows, SEPARATORS), (".csv",), is_table, write_back=amend_table
    ),
    FileFormat("tsv", partial(delimited_rows, "\t"), (".tsv",), is_tsv, write_back=amend_table),
    FileFormat("text", text_rows),
    *map(_schema, JSON_SCHEMAS | XML_SCHEMAS),
)
FORMATS = {row.name: row for row in _ROWS}
