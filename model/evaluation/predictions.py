"""Predictions made elsewhere: `hyans predict` results, or rows of an id and a list of strings."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

from model.errors import HyansError
from model.evaluation.matching import Prediction
from model.formats.common.cursor import Cursor
from model.formats.common.encodings import decode
from model.formats.common.rows import BadRowError, Notify, UnreadableFileError
from model.formats.json.values import line_values
from model.record import Record

ListName = Literal["keyphrases", "subjects"]
_TEXT_KEYS = {"keyphrases": "text", "subjects": "uri"}


class PredictionsFile:
    """Hands each gold record its row. Records that share an id take its rows in order."""

    def __init__(
        self, path: Path, gold: Iterable[Record], notify: Notify, name: ListName = "keyphrases"
    ) -> None:
        wanted = Counter(str(record.id) for record in gold)
        self._rows: defaultdict[str, deque[list[Prediction]]] = defaultdict(deque)
        for where, record_id, phrases in _read(path, notify, name):
            if record_id not in wanted:
                continue
            if len(self._rows[record_id]) == wanted[record_id]:
                raise HyansError(f"{where}: one row too many has the id {record_id!r}")
            self._rows[record_id].append(phrases)

    def take(self, record: Record) -> list[Prediction] | None:
        rows = self._rows[str(record.id)]
        return rows.popleft() if rows else None


def _read(
    path: Path, notify: Notify, name: ListName
) -> Iterator[tuple[str, str, list[Prediction]]]:
    """Unlike a bad row of gold, a bad row here stops the run: it would lower the scores."""
    with path.open("rb") as stream:
        cursor = Cursor(decode(stream, lambda message: notify(f"{path}: {message}")))
        try:
            for line, row, *_ in line_values(cursor):
                yield f"{path}:{line}", *_parse(row, name)
        except BadRowError as error:
            shape = f'predictions are JSON Lines of {{"id": ..., "{name}": [...]}}'
            raise HyansError(f"{path}:{line}: {error}; {shape}") from None
        except UnreadableFileError as error:
            raise HyansError(f"{path}: {error}") from None
    if cursor.damage:
        raise HyansError(f"{path}: {cursor.damage}")


def _parse(row: Any, name: ListName) -> tuple[str, list[Prediction]]:
    if isinstance(row, BadRowError):
        raise row
    if not (isinstance(row, dict) and "id" in row and isinstance(row.get(name), list)):
        raise BadRowError(f"no id or no list of {name}")
    return str(row["id"]), [_prediction(item, name) for item in row[name]]


def _prediction(item: Any, name: ListName) -> Prediction:
    key = _TEXT_KEYS[name]
    text, score = (item.get(key), item.get("score")) if isinstance(item, dict) else (item, None)
    if not isinstance(text, str):
        kind = name.removesuffix("s")
        raise BadRowError(f'a {kind} is neither a string nor an object with "{key}"')
    # A score that is no probability has no calibration.
    return Prediction(text, score if isinstance(score, int | float) and 0 <= score <= 1 else None)
