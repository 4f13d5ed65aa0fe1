"""Records with their keyphrases, for training and evaluation."""

import gzip
import lzma
from collections.abc import Callable, Iterator
from pathlib import Path

import orjson

from model.records.record import Record


def read_labelled(path: Path, report: Callable[[str], None]) -> Iterator[Record]:
    """The usable records of a file; each other row is reported as `file:line: why`."""
    opener = {".gz": gzip.open, ".xz": lzma.open}.get(path.suffix, open)
    with opener(path, "rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                row = orjson.loads(line)
                record = Record(
                    row.get("id", f"{path}:{number - 1}"),
                    row.get("title"),
                    row.get("abstract"),
                    row.get("text"),
                    tuple(row.get("keyphrases") or ()),
                )
            except (ValueError, AttributeError, TypeError):
                report(f"{path}:{number}: not a JSON record")
                continue
            if record.fields() and record.keyphrases:
                yield record
            else:
                report(f"{path}:{number}: no text or no keyphrases")
