"""What a run measures: the records, the model and the device."""

import sys
from collections.abc import Iterable, Iterator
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
    size: int  # Records for a typical row; cheaper and dearer rows take multiples of it.
    model: Path | None
    device: str

    def records(self, how_many: int) -> list[Record]:
        """Goes round the sample as often as it takes. No two are equal, so none is cached."""
        rounds = (_padded(record, spaces) for spaces in count() for record in self.sample)
        return list(islice(rounds, how_many))

    def warm_up_and_records(self, how_many: int) -> tuple[list[Record], list[Record]]:
        records = self.records(WARM_UP + how_many)
        return records[:WARM_UP], records[WARM_UP:]

    def share(self, divisor: int) -> int:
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
    """The first records that have text, without repeats."""
    distinct: dict[tuple[str, ...], Record] = {}
    for record in (record for path in paths for record in _read(path)):
        if texts := tuple(text.rstrip() for text in record.fields().values()):
            distinct.setdefault(texts, record)
        if len(distinct) == at_most:
            break
    if not distinct:
        raise HyansError("the files hold no record with text")
    return list(distinct.values())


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
