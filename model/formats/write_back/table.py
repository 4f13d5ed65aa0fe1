"""Adds columns of our own to a table, after the columns that it has."""

import csv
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
_LINE = re.compile(r"[^\r\n]+")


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
        return Amended.unchanged(source)

    cells = dict(zip(header.names, source.cells, strict=False))
    if any(cells.get(column) for column in columns) and not _MODEL_ID.match(cells.get(MODEL, "")):
        # A row with too many cells is passed through, and then seems to fit the wider header.
        notify("it is left as it was, as cells of its own lie under the columns of hyans")
        return Amended.unchanged(source)

    changes = _changed_cells(cells, source, predicted, notify)
    row = _with_cells(source, header, changes, missing)
    return replace(Amended.with_text(source, row), gained=bool(changes))


def _with_cells(source: Source, header: Header, changes: dict[str, str], added: list[str]) -> str:
    """The row's text with these changes, and with a cell for each added column."""
    row, cell_count = source.text.rstrip("\r\n"), len(source.cells)
    line_end = source.text.removeprefix(row)
    # The row is written anew only if a cell of it changes, or its one cell may now need quotes.
    if changes.keys() & header.names or header.separator == NO_SEPARATOR:
        columns_and_cells = zip_longest(header.names, source.cells, fillvalue="")
        cells = [changes.get(column, cell) for column, cell in columns_and_cells]
        row = as_source_text(csv_line(cells, _separator(header), line_end=""), source)
        cell_count = len(cells)
    new_cells = [as_source_text(changes.get(column, ""), source) for column in added]
    return _with_more_cells(row, cell_count, header, new_cells) + line_end


def _changed_cells(
    cells: dict[str, str], source: Source, predicted: PredictedTerms, notify: Notify
) -> dict[str, str]:
    """The new content of those of our cells that gain something."""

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
    changes = {
        column: JOINER.join(filter(None, [cells.get(column), without_formulas(joined(new))]))
        for column, new in new_values.items()
        if new
    }
    return changes | {MODEL: predicted.model} if changes else {}


def _with_wider_headers(text: str, source: Source, header: Header, columns: list[str]) -> str:
    """Text from between the rows. The header recurs in it where files were joined."""

    def widened(line: re.Match[str]) -> str:
        bare = source.readable(line[0]).lstrip("\ufeff\x1a")
        cells = next(csv.reader([bare], delimiter=header.separator, skipinitialspace=True), [])
        if [cell.strip() for cell in cells] != header.names:
            return line[0]
        return _with_more_cells(line[0], len(cells), header, columns)

    return _LINE.sub(widened, text)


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
