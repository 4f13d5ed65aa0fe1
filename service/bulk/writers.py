"""Results as lines of JSON, or as CSV for spreadsheets and DSpace."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import orjson

from model.errors import HyansError
from service.engine.results import Result

COLUMNS = ("id", "status", "present", "absent", "warnings", "error", "model")
JOINER = "||"

_MISLEADING_SUFFIXES = (".gz", ".xz", ".bz2", ".zip", ".tsv", ".xls", ".xlsx", ".xml")
_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@－＝＋＠]")
# Where lists are separated by semicolons, a spreadsheet starts a new cell at each one.
_FORMULA_INSIDE = re.compile(r'(?<=[;\t\r\n])(?=[ "]*[-=+@])')


@dataclass(frozen=True, slots=True)
class Writer:
    header: bytes
    encode: Callable[[Sequence[Result]], bytes]
    opening: bytes  # How every file of this kind begins.


def writer_for(path: Path | None) -> Writer:
    suffix = path.suffix.casefold() if path else ""
    if suffix in _MISLEADING_SUFFIXES:
        raise HyansError(f"cannot write {suffix} files; name the output .jsonl or .csv")
    if suffix == ".csv":
        header = codecs.BOM_UTF8 + _csv([COLUMNS])  # Without the mark Excel misreads UTF-8.
        return Writer(header, csv_rows, header)
    return Writer(b"", json_lines, b'{"id":')


def json_lines(results: Sequence[Result]) -> bytes:
    return b"".join(orjson.dumps(result, option=orjson.OPT_APPEND_NEWLINE) for result in results)


def csv_rows(results: Sequence[Result]) -> bytes:
    return _csv([_inert(cell) for cell in _cells(result)] for result in results)


def _cells(result: Result) -> list[str | int | None]:
    def phrases(kind: str) -> str:
        return _joined(p["text"] for p in result["keyphrases"] if p["kind"] == kind)

    error = result["error"]
    return [
        result["id"],
        result["status"],
        phrases("present"),
        phrases("absent"),
        _joined(warning["code"] for warning in result["warnings"]),
        f"{error['code']}: {error['message']}" if error else "",
        result["model"],
    ]


def _joined(values: Iterable[str]) -> str:
    """No value may hold the joiner, or end in half of one."""
    return JOINER.join(re.sub(r"\|+", "|", value).strip("|") for value in values)


def _inert(cell: str | int | None) -> str | int | None:
    """An apostrophe makes a spreadsheet show as text what it would otherwise run."""
    if not isinstance(cell, str):
        return cell
    cell = _FORMULA_INSIDE.sub("'", cell.replace("\0", ""))
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _csv(rows: Iterable[Iterable[str | int | None]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
