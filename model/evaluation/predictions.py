"""Predictions made elsewhere: `hyans predict` results, or rows of an id and a list of strings."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from model.errors import HyansError
from model.evaluation.matching import Prediction
from model.formats.cursor import Cursor
from model.formats.decoding import decode
from model.formats.json_values import line_values
from model.formats.rows import BadRowError, Notify, UnreadableFileError
from model.record import Record

_SHAPE = 'predictions are JSON Lines of {"id": ..., "keyphrases": [...]}'


class PredictionsFile:
    """Hands each gold record its row. Records that share an id take its rows in order."""

    def __init__(self, path: Path, gold: Iterable[Record], notify: Notify) -> None:
        wanted = Counter(str(record.id) for record in gold)
        self._rows: defaultdict[str, deque[list[Prediction]]] = defaultdict(deque)
        for where, record_id, phrases in _read(path, notify):
            if record_id not in wanted:
                continue
            if len(self._rows[record_id]) == wanted[record_id]:
                raise HyansError(f"{where}: one row too many has the id {record_id!r}")
            self._rows[record_id].append(phrases)

    def take(self, record: Record) -> list[Prediction] | None:
        rows = self._rows[str(record.id)]
        return rows.popleft() if rows else None


def _read(path: Path, notify: Notify) -> Iterator[tuple[str, str, list[Prediction]]]:
    """Unlike a bad row of gold, a bad row here stops the run: it would lower the scores."""
    with path.open("rb") as stream:
        cursor = Cursor(decode(stream, lambda message: notify(f"{path}: {message}")))
        try:
            for line, row in line_values(cursor):
                yield f"{path}:{line}", *_parse(row)
        except BadRowError as error:
            raise HyansError(f"{path}:{line}: {error}; {_SHAPE}") from None
        except UnreadableFileError as error:
            raise HyansError(f"{path}: {error}") from None
    if cursor.damage:
        raise HyansError(f"{path}: {cursor.damage}")


def _parse(row: Any) -> tuple[str, list[Prediction]]:
    match row:
        case BadRowError():
            raise row
        case {"id": record_id, "keyphrases": list(phrases)}:
            return str(record_id), [_prediction(phrase) for phrase in phrases]
    raise BadRowError("no id or no list of keyphrases")


def _prediction(phrase: Any) -> Prediction:
    match phrase:
        case {"text": str(text), "score": int(score) | float(score)} if 0 <= score <= 1:
            return Prediction(text, score)
        case str(text) | {"text": str(text)}:  # A score that is no probability has no calibration.
            return Prediction(text)
    raise BadRowError('a keyphrase is neither a string nor an object with "text"')
