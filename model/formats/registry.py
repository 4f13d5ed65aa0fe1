"""The table of formats: how each is recognised, read and written back. See docs/formats.md."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from model.formats.citations.bibtex import bibtex_rows, is_bibtex
from model.formats.citations.tagged import ENDNOTE, MEDLINE, REFWORKS, RIS, WEB_OF_SCIENCE
from model.formats.common.input_file import InputFile
from model.formats.common.rows import Row
from model.formats.documents.pdf import PDF_START, pdf_rows
from model.formats.documents.text import is_kp20k, kp20k_rows, text_rows
from model.formats.json.records import json_rows
from model.formats.json.schemas import JSON_SCHEMAS
from model.formats.json.values import is_json, is_json_lines
from model.formats.marc.binary import MARC_START, marc_rows
from model.formats.tables.delimited import csv_rows, is_table, is_tsv, tsv_rows
from model.formats.tables.workbook import ZIP_START, workbook_rows
from model.formats.write_back.bibtex import amend_bibtex
from model.formats.write_back.json_lines import amend_json_line
from model.formats.write_back.marc import amend_marc
from model.formats.write_back.marcxml import amend_marcxml
from model.formats.write_back.ris import amend_ris
from model.formats.write_back.table import amend_table
from model.formats.write_back.terms import Amend
from model.formats.xml.schemas import XML_SCHEMAS
from model.formats.xml.splitting import is_xml, xml_rows


@dataclass(frozen=True, slots=True)
class FileFormat:
    name: str  # For --format.
    read: Callable[[InputFile], Iterator[Row]]
    suffixes: tuple[str, ...] = ()
    recognise: Callable[[InputFile], bool] | None = None  # From the start of its text.
    write_back: Amend | None = None  # Adds phrases and subjects to one record.
    signature: bytes | None = None  # A pattern for its first bytes, if the format is binary.


def _schema(name: str) -> FileFormat:
    """A row for a schema of JSON or XML, which those readers otherwise find record by record."""

    def read(file: InputFile) -> Iterator[Row]:
        is_xml_file = name not in JSON_SCHEMAS or (name in XML_SCHEMAS and is_xml(file))
        return xml_rows(file) if is_xml_file else json_rows(file)

    return FileFormat(name, read, write_back=amend_marcxml if name == "marcxml" else None)


# Where the content has to decide, the first row that recognises it wins.
_ROWS = (
    FileFormat("marc", marc_rows, (".mrc", ".marc"), signature=MARC_START, write_back=amend_marc),
    FileFormat("xlsx", workbook_rows, (".xlsx", ".xlsm"), signature=ZIP_START),
    FileFormat("pdf", pdf_rows, (".pdf",), signature=PDF_START),
    FileFormat("jsonl", json_rows, (".jsonl", ".ndjson"), is_json_lines, amend_json_line),
    FileFormat("json", json_rows, (".json",), is_json),
    FileFormat("xml", xml_rows, (".xml", ".nxml", ".marcxml", ".mods", ".tei"), is_xml),
    FileFormat("kp20k", kp20k_rows, (), is_kp20k),
    FileFormat("nbib", MEDLINE.rows, (".nbib",), MEDLINE.recognise),
    FileFormat("endnote", ENDNOTE.rows, (".enw",), ENDNOTE.recognise),
    FileFormat("wos", WEB_OF_SCIENCE.rows, (".ciw",), WEB_OF_SCIENCE.recognise),
    FileFormat("ris", RIS.rows, (".ris",), RIS.recognise, amend_ris),
    FileFormat("refworks", REFWORKS.rows, (), REFWORKS.recognise),
    FileFormat("bibtex", bibtex_rows, (".bib", ".bibtex"), is_bibtex, amend_bibtex),
    FileFormat("csv", csv_rows, (".csv",), is_table, amend_table),
    FileFormat("tsv", tsv_rows, (".tsv",), is_tsv, amend_table),
    FileFormat("text", text_rows),
    *map(_schema, JSON_SCHEMAS | XML_SCHEMAS),
)
FORMATS = {row.name: row for row in _ROWS}
