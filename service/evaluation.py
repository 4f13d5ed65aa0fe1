"""Gold files scored against the engine that serves, or against a file of predictions."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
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
from model.thesaurus.concepts import Concept
from model.thesaurus.files.corpora import read_indexed
from model.thesaurus.loading import load_concepts
from service.engine.options import Options
from service.engine.results import Result

if TYPE_CHECKING:  # A file of predictions is scored without loading ONNX Runtime.
    from service.engine.engine import Engine

CHUNK = 256


class Answers(NamedTuple):
    """For each record of a gold file, the whole ranking and what is really given."""

    rankings: list[list[Prediction]]
    cuts: list[list[Prediction]]


# From the name of a gold file and its records to their phrases and subjects, where there are any.
Ask = Callable[[str, Sequence[Record]], tuple[Answers | None, Answers | None]]


def read_gold_files(
    names: list[str], thesaurus: Path | None, *, title_only: bool, encoding: str | None
) -> dict[str, list[Record]]:
    """Reads records with keyphrases or, given a thesaurus, with subjects from it."""
    read = read_gold
    if thesaurus:
        read = partial(_read_indexed_gold, concepts=load_concepts(thesaurus, lambda _: None))
    return {name: read(Path(name), title_only=title_only, encoding=encoding) for name in names}


def read_gold(path: Path, *, title_only: bool = False, encoding: str | None = None) -> list[Record]:
    """Reads the records of a file that have keyphrases."""
    records = list(read_labelled(path, _warn, encoding=encoding))
    if records := _titles(path, records) if title_only else records:
        return records
    raise HyansError(f"{path}: no record has both text and keyphrases")


def _read_indexed_gold(
    path: Path, *, concepts: list[Concept], title_only: bool = False, encoding: str | None = None
) -> list[Record]:
    """Reads the records of a file or folder that have subjects from a thesaurus."""
    indexed = read_indexed([path], concepts, _warn, encoding)
    for remark in indexed.remarks():
        _warn(f"{path}: {remark}")
    if records := _titles(path, indexed.records) if title_only else indexed.records:
        return records
    raise HyansError(f"{path}: no record has both text and a subject from the thesaurus")


def _titles(path: Path, records: list[Record]) -> list[Record]:
    if untitled := sum(not record.title for record in records):
        _warn(f"{path}: left out for want of a title: {untitled} of {len(records)} records")
    return [replace(record, abstract=None, text=None) for record in records if record.title]


def ask_engine(
    engine: "Engine", gold: str, records: Sequence[Record], beam_width: int | None
) -> Answers:
    """Gives the phrases of a model with default options."""
    return answers_of(engine, gold, records, Options(beam_width=beam_width))[0]


def answers_of(
    engine: "Engine", gold: str, records: Sequence[Record], options: Options
) -> tuple[Answers, Answers]:
    """Gives phrases and subjects. The network runs once, and the engine then answers twice, so
    that the cut that is scored is the cut that is served with these options."""
    everything = whole_ranking(options.beam_width, options.thesaurus)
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
        jobs = [engine.prepare(record, options) for record in records[start : start + CHUNK]]
        scores = engine.score_phrases(jobs)
        cut += engine.present(jobs, scores)
        ranked += engine.present([replace(job, options=everything) for job in jobs], scores)
    if unanswered := sum(result["status"] != "ok" for result in cut):
        _warn(f"{gold}: skipped by the model, so scoring 0: {unanswered} of {len(cut)} records")
    phrases = Answers(list(map(predictions_of, ranked)), list(map(predictions_of, cut)))
    return phrases, Answers(list(map(_subjects_of, ranked)), list(map(_subjects_of, cut)))


def file_asker(path: Path, gold: Iterable[list[Record]], *, of_subjects: bool) -> Ask:
    """Answers from a file of predictions, with either its subjects or its phrases."""
    every_record = (record for records in gold for record in records)
    file = PredictionsFile(path, every_record, _warn, "subjects" if of_subjects else "keyphrases")

    def ask(name: str, records: Sequence[Record]) -> tuple[Answers | None, Answers | None]:
        answers = _ask_file(file, name, records)
        return (None, answers) if of_subjects else (answers, None)

    return ask


def _ask_file(predictions: PredictionsFile, gold: str, records: Sequence[Record]) -> Answers:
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


def whole_ranking(beam_width: int | None, thesaurus: str | None = None) -> Options:
    return Options(
        min_score=0, max_present=100, max_absent=100, beam_width=beam_width, thesaurus=thesaurus
    )


def predictions_of(result: Result) -> list[Prediction]:
    return [Prediction(phrase["text"], phrase["score"]) for phrase in result["keyphrases"]]


def _subjects_of(result: Result) -> list[Prediction]:
    return [Prediction(subject["uri"], subject["score"]) for subject in result.get("subjects", [])]


def _warn(message: str) -> None:
    print(message, file=sys.stderr)
