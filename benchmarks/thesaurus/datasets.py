"""Thesauri with indexed records, and a model that reads each record only once."""

import resource
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from model.errors import HyansError
from model.record import Record
from model.thesaurus.concepts import Concept
from model.thesaurus.document import Document
from model.thesaurus.files.corpora import read_indexed
from model.thesaurus.files.thesauri import read_concepts
from model.thesaurus.index import ModelParts
from model.thesaurus.learning import ReadDocuments

_BATCH = 128


class IndexedCollection:
    """A folder with `thesaurus.*`, `train.*` and `valid.*` or `test.*`, in any format."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.name = folder, folder.name
        self._splits: dict[str, list[Record]] = {}

    def file(self, stem: str) -> Path:
        for path in sorted(self.folder.glob(f"{stem}.*")):
            return path
        raise HyansError(f"{self.folder} has no file {stem}.*")

    @cached_property
    def concepts(self) -> list[Concept]:
        return read_concepts(self.file("thesaurus"), log)

    def records(self, split: str) -> list[Record]:
        if split not in self._splits:
            self._splits[split] = read_indexed([self.file(split)], self.concepts, log).records
        return self._splits[split]


class RememberingModel:
    def __init__(self, parts: ModelParts, read: ReadDocuments) -> None:
        self.parts, self._read = parts, read
        self._documents: dict[tuple[str | None, ...], Document | None] = {}

    def read(self, records: Sequence[Record]) -> list[Document | None]:
        keys = [(record.title, record.abstract, record.text) for record in records]
        new = [key for key in dict.fromkeys(keys) if key not in self._documents]
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            documents = self._read([Record(None, *key) for key in batch])
            self._documents.update(zip(batch, documents, strict=True))
        return [self._documents[key] for key in keys]


def log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def cpu_seconds_of_children() -> float:
    """Of all the processes that this one has started and waited for."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
