"""The unit of work: a batch of entries in, its encoded results and their tally out."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from model.formats.reading import Entry
from model.formats.rows import BadRowError, DeletedRecordError
from model.record import Record
from service.bulk.writers import Writer
from service.engine.engine import Engine
from service.engine.options import Options
from service.engine.results import Notice, Result, failed, skipped

BATCH_RECORDS = 128  # Enough for the engine to sort into model batches of even length.
BATCH_CHARACTERS = 1_000_000

UNREADABLE = "unreadable"
INTERNAL_ERROR = "internal_error"
FAULTS = (UNREADABLE, INTERNAL_ERROR)  # The error codes that make the exit status 1.


@dataclass(frozen=True, slots=True)
class Finished:
    data: bytes
    tally: Counter[str]  # Of `ok`, `skipped` and each error code.
    faults: list[str]
    model: str | None


def batched(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    characters = 0
    for entry in entries:
        batch.append(entry)
        characters += entry.characters
        if len(batch) == BATCH_RECORDS or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def process(batch: list[Entry], engine: Engine, options: Options, writer: Writer) -> Finished:
    read = [_read(entry, engine.fingerprint) for entry in batch]
    answers = iter(_predict([item for item in read if isinstance(item, Record)], engine, options))
    results = [next(answers) if isinstance(item, Record) else item for item in read]
    errors = [error for result in results if (error := result["error"])]
    tally = Counter(r["error"]["code"] if r["error"] else r["status"] for r in results)
    faults = [error["message"] for error in errors if error["code"] in FAULTS]
    return Finished(writer.encode(results), tally, faults, engine.fingerprint)


def _read(entry: Entry, model: str) -> Record | Result:
    try:
        return entry.record()
    except BadRowError as error:
        record_id = entry.fallback_id if error.record_id is None else error.record_id
        if isinstance(error, DeletedRecordError):
            notice = Notice(code="deleted", message="The record is marked as deleted.")
            return skipped(record_id, model, [notice])
        return failed(record_id, model, UNREADABLE, f"{entry.file}, line {entry.row.line}: {error}")


def _predict(records: list[Record], engine: Engine, options: Options) -> list[Result]:
    """A record that breaks the model must not block every resumption of the run."""
    try:
        return engine.predict(records, options)
    except Exception:
        engine.predict([Record(title="Is the model itself still sound?")], options)
        return [_predict_alone(record, engine, options) for record in records]


def _predict_alone(record: Record, engine: Engine, options: Options) -> Result:
    try:
        return engine.predict([record], options)[0]
    except Exception as error:
        logging.getLogger("hyans").exception("The model failed on a record")
        message = f"the model failed on record {record.id} ({type(error).__name__})"
        return failed(record.id, engine.fingerprint, INTERNAL_ERROR, message, retryable=True)
