"""The rows of an Excel workbook: those of every visible sheet that has a column of text."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from model.formats.common.columns import Header
from model.formats.common.input_file import InputFile
from model.formats.common.rows import Row, UnreadableFileError
from model.formats.common.source import TableRow
from model.formats.tables.header import SEARCHED_LINES, best_header, check_header, header_of
from model.formats.tables.records import fields_of, is_filler

ZIP_START = rb"PK\x03\x04"
MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 500_000_000  # The sheets are streamed, but their shared texts are not.


def workbook_rows(file: InputFile) -> Iterator[Row]:
    data = io.BytesIO(file.read_bytes(MAX_FILE_BYTES))
    refusals, has_records = {}, False
    for sheet in _visible_sheets(data):
        rows = _rows(sheet)
        first_rows = list(islice(rows, SEARCHED_LINES))
        if not any(map(any, first_rows)):
            continue
        try:
            header = _header(first_rows, file)
        except UnreadableFileError as error:
            refusals[sheet.title] = error
            continue
        has_records = True
        for index, cells in enumerate(chain(first_rows, rows)):
            if index > header.index and not is_filler(cells, header):
                read, size = fields_of(cells, header).choose, sum(map(len, cells))
                yield Row(index + 1, read, table_row=TableRow(header, cells), characters=size)
    for title, refusal in refusals.items():
        if not has_records:
            raise UnreadableFileError(f"in its sheet {title!r}, {refusal}")
        file.notify(f"the sheet {title!r} was not read: {refusal}")


def _visible_sheets(data: io.BytesIO) -> list[Any]:
    import openpyxl

    _check_archive(data)
    warnings.filterwarnings("ignore", module="openpyxl")  # Of styles and features that it drops.
    try:
        workbook = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
    except Exception as error:  # A damaged file makes openpyxl raise errors of any type.
        raise _damaged(error) from None
    if not workbook.worksheets:
        raise UnreadableFileError("its sheets cannot be read; save it as an ordinary .xlsx or CSV")
    return [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]


def _check_archive(data: io.BytesIO) -> None:
    try:
        members = zipfile.ZipFile(data).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise _damaged(error) from None
    if not any(member.filename.startswith("xl/") for member in members):
        raise UnreadableFileError(
            "it is a ZIP archive or an Office file, but no Excel workbook; "
            "unpack it, or save the sheet as CSV or .xlsx and a document as PDF or text"
        )
    # These sizes can be trusted, since `zipfile` reads no more of a member than it declares.
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise UnreadableFileError(
            f"the workbook unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB; save it as CSV"
        )


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs declare a wrong size, which would hide cells.
    try:
        for values in sheet.iter_rows(values_only=True):
            yield [_text(value) for value in values]
    except Exception as error:
        raise _damaged(error) from None


def _text(value: object) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(unescape(str(value)))  # Such as `_x000D_` for a line end.


def _header(rows: list[list[str]], file: InputFile) -> Header:
    headers = [header_of(index, "", cells, file.names) for index, cells in enumerate(rows)]
    header = best_header(headers) or max(headers, key=lambda h: sum(map(bool, h.names)))
    check_header(header, file.names)
    return header


def _damaged(error: Exception) -> UnreadableFileError:
    return UnreadableFileError(f"the workbook is damaged or cut short ({error!s:.100})")
