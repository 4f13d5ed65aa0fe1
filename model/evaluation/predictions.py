"""Predictions made elsewhere: `hyans predict` results, or rows of an id and a list of strings."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson

from model.errors import HyansError
from model.evaluation.matching import Prediction
from model.records.record import Record

_SHAPE = 'predictions are JSON Lines of {"id": ..., "keyphrases": [...]}'


class PredictionsFile:
    """Hands each gold record its row. Records that share an id take its rows in order."""

    def __init__(self, path: Path, gold: Iterable[Record]) -> None:
        wanted = Counter(str(record.id) for record in gold)
        self._rows: defaultdict[str, deque[list[Prediction]]] = defaultdict(deque)
        for where, record_id, phrases in _read(path):
            if record_id not in wanted:
                continue
            if len(self._rows[record_id]) == wanted[record_id]:
                raise HyansError(f"{where}: one row too many has the id {record_id!r}")
            self._rows[record_id].append(phrases)

    def take(self, record: Record) -> list[Prediction] | None:
        rows = self._rows[str(record.id)]
        return rows.popleft() if rows else None


def _read(path: Path) -> Iterator[tuple[str, str, list[Prediction]]]:
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                where = f"{path}:{number}"
                try:
                    yield where, *_parse(orjson.loads(line))
                except orjson.JSONDecodeError:
                    raise HyansError(f"{where}: not JSON; {_SHAPE}") from None
                except ValueError as error:
                    raise HyansError(f"{where}: {error}") from None


def _parse(row: Any) -> tuple[str, list[Prediction]]:
    match row:
        case {"id": record_id, "keyphrases": list(phrases)}:
            return str(record_id), [_prediction(phrase) for phrase in phrases]
    raise ValueError(f"no id or no list of keyphrases; {_SHAPE}")


def _prediction(phrase: Any) -> Prediction:
    match phrase:
        case {"text": str(text), "score": int(score) | float(score)} if 0 <= score <= 1:
            return Prediction(text, score)
        case str(text) | {"text": str(text)}:  # A score that is no probability has no calibration.
            return Prediction(text)
    raise ValueError('a keyphrase is neither a string nor an object with "text"')
