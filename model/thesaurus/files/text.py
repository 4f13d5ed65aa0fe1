"""The text of a file that is read whole, and its rows if it is a table."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from model.formats.common.encodings import decode
from model.formats.common.rows import Notify, UnreadableFileError
from model.formats.common.unpacking import unpacked_name
from model.thesaurus.concepts import ThesaurusError

MOST_CHARACTERS = 1_000_000_000


class LineError(ThesaurusError):
    """A file is at fault on a known line."""

    def __init__(self, path: Path, line: int, why: str) -> None:
        super().__init__(f"{path}:{line}: {why}")


def suffix_of(path: Path) -> str:
    """Gives the suffix that tells the format, such as `.ttl` for `stw.TTL.gz`."""
    return Path(unpacked_name(path.name)).suffix


def read_text(path: Path, notify: Notify, encoding: str | None = None) -> str:
    """Unpacks and decodes a file. Every line of the text ends in a line feed alone."""
    pieces, size = [], 0
    with path.open("rb") as stream:
        try:
            for piece in decode(stream, lambda message: notify(f"{path}: {message}"), encoding):
                size += len(piece)
                if size > MOST_CHARACTERS:
                    raise UnreadableFileError(f"it has over {MOST_CHARACTERS:,} characters")
                pieces.append(piece.replace("\r\n", "\n").replace("\r", "\n"))
        except UnreadableFileError as error:
            raise ThesaurusError(f"{path}: {error}") from None
    return "".join(pieces)


def table_rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yields the line and the trimmed cells of each row that holds anything."""
    rows: Iterator[tuple[int, list[str]]]
    if delimiter == "\t":
        rows = enumerate(map(_tab_separated, text.split("\n")), 1)
    else:
        rows = _csv_rows(path, text, delimiter)
    for line, cells in rows:
        if any(trimmed := [cell.strip() for cell in cells]):
            yield line, trimmed


def _tab_separated(line: str) -> list[str]:
    """Annif quotes no cell, so quotes are text unless a spreadsheet put them round a whole one."""
    cells = line.split("\t")
    for index, cell in enumerate(cells):
        inside = cell[1:-1]
        if cell == f'"{inside}"' and '"' not in inside.replace('""', ""):
            cells[index] = inside.replace('""', '"')
    return cells


def _csv_rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # A cell may hold a full text.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise LineError(path, line, f"a quotation mark is misplaced or unclosed: {error}") from None
