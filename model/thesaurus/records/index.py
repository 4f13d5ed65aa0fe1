"""A library's indexed records, arranged so that a new record finds those like it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from model.arrays import Floats, Ints, Lists
from model.record import Record
from model.text.tokens import Tokeniser
from model.thesaurus.document import Document
from model.thesaurus.labels.index import LabelIndex
from model.thesaurus.labels.matching import exact_mentions, loose_mentions
from model.thesaurus.labels.vectors import record_vectors
from model.thesaurus.records.regression import Regression, fit_regression
from model.thesaurus.records.terms import Counted, TermTable, Weighted, count_terms
from model.towers.towers import Towers

_CHUNK = 128


class Reliability(NamedTuple):
    """For each concept, how many records mention it, and how many of those were given it."""

    mentioned: Ints
    assigned: Ints

    def add(self, mentioned: Ints, subjects: Ints) -> None:
        self.mentioned[mentioned] += 1  # Once for each concept, however often it is listed.
        self.assigned[np.intersect1d(mentioned, subjects)] += 1


class RecordIndex(NamedTuple):
    subjects: Lists  # The concepts of each record.
    counts: Ints  # [concepts]: the records that have each
    exact: Reliability
    loose: Reliability
    terms: TermTable
    postings: Lists  # The records that have each term.
    posting_weights: Floats  # Beside the items of `postings`.
    regression: Regression
    vectors: Floats  # [records, size], with a size of 0 for a model without towers
    assigned: Ints  # The concepts that any record has, ascending.
    vector_sums: Floats  # [assigned, size]: over the records of each

    @property
    def size(self) -> int:
        return len(self.vectors)


def index_records(
    records: Sequence[Record],
    subjects: Lists,
    labels: LabelIndex,
    tokeniser: Tokeniser,
    towers: Towers | None,
    advance: Callable[[int], None],
) -> RecordIndex:
    """Reads each record once, without the network. `advance` is told how many more are done."""
    concept_count = len(labels.main_forms)
    exact, loose = (Reliability(*np.zeros((2, concept_count), np.int64)) for _ in range(2))
    counted: list[Counted] = []
    vectors = np.zeros((len(records), towers.size if towers else 0), np.float32)
    for start in range(0, len(records), _CHUNK):
        chunk = records[start : start + _CHUNK]
        documents = [Document.without_phrases(record, tokeniser) for record in chunk]
        for number, document in enumerate(documents, start):
            mentioned = labels.concepts[exact_mentions(labels, document).forms]
            exact.add(mentioned, subjects.row(number))
            loose.add(labels.concepts[loose_mentions(labels, document).forms], subjects.row(number))
            counted.append(count_terms(document, mentioned))
        if towers:
            vectors[start : start + _CHUNK] = record_vectors(documents, towers)
        advance(len(chunk))

    terms = TermTable.of(counted)
    weighted = [terms.weigh(record) for record in counted]
    counts = np.bincount(subjects.items, minlength=concept_count)
    assigned = np.flatnonzero(counts)
    vector_sums = np.zeros((len(assigned), vectors.shape[1]), np.float32)
    for number, vector in enumerate(vectors):
        vector_sums[assigned.searchsorted(subjects.row(number))] += vector
    postings, posting_weights = _postings(weighted, len(terms.terms))
    return RecordIndex(
        subjects=subjects,
        counts=counts,
        exact=exact,
        loose=loose,
        terms=terms,
        postings=postings,
        posting_weights=posting_weights,
        regression=fit_regression(weighted, subjects, terms.rarities[:-1], counts),
        vectors=vectors,
        assigned=assigned,
        vector_sums=vector_sums,
    )


def _postings(records: list[Weighted], term_count: int) -> tuple[Lists, Floats]:
    ids = np.concatenate([record.ids for record in records])
    weights = np.concatenate([record.weights for record in records])
    owners = np.arange(len(records), dtype=np.int32).repeat([len(r.ids) for r in records])
    return Lists.of(ids, owners, term_count), Lists.of(ids, weights, term_count).items
