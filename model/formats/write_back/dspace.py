"""Turns the rows of a DSpace export into rows for its batch metadata import.

An imported column replaces its field in that language, and an empty cell erases it. So a row is
written only if it gains something, and then with all the values that the field had.
"""

import re

from model.errors import HyansError
from model.formats.common.rows import Notify
from model.formats.common.source import Source
from model.formats.write_back.cells import JOINER, csv_line, without_formulas
from model.formats.write_back.terms import (
    Amended,
    CannotAmendError,
    PredictedTerms,
    Term,
    new_terms,
    with_parts,
)
from model.record import AUTHORITY_MARK

ROWS_IN_AN_IMPORT = 1000  # DSpace's default limit.

_FIELD = re.compile(r"\w+\.[\w-]+(?:\.[\w-]+)?(?:\[[\w-]*\])?")


def import_header(field: str) -> bytes:
    """The first line. It has no byte-order mark, which DSpace would take for a part of `id`."""
    if not _FIELD.fullmatch(field):
        raise HyansError(f"--into must name a field, such as 'dc.subject[en_US]', not {field!r}")
    return csv_line(["id", field]).encode()


def check_export(columns: list[str], field: str, notify: Notify) -> None:
    """Refuses a table from which a safe import cannot be made."""
    if "id" not in map(str.casefold, columns):
        raise HyansError("--into needs a DSpace export, and this table has no column named id")
    if field in columns:
        return
    if similar := [column for column in columns if _letters(column) == _letters(field)]:
        raise HyansError(f"--into {field!r} is spelt {similar[0]!r} in the export")
    others = ", ".join(column for column in columns if _bare(column) == _bare(field))
    notify(
        f"the export has no column {field}{f' (it has {others})' if others else ''}; if its items "
        "do have that field, export them again with it, or the import will replace its values"
    )


def import_row(field: str, source: Source, predicted: PredictedTerms, notify: Notify) -> Amended:
    """The item's id and its old and new values of the field; or nothing, if none is new."""
    if not predicted:
        return Amended.left_out()
    assert source.header, "the file has been checked to be a table"
    cells = list(zip(source.header.names, source.cells, strict=False))
    in_any_language = [
        value.partition(AUTHORITY_MARK)[0]
        for column, cell in cells
        if _bare(column) == _bare(field)
        for value in cell.split(JOINER)
    ]
    record = predicted.record
    subjects = new_terms(predicted.subjects, in_any_language)
    existing = [*in_any_language, *with_parts(record.keyphrases), *record.subjects]
    phrases = new_terms(predicted.phrases, existing)
    terms = [term for term in new_terms(subjects + phrases, []) if _is_importable(term, notify)]
    if not terms:
        return Amended.left_out()

    item_id = next((cell.strip() for column, cell in cells if column.casefold() == "id"), "")
    if not item_id[:1].isalnum():  # With `+` or nothing, DSpace would create a new item.
        raise CannotAmendError(f"{item_id!r} is not the id of a DSpace item")
    if len(source.cells) < len(source.header.names) and not source.text.endswith(("\n", "\r")):
        raise CannotAmendError("the file ends within its row, so old values may be missing")
    old_values = [cell for column, cell in cells if column == field and cell.strip()]
    if "\ufffd" in "".join(old_values) and "\ufffd" not in source.text:
        raise CannotAmendError("its old values cannot be decoded, and the import would garble them")
    values = JOINER.join([*old_values, *(term.text for term in terms)])
    return Amended(csv_line([item_id, values]).encode(), gained=True)


def _is_importable(term: Term, notify: Notify) -> bool:
    """DSpace cannot escape its separators, and would store the apostrophe that tames a formula."""
    text = term.text
    if JOINER in f"|{text}|" or AUTHORITY_MARK in text or without_formulas(text) != text:
        notify(f"{text!r} is left out, as DSpace or a spreadsheet would misread it")
        return False
    return True


def _bare(column: str) -> str:
    """The field's name without its language."""
    return column.partition("[")[0]


def _letters(column: str) -> str:
    return re.sub(r"[\W_]", "", column.casefold())
