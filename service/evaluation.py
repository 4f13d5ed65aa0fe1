"""Gold files scored against the engine that serves, or against a file of predictions."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rich.console import Console
from rich.progress import track

from model.errors import HyansError
from model.evaluation.coverage import Embed
from model.evaluation.matching import Prediction
from model.evaluation.predictions import PredictionsFile
from model.formats.labelled import read_labelled
from model.record import Record
from service.engine.options import Options
from service.engine.results import Result

if TYPE_CHECKING:  # A file of predictions is scored without loading ONNX Runtime.
    from service.engine.engine import Engine

CHUNK = 256


class Answers(NamedTuple):
    """For each record of a gold file, the whole ranking and the phrases that are really given."""

    rankings: list[list[Prediction]]
    cuts: list[list[Prediction]]


def read_gold(path: Path, *, title_only: bool = False) -> list[Record]:
    records = list(read_labelled(path, _warn))
    if title_only:
        if untitled := sum(not record.title for record in records):
            _warn(f"{path}: left out for want of a title: {untitled} of {len(records)} records")
        records = [replace(r, abstract=None, text=None) for r in records if r.title]
    if not records:
        raise HyansError(f"{path}: no record has both text and keyphrases")
    return records


def ask_engine(
    engine: "Engine", gold: str, records: Sequence[Record], beam_width: int | None
) -> Answers:
    """Asks twice, as a caller would, so that the cut that is scored is the cut that is served."""
    ranked: list[Result] = []
    cut: list[Result] = []
    console = Console(stderr=True)
    for start in track(
        range(0, len(records), CHUNK),
        "Predicting",
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ):
        ranked += engine.predict(records[start : start + CHUNK], whole_ranking(beam_width))
        cut += engine.predict(records[start : start + CHUNK], Options(beam_width=beam_width))
    if unanswered := sum(result["status"] != "ok" for result in cut):
        _warn(f"{gold}: skipped by the model, so scoring 0: {unanswered} of {len(cut)} records")
    return Answers(list(map(predictions_of, ranked)), list(map(predictions_of, cut)))


def read_predictions(path: Path, gold: Iterable[list[Record]]) -> PredictionsFile:
    return PredictionsFile(path, (record for records in gold for record in records), _warn)


def ask_file(predictions: PredictionsFile, gold: str, records: Sequence[Record]) -> Answers:
    rows = [predictions.take(record) for record in records]
    missing = [record.id for record, row in zip(records, rows, strict=True) if row is None]
    if len(missing) == len(records):
        raise HyansError(f"{gold}: no prediction has any of its ids, such as {missing[0]!r}")
    if missing:
        count = f"{len(missing)} of {len(records)} records"
        _warn(f"{gold}: without a prediction, so scoring 0: {count}, first {missing[0]!r}")
    given = [row or [] for row in rows]
    return Answers(given, given)


def load_phrase_encoder(device: str, threads: int) -> Embed:
    try:
        from model.evaluation.bert import PhraseEncoder
    except ModuleNotFoundError as error:
        raise HyansError(f"--uck needs {error.name}: pip install '.[uck]' in a clone") from None
    return PhraseEncoder(device, threads)


def whole_ranking(beam_width: int | None) -> Options:
    return Options(min_score=0, max_present=100, max_absent=100, beam_width=beam_width)


def predictions_of(result: Result) -> list[Prediction]:
    return [Prediction(phrase["text"], phrase["score"]) for phrase in result["keyphrases"]]


def _warn(message: str) -> None:
    print(message, file=sys.stderr)
