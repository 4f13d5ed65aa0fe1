"""Lists of phrases as the cells of a table."""

import csv
import io
import re
from collections.abc import Iterable

JOINER = "||"  # As DSpace has it. No phrase holds it, whereas labels hold commas and semicolons.

_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@－＝＋＠]")
# Where lists are separated by semicolons, a spreadsheet starts a new cell at each one.
_FORMULA_INSIDE = re.compile(r'(?<=[;\t\r\n])(?=[ "]*[-=+@])')


def joined(values: Iterable[str]) -> str:
    """Several values in one cell. Bars in a value are thinned so that none reads as a joiner."""
    return JOINER.join(re.sub(r"\|+", "|", value).strip("|") for value in values)


def without_formulas(cell: str) -> str:
    """Puts an apostrophe before whatever a spreadsheet would run, so that it is shown as text."""
    cell = _FORMULA_INSIDE.sub("'", cell.replace("\0", ""))
    return f"'{cell}" if _FORMULA.match(cell) else cell


def csv_line(cells: Iterable[str], separator: str = ",", line_end: str = "\r\n") -> str:
    """One row, with quotes round the cells that need them."""
    line = io.StringIO()
    csv.writer(line, delimiter=separator).writerow(cells)
    return line.getvalue().removesuffix("\r\n") + line_end
