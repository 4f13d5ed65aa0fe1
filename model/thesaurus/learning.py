"""Fits the shipped ranker to a library's own practice, from the records that it has indexed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from model.arrays import Ints
from model.record import Record
from model.thesaurus.concepts import Concept
from model.thesaurus.document import Document
from model.thesaurus.index import Findings, ModelParts, ThesaurusIndex
from model.thesaurus.ranking.fitting import BATCH, JudgedRecord, fit, with_best_cut
from model.thesaurus.ranking.ranker import SubjectRanker, ranker_name, table_of

LONGEST_FIELD = 20_000  # Characters that are kept of each field of a record.
# All the records vote. Only so many go through the network, as more would not better the ranker.
MOST_EXAMPLES = 2000
FEWEST_EXAMPLES = 20  # With fewer, the shipped ranker stays as it is.
HELD_OUT_SHARE = 0.2
_MOST_EPOCHS, _MOST_STEPS, _RATE = 30, 5000, 5e-3
_DECAY, _FEW_EXAMPLES = 0.5, 300  # With more examples than these, the weights decay less.
_CHUNK = 128

# Runs the network. None stands for a record that the model does not read, as it is not English.
ReadDocuments = Callable[[Sequence[Record]], list[Document | None]]


class StartStage(Protocol):
    def __call__(self, stage: str, total: int | None = None) -> Callable[[int], None]:
        """Starts a stage, and gives the function that is told how many more records are done."""


def _in_silence(stage: str, total: int | None = None) -> Callable[[int], None]:
    return lambda _: None


@dataclass(frozen=True)
class Learned:
    """All that a learned folder holds. The index can be made again from the rest."""

    concepts: list[Concept]
    records: list[Record]
    rankers: dict[str, SubjectRanker]  # One by its name, or none if there were too few records.
    index: ThesaurusIndex
    held_out_records: int = 0
    held_out_f1: float | None = None  # At 5, in percent.


def learn(
    concepts: list[Concept],
    index: ThesaurusIndex,
    records: Sequence[Record],
    model: ModelParts,
    read: ReadDocuments,
    shipped: dict[str, SubjectRanker],
    progress: StartStage = _in_silence,
) -> Learned:
    """Takes the `index` of the concepts alone, and records whose subjects are their URIs."""
    kept = _distinct(records)
    if not kept:
        return Learned(concepts, [], {}, index)
    index = index.with_records(kept, concepts, model, progress("Reading the records", len(kept)))
    name = ranker_name(towers=model.towers is not None, records=True)
    start = shipped[name]

    numbers = np.random.default_rng(0).permutation(len(kept))[:MOST_EXAMPLES].tolist()
    advance = progress("Running the model", len(numbers))
    examples: list[JudgedRecord] = []
    for first in range(0, len(numbers), _CHUNK):
        chunk = numbers[first : first + _CHUNK]
        documents = dict(zip(chunk, read([kept[number] for number in chunk]), strict=True))
        examples += _examples(index, model, documents, start.inputs)
        advance(len(chunk))
    if len(examples) < FEWEST_EXAMPLES:
        return Learned(concepts, kept, {}, index)

    progress("Fitting the ranker")
    held_out = round(HELD_OUT_SHARE * len(examples))
    f1 = mean_f1(_tuned(start, examples[held_out:]), examples[:held_out])
    ranker = with_best_cut(_tuned(start, examples), examples)
    return Learned(concepts, kept, {name: ranker}, index, held_out, f1)


def example_of(findings: Findings, subjects: Ints, inputs: list[str]) -> JudgedRecord:
    table = table_of(findings.evidence, inputs, len(findings.concepts))
    return JudgedRecord(table, np.isin(findings.concepts, subjects), len(subjects))


def mean_f1(ranker: SubjectRanker, examples: Sequence[JudgedRecord]) -> float:
    """Gives F1@5 in percent, as `hyans evaluate` defines it."""
    values = []
    for example in examples:
        best = example.is_right[np.argsort(-ranker.scores(example.table))[:5]]
        values.append(2 * best.sum() / (len(best) + example.subject_count))
    return 100 * float(np.mean(values))


def _distinct(records: Sequence[Record]) -> list[Record]:
    """Joins records with one text. A copy would tell a record that is left out its own subjects."""
    subjects: dict[Record, dict[str, None]] = {}
    for record in records:
        fields = {name: text[:LONGEST_FIELD] for name, text in record.fields().items()}
        text_alone = Record(None, fields.get("title"), fields.get("abstract"), fields.get("text"))
        subjects.setdefault(text_alone, {}).update(dict.fromkeys(record.subjects))
    return [replace(record, subjects=tuple(uris)) for record, uris in subjects.items()]


def _examples(
    index: ThesaurusIndex,
    model: ModelParts,
    documents: dict[int, Document | None],
    inputs: list[str],
) -> Iterator[JudgedRecord]:
    """Examines indexed records, by their numbers, each as if it were not among them."""
    assert index.records is not None
    read = {number: document for number, document in documents.items() if document}
    found = index.examine(list(read.values()), model.towers, left_out=list(read))
    for number, findings in zip(read, found, strict=True):
        yield example_of(findings, index.records.subjects.row(number), inputs)


def _tuned(start: SubjectRanker, examples: Sequence[JudgedRecord]) -> SubjectRanker:
    rows = sum(len(example.is_right) for example in examples)
    epochs = min(_MOST_EPOCHS, len(examples) // 10)  # A few records are soon learned by heart.
    decay = _DECAY * min(1, _FEW_EXAMPLES / len(examples))
    return fit(start, examples, min(_MOST_STEPS, epochs * rows // BATCH), _RATE, decay)
