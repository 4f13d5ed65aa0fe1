"""Checks that the rows of an unfinished output still stand for the input's records, one for one.

A run resumes by skipping as many records as it has written rows. Another version of hyans may
have cut the same file into other records, and skipping would then lose some or double some.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from model.formats.common.rows import BadRowError, DeletedRecordError, Entry
from model.record import Record
from model.text.cleaning import clean
from service.bulk.outcomes import UNREADABLE, OutputChunk
from service.bulk.state import State
from service.bulk.write_back import share_of_input
from service.bulk.writers import ResultWriter, WrittenRow

_NOT_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


def part_to_keep(
    earlier: State, lines: Iterable[bytes], entries: Iterator[Entry], writer: ResultWriter
) -> State:
    """The state of the longest beginning of the output that can be trusted.

    `lines` are the output's, after its header. A record's own id shows that a row is its row.
    An id made from its position shows nothing, so then the row's phrases must be in its text.
    """
    empty = State(earlier.inputs, earlier.settings, model=earlier.model)
    state = confirmed = empty.after(OutputChunk(writer.header))
    # Where to go back to if a row is wrong: before the last row whose place is certain, since
    # that one may have swallowed the records that follow it.
    fallback = state
    for row in writer.read_rows(lines):
        entry = next(entries, None)
        if entry is None:
            return fallback
        record, is_unreadable = _read(entry)
        has_own_id = record.id != entry.fallback_id
        is_last = state.records + 1 == earlier.records
        if row.id != writer.written_id(record.id) or (row.outcome == UNREADABLE) != is_unreadable:
            return fallback
        if (is_last or not has_own_id) and not _holds_phrases(record, row):
            return fallback
        if has_own_id or entry.ordinal == 0:
            fallback = state
        state = state.after(OutputChunk(row.data, Counter([row.outcome])))
        if has_own_id or row.present:
            confirmed = state
    return confirmed


def written_back_part_to_keep(earlier: State, entries: Iterator[Entry]) -> State:
    """All of the output if as many records still end at the same place in the input; else none."""
    copied = sum(share_of_input(entry) for entry in islice(entries, earlier.records))
    return earlier if copied == earlier.copied else State(earlier.inputs, earlier.settings)


def _read(entry: Entry) -> tuple[Record, bool]:
    """The entry's record, which has only an id if it has no more, and whether it is unreadable."""
    try:
        return entry.record(), False
    except BadRowError as error:
        record_id = entry.fallback_id if error.record_id is None else error.record_id
        return Record(record_id), not isinstance(error, DeletedRecordError)


def _holds_phrases(record: Record, row: WrittenRow) -> bool:
    """Whether the record holds every present phrase of the row, as written or once cleaned."""
    fields = record.fields()
    texts = chain(  # Cleaning is slow, and done only if a phrase is not found without it.
        fields.values(),
        (clean(raw, field, tokenisation=1).text for field, raw in fields.items()),
        (clean(raw, field).text for field, raw in fields.items()),
    )
    missing = [_letters_and_digits(phrase) for phrase in row.present]
    for text in map(_letters_and_digits, texts):
        missing = [phrase for phrase in missing if phrase not in text]
        if not missing:
            break
    return not missing


def _letters_and_digits(text: str) -> str:
    return _NOT_LETTER_OR_DIGIT.sub("", text.casefold())
