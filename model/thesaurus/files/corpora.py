"""Records that indexers gave subjects: Annif's corpus files, and every format of records."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from model.formats.common.encodings import decode
from model.formats.common.rows import BadRowError, Notify, UnreadableFileError
from model.formats.reading import read_entries
from model.record import Record
from model.thesaurus.concepts import Concept, ConceptFinder
from model.thesaurus.files.tables import URI
from model.thesaurus.files.text import read_text, suffix_of, table_rows

_TABLE_SUFFIXES = (".tsv", ".csv", ".txt", "")
_SUBJECT_SUFFIXES = (".tsv", ".key")  # Of the file beside each text, in a folder for Annif.
_CSV_HEADER = re.compile(r'(?:^|[,;\t])"?subject_uris"?(?=$|[,;\t])')
_EXAMPLES = 10


@dataclass
class IndexedRecords:
    """Records whose subjects are URIs of one thesaurus, and what had to be left out."""

    records: list[Record] = field(default_factory=list)
    unknown: Counter[str] = field(default_factory=Counter)  # Subjects that are not in it.
    left_out: int = 0  # Records with no text, or no subject that is in it.

    def remarks(self) -> Iterator[str]:
        """Yields a line for each kind of thing that was left out."""
        if self.unknown:
            commonest = self.unknown.most_common(_EXAMPLES)
            examples = ", ".join(f"{subject!r} ({count:,})" for subject, count in commonest)
            yield f"subjects that are not in the thesaurus: {len(self.unknown):,}; {examples}"
        if self.left_out:
            count = f"{self.left_out:,} of {self.left_out + len(self.records):,}"
            yield f"records left out for want of text or of a subject in the thesaurus: {count}"


def read_indexed(
    paths: Iterable[Path], concepts: list[Concept], notify: Notify, encoding: str | None = None
) -> IndexedRecords:
    """Reads files and folders, and finds each record's subjects among the concepts."""
    finder, indexed = ConceptFinder(concepts), IndexedRecords()
    for record in (record for path in paths for record in _read(path, notify, encoding)):
        # Many formats have one field for free keywords and for a thesaurus's labels.
        subjects = record.subjects or record.keyphrases
        uris = {subject: finder.uri_of(subject) for subject in subjects}
        indexed.unknown.update(subject for subject, uri in uris.items() if uri is None)
        known = tuple(dict.fromkeys(uri for uri in uris.values() if uri))
        if known and record.fields():
            keyphrases = record.keyphrases if record.subjects else ()
            indexed.records.append(replace(record, subjects=known, keyphrases=keyphrases))
        else:
            indexed.left_out += 1
    return indexed


def _read(path: Path, notify: Notify, encoding: str | None) -> Iterator[Record]:
    if path.is_dir():
        return _folder(path, notify, encoding)
    first, *others = _first_lines(path, encoding) if suffix_of(path) in _TABLE_SUFFIXES else [""]
    if _CSV_HEADER.search(first.lower()):
        delimiter = max(",;\t", key=first.count)
        return _annif_csv(table_rows(path, read_text(path, notify, encoding), delimiter))
    # A text may have no subjects. A header, which Annif's TSV lacks, would fill the second cell.
    cells = (line.partition("\t")[2].strip('"\t ') for line in (first, *others))
    uris = next(filter(None, cells), "").split()
    if uris and all(map(URI.fullmatch, uris)):
        return _annif_tsv(table_rows(path, read_text(path, notify, encoding), "\t"))
    return _records(path, notify, encoding)


def _first_lines(path: Path, encoding: str | None) -> list[str]:
    with path.open("rb") as stream:
        try:
            head = "".join(islice(decode(stream, lambda _: None, encoding), 16))
        except UnreadableFileError:
            return [""]  # The reader of records will say why.
    return re.split(r"[\r\n]", head.lstrip())


def _records(path: Path, notify: Notify, encoding: str | None) -> Iterator[Record]:
    with path.open("rb") as stream:
        for entry in read_entries(stream, str(path), notify, encoding=encoding):
            try:
                yield entry.record()
            except BadRowError as error:
                notify(f"{entry.where}: {error}")


def _annif_tsv(rows: Iterator[tuple[int, list[str]]]) -> Iterator[Record]:
    for line, (text, *uris) in rows:
        yield Record(id=line, text=text, subjects=tuple(" ".join(uris).split()))


def _annif_csv(rows: Iterator[tuple[int, list[str]]]) -> Iterator[Record]:
    headings = [heading.lower() for heading in next(rows)[1]]
    for line, cells in rows:
        row = dict(zip(headings, cells, strict=False))
        yield Record(
            id=row.get("document_id") or line,
            title=row.get("title"),
            abstract=row.get("abstract"),
            text=row.get("text"),
            subjects=tuple(row.get("subject_uris", "").split()),
        )


def _folder(folder: Path, notify: Notify, encoding: str | None) -> Iterator[Record]:
    """Reads each `.txt` with the subjects beside it, and any other file as records."""
    paths = [path for path in sorted(folder.iterdir()) if not path.name.startswith(".")]
    texts = {path.stem for path in paths if path.suffix == ".txt"}
    for path in paths:
        if path.suffix == ".txt":
            subjects = tuple(_subjects_beside(path, notify, encoding))
            yield Record(id=path.name, text=read_text(path, notify, encoding), subjects=subjects)
        elif path.stem not in texts and path.is_file():
            try:
                yield from _read(path, notify, encoding)
            except UnreadableFileError as error:
                notify(str(error))


def _subjects_beside(text: Path, notify: Notify, encoding: str | None) -> list[str]:
    """Each line of such a file starts with a URI or a label."""
    for path in map(text.with_suffix, _SUBJECT_SUFFIXES):
        if path.exists():
            rows = table_rows(path, read_text(path, notify, encoding), "\t")
            return [next(filter(None, cells)) for _, cells in rows]
    return []
