"""Records with their keyphrases, for training and evaluation."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from model.formats.common.cursor import Cursor
from model.formats.common.encodings import decode
from model.formats.common.labels import tidy_labels
from model.formats.common.rows import BadRowError, Entry, UnreadableFileError
from model.formats.common.unpacking import COMPRESSED_SUFFIXES
from model.formats.reading import read_entries
from model.record import Record

_PAIRED = re.compile(r"(?P<stem>.*)_(?P<side>src|trg)\.txt(?:\.\w+)?")
_notify = logging.getLogger("hyans").warning


def read_labelled(
    path: Path, report: Callable[[str], None], encoding: str | None = None
) -> Iterator[Record]:
    """The usable records of a file; each other row is reported as `file:line: why`.

    KP20k's `*_src.txt` takes its labels from the `*_trg.txt` beside it.
    """
    return (record for _, record in read_placed(path, report, encoding))


def read_placed(
    path: Path, report: Callable[[str], None], encoding: str | None = None
) -> Iterator[tuple[str, Record]]:
    """The records that `read_labelled` gives, each with its `file:line`."""
    pair = _PAIRED.fullmatch(path.name)
    if pair and pair["side"] == "trg":
        report(f"{path}:1: holds only labels, and is read along with {pair['stem']}_src.txt")
        return
    if pair:
        entries = _with_targets(path, pair["stem"], encoding)
    else:
        entries = ((entry, ()) for entry in _entries(path, encoding))
    for entry, labels in entries:
        try:
            yield entry.where, _usable(entry.record(), labels)
        except BadRowError as error:
            report(f"{entry.where}: {error}")


def _entries(path: Path, encoding: str | None) -> Iterator[Entry]:
    with path.open("rb") as stream:
        yield from read_entries(stream, str(path), _notify, encoding=encoding)


def _usable(record: Record, labels: tuple[str, ...]) -> Record:
    if not record.fields():
        raise BadRowError("no title, abstract or text")
    if not (labels or record.keyphrases):
        raise BadRowError("no keyphrases")
    return replace(record, keyphrases=labels) if labels else record


def _with_targets(
    source: Path, stem: str, encoding: str | None
) -> Iterator[tuple[Entry, tuple[str, ...]]]:
    target = _target_beside(source, stem)
    mismatch = f"{source} and {target.name} must have a line for each record, but differ in length"
    with target.open("rb") as stream:
        targets, line = Cursor(decode(stream, _notify, encoding)), 0
        for entry in _entries(source, encoding):
            for _ in range(entry.row.line - line):  # Blank source lines have their targets too.
                if not (labels := targets.read_line()):
                    raise UnreadableFileError(mismatch)
            line = entry.row.line
            yield entry, tidy_labels(labels.replace("<peos>", ";").split(";"))
        if targets.next_visible():
            raise UnreadableFileError(mismatch)


def _target_beside(source: Path, stem: str) -> Path:
    for suffix in ("", *COMPRESSED_SUFFIXES):
        if (target := source.with_name(f"{stem}_trg.txt{suffix}")).exists():
            return target
    raise UnreadableFileError(f"{source}: its labels belong in {stem}_trg.txt, which is missing")
