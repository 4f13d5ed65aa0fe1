"""The unit of work: a batch of entries in, its part of the output out."""

import logging
from collections.abc import Iterable, Iterator

from model.formats.common.rows import BadRowError, DeletedRecordError, Entry
from model.record import Record
from service.bulk.outcomes import INTERNAL_ERROR, UNREADABLE, Outcome, OutputChunk
from service.bulk.task import Task, load_engine
from service.engine.engine import Engine
from service.engine.options import Options
from service.engine.results import Notice, Result, failed, skipped

BATCH_RECORDS = 128  # Enough for the engine to sort into model batches of even length.
BATCH_CHARACTERS = 1_000_000

_DELETED = Notice(code="deleted", message="The record is marked as deleted.")
_ALREADY_INDEXED = Notice(code="already_indexed", message="The record already has keywords.")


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


def process(batch: list[Entry], task: Task) -> OutputChunk:
    """Reads each entry's record, runs the model on those that need it, and encodes the results."""
    engine = load_engine(task.engine)
    readings = [_read(entry, engine.fingerprint, task.skip_indexed) for entry in batch]
    records = [reading for reading in readings if isinstance(reading, Record)]
    predictions = iter(_predict(records, engine, task.options))
    outcomes = [
        Outcome(entry, next(predictions), reading)
        if isinstance(reading, Record)
        else Outcome(entry, reading)
        for entry, reading in zip(batch, readings, strict=True)
    ]
    return task.writer.encode(outcomes)


def _read(entry: Entry, model: str, skip_indexed: bool) -> Record | Result:
    """The entry's record or, if the model is not to see it, its result."""
    try:
        record = entry.record()
    except BadRowError as error:
        record_id = entry.fallback_id if error.record_id is None else error.record_id
        if isinstance(error, DeletedRecordError):
            return skipped(record_id, model, [_DELETED])
        return failed(record_id, model, UNREADABLE, f"{entry.file}, line {entry.row.line}: {error}")
    if skip_indexed and (record.keyphrases or record.subjects):
        return skipped(record.id, model, [_ALREADY_INDEXED])
    return record


def _predict(records: list[Record], engine: Engine, options: Options) -> list[Result]:
    """Lets a record that breaks the model fail alone, or it would stop every resumed run too."""
    try:
        return engine.predict(records, options)
    except Exception:
        # If this fails as well, the fault is not a record's, and the run ends.
        engine.predict([Record(title="A title that any working model can read")], options)
        return [_predict_alone(record, engine, options) for record in records]


def _predict_alone(record: Record, engine: Engine, options: Options) -> Result:
    try:
        return engine.predict([record], options)[0]
    except Exception as error:
        logging.getLogger("hyans").exception("The model failed on a record")
        message = f"the model failed on record {record.id} ({type(error).__name__})"
        return failed(record.id, engine.fingerprint, INTERNAL_ERROR, message, retryable=True)
