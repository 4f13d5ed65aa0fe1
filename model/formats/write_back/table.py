"""Adds columns of our own to a table, after the columns that it has."""

import csv
import io
import re
from dataclasses import replace
from itertools import zip_longest

from model.formats.common.columns import Header
from model.formats.common.rows import Notify
from model.formats.common.source import Source
from model.formats.tables.header import NO_SEPARATOR
from model.formats.write_back.cells import JOINER, csv_line, joined, without_formulas
from model.formats.write_back.terms import (
    Amended,
    PredictedTerms,
    as_source_text,
    encodable_terms,
    new_terms,
)

PRESENT, ABSENT, MODEL = "hyans_present", "hyans_absent", "hyans_model"
SUBJECTS, SUBJECT_URIS = "hyans_subjects", "hyans_subject_uris"

_MODEL_ID = re.compile(r"\S+-[\da-f]{12}$")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")


def amend_table(source: Source, predicted: PredictedTerms, notify: Notify) -> Amended:
    """Every readable row gets our columns, empty or not, and so does every header beside it.

    If an earlier pass left them, new terms are added to what they hold.
    """
    header = source.header
    assert header, "every row of a table has its header"
    columns = [PRESENT, ABSENT, *([SUBJECTS, SUBJECT_URIS] if predicted.thesaurus else []), MODEL]
    missing = [column for column in columns if column not in header.names]
    source = replace(
        source,
        before=_with_wider_headers(source.before, source, header, missing),
        after=_with_wider_headers(source.after, source, header, missing),
    )
    if not source.cells:  # The row is unreadable, so nobody knows where its last column ends.
        if source.text.count('"') % 2:
            notify("other programs will take the next rows for part of it; close its quote first")
        return Amended.unchanged(source)

    cells = dict(zip(header.names, source.cells, strict=False))
    if any(cells.get(column) for column in columns) and not _MODEL_ID.match(cells.get(MODEL, "")):
        # A row with too many cells is passed through, and then seems to fit the wider header.
        notify("it is left as it was, as cells of its own lie under the columns of hyans")
        return Amended.unchanged(source)

    gains = _new_values(cells, source, predicted, notify)
    row = _with_gains(source, header, gains, missing)
    return replace(Amended.with_text(source, row), gained=bool(gains))


def _with_gains(source: Source, header: Header, gains: dict[str, str], added: list[str]) -> str:
    """The row's text with these new values, and with a cell for each added column."""

    def extended(column: str, cell: str) -> str:
        if column not in gains:
            return cell
        new = as_source_text(gains[column], source)
        return f"{cell}{JOINER}{new}" if cell and column != MODEL else new

    row, cell_count = source.text.rstrip("\r\n"), len(source.cells)
    line_end = source.text.removeprefix(row)
    # The row is written anew only if a cell of it changes, or its one cell may now need quotes.
    if gains.keys() & header.names or header.separator == NO_SEPARATOR:
        columns_and_cells = zip_longest(header.names, _exact_cells(source), fillvalue="")
        cells = [extended(column, cell) for column, cell in columns_and_cells]
        row, cell_count = csv_line(cells, _separator(header), line_end=""), len(cells)
    new_cells = [extended(column, "") for column in added]
    return _with_more_cells(row, cell_count, header, new_cells) + line_end


def _exact_cells(source: Source) -> list[str]:
    """The row's cells with the file's own bytes, of which the reader replaced any invalid ones."""
    originals = iter(_NOT_ASCII.findall(source.text))
    return [_NOT_ASCII.sub(lambda _: next(originals), cell) for cell in source.cells]


def _new_values(
    cells: dict[str, str], source: Source, predicted: PredictedTerms, notify: Notify
) -> dict[str, str]:
    """What our cells gain, by column."""

    def values(column: str) -> list[str]:
        return [value.removeprefix("'") for value in cells.get(column, "").split(JOINER)]

    record = predicted.record
    texts = [*record.keyphrases, *record.subjects, *values(PRESENT), *values(ABSENT)]
    uris = {*record.subjects, *values(SUBJECT_URIS)}
    phrases = encodable_terms(new_terms(predicted.phrases, texts), source, notify)
    subjects = new_terms(predicted.subjects, record.subjects)
    subjects = encodable_terms([term for term in subjects if term.uri not in uris], source, notify)
    new_values = {
        PRESENT: [term.text for term in phrases if term.kind == "present"],
        ABSENT: [term.text for term in phrases if term.kind == "absent"],
        SUBJECTS: [term.text for term in subjects],
        SUBJECT_URIS: [term.uri for term in subjects],
    }
    gains = {column: without_formulas(joined(new)) for column, new in new_values.items() if new}
    return gains | {MODEL: predicted.model} if gains else {}


def _with_wider_headers(text: str, source: Source, header: Header, columns: list[str]) -> str:
    """Text from between the rows. The header recurs in it where files were joined."""
    lines = list(io.StringIO(text, newline=""))
    for last in range(header.line_count - 1, len(lines)):
        row = "".join(lines[last + 1 - header.line_count : last + 1])
        bare = io.StringIO(source.readable(row).lstrip("\ufeff\x1a"), newline="")
        cells = next(csv.reader(bare, delimiter=header.separator, skipinitialspace=True), [])
        if [cell.strip() for cell in cells] == header.names:
            line = lines[last].rstrip("\r\n")
            line_end = lines[last].removeprefix(line)
            lines[last] = _with_more_cells(line, len(cells), header, columns) + line_end
    return "".join(lines)


def _with_more_cells(row: str, cell_count: int, header: Header, new_cells: list[str]) -> str:
    """Puts cells after the header's last column, whether the row stops short of it or runs past."""
    if not new_cells:
        return row
    separator, surplus = _separator(header), cell_count - len(header.names)
    kept, *blank_cells = row.rsplit(separator, max(surplus, 0))
    padding = [""] * max(-surplus, 0)
    return separator.join(
        [kept, *padding, csv_line(new_cells, separator, line_end=""), *blank_cells]
    )


def _separator(header: Header) -> str:
    return "," if header.separator == NO_SEPARATOR else header.separator
