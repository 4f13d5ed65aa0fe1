"""The verdicts on absent phrases, joined to the records that they were given on."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from model.errors import HyansError
from model.record import Record
from model.storage import checksum

VERDICTS_FILE = Path(__file__).with_name("verdicts.tsv")
ACCEPTED, WRONG = "A", "W"  # As in rubric.md.

Verdicts = dict[Record, dict[str, str]]  # For each record, the letter of each of its phrases.


def record_key(record: Record) -> str:
    """Stands for a record in the file, which may not hold the records' own text."""
    text = f"{record.title or ''}\n{record.abstract or ''}"
    return checksum(text.encode())[:12]


def verdicts_on(records: Iterable[Record], file: Path) -> Verdicts:
    """Finds the verdicts on these records, and on their titles alone.

    Every judged record must be among them, or a ranker would be fitted to a part unnoticed.
    """
    by_key: dict[str, dict[str, str]] = defaultdict(dict)
    with file.open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            by_key[row["record"]][row["phrase"]] = row["verdict"]
    verdicts = {}
    for record in records:
        for shown in Record(None, record.title, record.abstract), Record(None, record.title):
            if letters := by_key.pop(record_key(shown), None):
                verdicts[shown] = letters
    if by_key:
        raise HyansError(f"the files lack {len(by_key):,} of the records that {file} judges")
    return verdicts
