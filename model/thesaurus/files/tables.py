"""Thesauri as Annif's TSV and CSV, and as plain lists of labels."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from model.formats.common.rows import Notify
from model.thesaurus.concepts import Concept, ThesaurusError, uri_for_label
from model.thesaurus.files.text import LineError, table_rows

URI = re.compile(r"<[^<>]+>|[a-z][\w+.-]*:[^\s<>]+")
_ANY_ID = re.compile(r"\S+")
_DELIMITERS = "\t,;|"
_LABEL_HEADINGS = ("label_en", "label", "preflabel_en", "preflabel")
_LANGUAGE_HEADINGS = ("lang", "language")
_ENGLISH = re.compile(r"(?:en|eng|english)(?:[-_]\w+)?|", re.IGNORECASE)  # Or none.
_SEVERAL_CELLS = re.compile(r"[;|]|,[^ \d]")  # An inverted label has a space after its comma.
_SHAPES = (
    "a thesaurus that is not SKOS must have one label a line, a URI and a label, "
    "or the columns uri and label_en"
)
_HEADER_LINES = 20  # A title may stand above the header.


class _Columns(NamedTuple):
    uri: int = 0
    label: int = 1
    notation: int | None = 2
    width: int | None = None  # The most cells that a row may fill.
    has_header: bool = False
    language: int | None = None


def table_concepts(path: Path, text: str, notify: Notify) -> list[Concept] | None:
    """Reads a table of URIs and labels, or gives None if the text is no such table."""
    for number, line in enumerate(text.split("\n", _HEADER_LINES)[:_HEADER_LINES], 1):
        for delimiter in _DELIMITERS:
            cells = [cell.strip().strip('"').strip() for cell in line.split(delimiter)]
            headings = [re.sub(r"[\s-]", "_", cell.lower()) for cell in cells]
            if "uri" in headings and any("label" in heading for heading in headings):
                rows = (row for row in table_rows(path, text, delimiter) if row[0] > number)
                return _concepts(path, rows, _columns(path, headings), notify)
            if len(cells) > 1 and URI.fullmatch(cells[0]):
                # After a comma, a third cell could as well be the rest of the label.
                columns = _Columns() if delimiter != "," else _Columns(notation=None, width=2)
                return _concepts(path, table_rows(path, text, delimiter), columns, notify)
    return None


def list_concepts(path: Path, rows: Iterable[tuple[int, list[str]]]) -> list[Concept]:
    """Reads one label from each row."""
    labels = []
    for line, cells in rows:
        if any(cells[1:]) or "://" in cells[0]:
            raise LineError(path, line, _SHAPES)
        labels.append(cells[0])
    if len(labels) > 1 and all(map(_SEVERAL_CELLS.search, labels[1:])):
        raise ThesaurusError(f"{path}: seems to have several columns, but {_SHAPES}")
    if labels and labels[0].lower() in _LABEL_HEADINGS:
        del labels[0]
    return [Concept(uri_for_label(label), label) for label in dict.fromkeys(labels)]


def _columns(path: Path, headings: list[str]) -> _Columns:
    regional = sorted(heading for heading in headings if heading.startswith("label_en_"))
    label = next((name for name in chain(_LABEL_HEADINGS, regional) if name in headings), None)
    if label is None:
        found = ", ".join(filter(None, headings))
        raise ThesaurusError(f"{path}: no English labels: label_en is not among {found}")
    notation = headings.index("notation") if "notation" in headings else None
    language = next((headings.index(n) for n in _LANGUAGE_HEADINGS if n in headings), None)
    uri, width = headings.index("uri"), len(headings)
    return _Columns(uri, headings.index(label), notation, width, True, language)


def _concepts(
    path: Path, rows: Iterator[tuple[int, list[str]]], columns: _Columns, notify: Notify
) -> list[Concept]:
    concepts: dict[str, Concept] = {}
    uris = set()
    for line, cells in rows:
        if columns.width and any(cells[columns.width :]):
            raise LineError(path, line, "too many cells; put a label with a comma in quotes")
        cell = dict(enumerate(cells))
        written, label = cell.get(columns.uri, ""), cell.get(columns.label)
        # Only a header vouches for ids that are no URIs. Without one, they may be headings.
        if not (_ANY_ID if columns.has_header else URI).fullmatch(written):
            raise LineError(path, line, f"a URI is expected, not {written[:80]!r}")
        uris.add(uri := written.strip("<>"))
        language = "" if columns.language is None else cell.get(columns.language, "")
        # Annif keeps a deprecated concept as a URI with no label.
        if not label or not _ENGLISH.fullmatch(language):
            continue
        notation = None if columns.notation is None else cell.get(columns.notation)
        concept = concepts.setdefault(uri, Concept(uri, label, notation or None))
        if label != concept.label and label not in concept.alternatives:
            concept.alternatives.append(label)
    unlabelled = len(uris) - len(concepts)
    if unlabelled and not concepts:
        raise ThesaurusError(f"{path}: no concept has an English label")
    if unlabelled:
        notify(f"{path}: concepts left out for want of an English label: {unlabelled:,}")
    return list(concepts.values())
