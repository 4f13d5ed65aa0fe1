"""Fits the rankers that ship, on cases made to look like what libraries will bring.

They must serve any thesaurus, so besides each whole one they see small parts of it, subdivided
headings made from it, few and many indexed records, titles alone, texts with no title, and records
from another field.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.thesaurus.datasets import IndexedCollection, RememberingModel, log
from benchmarks.thesaurus.headings import with_subdivided_headings
from model.record import Record
from model.thesaurus.concepts import Concept
from model.thesaurus.index import ThesaurusIndex
from model.thesaurus.learning import example_of
from model.thesaurus.ranking.fitting import JudgedRecord, fit, new_ranker, with_best_cut
from model.thesaurus.ranking.ranker import SubjectRanker, ranker_name
from model.towers.towers import Towers

PART_SIZES = (12, 100, 600, 2500)  # In concepts.
INDEXED_SIZES = (15, 100, 400, 1500)  # In records.
_RATE = 3e-3
_OFF_TOPIC_SHARE = 0.12
_LIKELY_PHRASE = 0.3
# What this evidence means depends on a thesaurus's editors, so only records can tell.
_HOUSE_STYLE = ("label_count",)


class Cases:
    """The examples that one dataset gives each ranker."""

    def __init__(self, dataset: IndexedCollection, model: RememberingModel, size: int) -> None:
        self.examples: dict[str, list[JudgedRecord]] = defaultdict(list)
        self.inputs: dict[str, list[str]] = {}
        self._dataset, self._model, self._size = dataset, model, size

    def gather(self, off_topic: Sequence[Record]) -> "Cases":
        concepts, parts = self._dataset.concepts, self._model.parts
        train = self._dataset.records("train")
        size = min(self._size, len(train) // 2)
        strangers = [replace(r, subjects=()) for r in off_topic[: round(_OFF_TOPIC_SHARE * size)]]
        records, indexed = [*_in_all_shapes(train[:size]), *strangers], train[size:]
        index = ThesaurusIndex.of(concepts, parts)
        self._add(index, concepts, records)
        for number, count in enumerate(INDEXED_SIZES):
            share = records[number :: len(INDEXED_SIZES)]
            self._add(index.with_records(indexed[:count], concepts, parts), concepts, share)
        for number, count in enumerate(PART_SIZES):
            part, share = _part_of(concepts, indexed, count), records[number :: len(PART_SIZES)]
            index = ThesaurusIndex.of(part, parts)
            self._add(index, part, share)
            few = _indexed_with(part, indexed)[: INDEXED_SIZES[number // 2]]
            self._add(index.with_records(few, part, parts), part, share[::3])
        self._add_subdivided(records[1::2], indexed[: INDEXED_SIZES[-1]])
        log(f"{self._dataset.name}: examples gathered")
        return self

    def _add_subdivided(self, records: Sequence[Record], indexed: Sequence[Record]) -> None:
        parts = self._model.parts
        headings, both = with_subdivided_headings(self._dataset.concepts, [*records, *indexed])
        if not headings:
            return
        records, few = both[: len(records)], both[len(records) :]
        few = [record for record in few if record.subjects][: INDEXED_SIZES[2]]
        index = ThesaurusIndex.of(headings, parts)
        self._add(index, headings, records)
        self._add(index.with_records(few, headings, parts), headings, records[::2])

    def _add(
        self, index: ThesaurusIndex, concepts: list[Concept], records: Sequence[Record]
    ) -> None:
        towers = self._model.parts.towers
        # Few models lack towers, so their rankers make do with fewer examples.
        for used, some in (
            ((towers, records), (None, records[::3])) if towers else [(None, records)]
        ):
            name = ranker_name(towers=used is not None, records=index.records is not None)
            self.examples[name] += self._examples(name, index, used, concepts, some)

    def _examples(
        self,
        name: str,
        index: ThesaurusIndex,
        towers: Towers | None,
        concepts: list[Concept],
        records: Sequence[Record],
    ) -> Iterator[JudgedRecord]:
        numbers = {concept.uri: number for number, concept in enumerate(concepts)}
        pairs = zip(records, self._model.read(records), strict=True)
        read = [(record, document) for record, document in pairs if document]
        found = index.examine([document for _, document in read], towers)
        for (record, _), findings in zip(read, found, strict=True):
            subjects = np.array([numbers[u] for u in record.subjects if u in numbers], np.int64)
            usable = [one for one in findings.evidence if index.records or one not in _HOUSE_STYLE]
            inputs = self.inputs.setdefault(name, usable)
            example = example_of(findings, subjects, inputs)
            if not record.subjects:
                # Nobody has indexed it with this thesaurus, and a main phrase may well be right.
                kept = findings.evidence["phrase_score"] / 2 < _LIKELY_PHRASE
                example = JudgedRecord(example.table[kept], example.is_right[kept], 0)
            yield example


def gather_cases(
    datasets: list[IndexedCollection], all_fields: Sequence[str], model: RememberingModel, size: int
) -> dict[str, Cases]:
    """A thesaurus's off-topic records are the next dataset's, unless it covers `all_fields`."""
    cases = {}
    for dataset, following in zip(datasets, datasets[1:] + datasets[:1], strict=True):
        is_special = dataset.name not in all_fields and following is not dataset
        off_topic = following.records("train") if is_special else []
        cases[dataset.name] = Cases(dataset, model, size).gather(off_topic)
    return cases


def fit_rankers(cases: list[Cases], names: Sequence[str], steps: int) -> dict[str, SubjectRanker]:
    rankers = {}
    for name in names:
        examples = [example for some in cases for example in some.examples[name]]
        inputs = cases[0].inputs[name]
        if "records" in name:
            ranker = fit(new_ranker(inputs, (64, 32)), examples, steps, _RATE, decay=0.05)
        else:
            # Nothing will tune it, and a small network with small weights carries over best.
            ranker = fit(new_ranker(inputs, (32,)), examples, 2 * steps, _RATE, decay=0.4)
        rankers[name] = with_best_cut(ranker, examples[::3])
    return rankers


def _in_all_shapes(records: Sequence[Record]) -> Iterator[Record]:
    """Cuts one record in nine down to its title, and gives another as one text, as Annif's are."""
    for number, record in enumerate(records):
        if number % 9 == 0 and record.title:
            yield Record(title=record.title, subjects=record.subjects)
        elif number % 9 == 1:
            yield Record(text="\n\n".join(record.fields().values()), subjects=record.subjects)
        else:
            yield record


def _part_of(concepts: list[Concept], records: Sequence[Record], size: int) -> list[Concept]:
    """Draws concepts by how often they are assigned: a small thesaurus holds what is needed."""
    counts = Counter(uri for record in records for uri in record.subjects)
    chances = np.array([counts[concept.uri] for concept in concepts]) ** 0.75
    drawn = np.random.default_rng(size).choice(
        len(concepts), min(size, len(counts)), replace=False, p=chances / chances.sum()
    )
    return [concepts[number] for number in sorted(drawn)]


def _indexed_with(concepts: list[Concept], records: Sequence[Record]) -> list[Record]:
    uris = {concept.uri for concept in concepts}
    reduced = (replace(r, subjects=tuple(u for u in r.subjects if u in uris)) for r in records)
    return [record for record in reduced if record.subjects]
