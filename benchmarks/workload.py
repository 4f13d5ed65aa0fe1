"""What a run measures: the records, the model and the device."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path

import orjson

from model.errors import HyansError
from model.formats.common.rows import BadRowError
from model.formats.reading import read_entries
from model.record import Record
from service.engine.engine import Engine

WARM_UP = 64


class CannotMeasureError(HyansError):
    """This machine or these records do not allow a row; the other rows go on."""


@dataclass(frozen=True)
class Workload:
    sample: list[Record]
    size: int  # Records for a typical row; the other rows take a multiple or a share.
    model: Path | None
    device: str

    def records(self, how_many: int) -> list[Record]:
        """Repeats the sample as needed, with more trailing spaces each time to defeat the cache."""
        rounds = (_padded(record, spaces) for spaces in count() for record in self.sample)
        return list(islice(rounds, how_many))

    def warm_up_and_records(self, how_many: int) -> tuple[list[Record], list[Record]]:
        records = self.records(WARM_UP + how_many)
        return records[:WARM_UP], records[WARM_UP:]

    def share(self, divisor: int) -> int:
        """Gives the number of records for a row that takes a fraction of the usual."""
        return max(1, self.size // divisor)

    def labelled(self) -> list[Record]:
        if records := [record for record in self.sample if record.keyphrases]:
            return records
        raise CannotMeasureError("the records have no keyphrases")

    def engine(self) -> Engine:
        return Engine(self.model, self.device, threads=1)

    def flags(self) -> list[str]:
        return ["--device", self.device, *(["--model", str(self.model)] if self.model else [])]


def read_sample(paths: Iterable[Path], at_most: int) -> list[Record]:
    """Reads the files' first records that have text, leaving out repeats."""
    distinct: dict[tuple[str, ...], Record] = {}
    for record in (record for path in paths for record in _read(path)):
        if texts := tuple(text.rstrip() for text in record.fields().values()):
            distinct.setdefault(texts, record)
        if len(distinct) == at_most:
            break
    if not distinct:
        raise HyansError("the files hold no record with text")
    return list(distinct.values())


def batches_of(records: Sequence[Record], size: int) -> list[Sequence[Record]]:
    return [records[start : start + size] for start in range(0, len(records), size)]


def as_json(record: Record) -> bytes:
    return orjson.dumps(record.fields())


def _read(path: Path) -> Iterator[Record]:
    with path.open("rb") as stream:
        for entry in read_entries(stream, str(path), lambda why: print(why, file=sys.stderr)):
            with suppress(BadRowError):
                yield entry.record()


def _padded(record: Record, spaces: int) -> Record:
    name, text = record.fields().popitem()
    return replace(record, **{name: text + " " * spaces})
