"""Results as lines of JSON, or as CSV for spreadsheets."""

import codecs
import csv
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import orjson

from model.errors import HyansError
from model.formats.write_back.cells import JOINER, csv_line, joined, without_formulas
from service.bulk.outcomes import Outcome, OutputChunk
from service.engine.results import Result

COLUMNS = ("id", "status", "present", "absent", "warnings", "error", "model")
SUBJECT_COLUMNS = ("subjects", "subject_uris")

_MISLEADING_SUFFIXES = (".gz", ".xz", ".bz2", ".zip", ".tsv", ".xls", ".xlsx", ".xml")


class Writer(Protocol):
    """One kind of output file."""

    header: bytes  # Written once, before the first record.
    opening: bytes  # How every file of this kind begins.

    def encode(self, outcomes: Sequence[Outcome]) -> OutputChunk: ...


@dataclass(frozen=True, slots=True)
class WrittenRow:
    """A result as it stands in the output of an earlier run."""

    data: bytes
    id: str
    outcome: str  # `ok`, `skipped` or an error code.
    present: list[str]


class ResultWriter(ABC):
    """Writes one row for each result, and can read its rows again."""

    header = opening = b""

    def __init__(self, with_subjects: bool = False) -> None:
        self._with_subjects = with_subjects

    def encode(self, outcomes: Sequence[Outcome]) -> OutputChunk:
        chunk = OutputChunk(b"".join(self.row(outcome.result) for outcome in outcomes))
        for outcome in outcomes:
            chunk.count(outcome.result)
        return chunk

    @abstractmethod
    def row(self, result: Result) -> bytes: ...

    @abstractmethod
    def read_rows(self, lines: Iterable[bytes]) -> Iterator[WrittenRow]:
        """The results in the lines that follow the header."""

    def written_id(self, record_id: str | int | None) -> str:
        """The id as `read_rows` would give it."""
        return str(record_id)


class JsonLinesWriter(ResultWriter):
    opening = b'{"id":'

    def row(self, result: Result) -> bytes:
        if self._with_subjects:  # Rows that never reached the engine have the same keys.
            result = result | {"subjects": result.get("subjects", [])}
        return orjson.dumps(result, option=orjson.OPT_APPEND_NEWLINE)

    def read_rows(self, lines: Iterable[bytes]) -> Iterator[WrittenRow]:
        for line in lines:
            result: Result = orjson.loads(line)
            outcome = result["error"]["code"] if result["error"] else result["status"]
            yield WrittenRow(line, str(result["id"]), outcome, _phrases(result, "present"))


class CsvWriter(ResultWriter):
    def __init__(self, with_subjects: bool = False) -> None:
        super().__init__(with_subjects)
        self._columns = COLUMNS + SUBJECT_COLUMNS if with_subjects else COLUMNS
        # Without the byte-order mark, Excel misreads UTF-8.
        self.header = self.opening = codecs.BOM_UTF8 + csv_line(self._columns).encode()

    def row(self, result: Result) -> bytes:
        error = result["error"]
        cells = [
            result["status"],
            joined(_phrases(result, "present")),
            joined(_phrases(result, "absent")),
            joined(warning["code"] for warning in result["warnings"]),
            f"{error['code']}: {error['message']}" if error else "",
            result["model"],
        ]
        if self._with_subjects:
            subjects = result.get("subjects", [])
            cells.append(joined(subject["label"] for subject in subjects))
            cells.append(joined(subject["uri"] for subject in subjects))
        return csv_line([self.written_id(result["id"]), *map(without_formulas, cells)]).encode()

    def read_rows(self, lines: Iterable[bytes]) -> Iterator[WrittenRow]:
        lines_of_row: list[bytes] = []  # A quoted cell may hold line breaks.

        def decoded_lines() -> Iterator[str]:
            for line in lines:
                lines_of_row.append(line)
                yield line.decode()

        for cells in csv.DictReader(decoded_lines(), self._columns):
            outcome = cells["error"].partition(":")[0] or cells["status"]
            present = [phrase for phrase in cells["present"].split(JOINER) if phrase]
            yield WrittenRow(b"".join(lines_of_row), cells["id"], outcome, present)
            lines_of_row.clear()

    def written_id(self, record_id: str | int | None) -> str:
        return without_formulas(record_id) if isinstance(record_id, str) else str(record_id)


def result_writer(path: Path | None, with_subjects: bool = False) -> ResultWriter:
    """The writer that the output's name asks for."""
    suffix = path.suffix.casefold() if path else ""
    if suffix in _MISLEADING_SUFFIXES:
        raise HyansError(
            f"cannot write {suffix} files; name the output .jsonl or .csv, "
            "or use --write-back to get the input's own format"
        )
    return CsvWriter(with_subjects) if suffix == ".csv" else JsonLinesWriter(with_subjects)


def _phrases(result: Result, kind: str) -> list[str]:
    return [phrase["text"] for phrase in result["keyphrases"] if phrase["kind"] == kind]
