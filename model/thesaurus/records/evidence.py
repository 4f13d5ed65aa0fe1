"""The evidence for concepts in how a library has indexed other records."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.arrays import Flags, Floats, Ints, group, rows_among
from model.thesaurus.candidates import CandidateConcepts, ConceptEvidence, log_ranks, stretched
from model.thesaurus.document import Document
from model.thesaurus.labels.evidence import LabelEvidence
from model.thesaurus.records.index import RecordIndex, Reliability
from model.thesaurus.records.terms import Weighted, count_terms
from model.thesaurus.sparse import highest

NEIGHBOURS = 40
PROPOSED = 30  # By each kind of neighbour, and by the regression.
_QUERY_TERMS = 48
_MOST_POSTINGS = 15_000  # Bounds the time of a search, however many records there are.
_CLOSEST = 3
_LAST_RANK = 40


class _Votes(NamedTuple):
    """A row for each subject of each of a record's nearest neighbours."""

    concepts: Ints
    shares: Floats  # The neighbour's share of all the votes.
    similarities: Floats  # The neighbour's.
    closeness: float  # The mean similarity of the very closest.


class RecordEvidence:
    """Proposes the subjects of similar records, and those that the regression expects."""

    def __init__(
        self,
        index: RecordIndex,
        document: Document,
        labels: LabelEvidence,
        vector: Floats | None,
        cosines: Floats | None,
        left_out: int | None,
    ) -> None:
        """`vector` and its `cosines` with every indexed record come from the towers, if any.

        If the document is itself an indexed record, `left_out` is its number. All the evidence is
        then what it would be without that record, so that a ranker can learn from it.
        """
        self._index, self._labels, self._vector, self._left_out = index, labels, vector, left_out
        terms = index.terms.weigh(count_terms(document, labels.mentioned))
        self._votes = {"word": self._vote(self._word_similarities(terms), power=2)}
        if cosines is not None:
            self._votes["vector"] = self._vote(cosines, power=8)
        if left_out is None:
            self._own_subjects = np.empty(0, np.int64)
            self._predictions = index.regression.predict(terms)
        else:
            self._own_subjects = index.subjects.row(left_out)
            self._predictions = index.regression.predict_without(
                terms, left_out, self._own_subjects
            )

    def proposed(self) -> list[Ints]:
        best = highest(self._predictions, PROPOSED)
        proposals = [self._index.regression.concepts[best[self._predictions[best] > 0.01]]]
        for votes in self._votes.values():
            concepts = group(votes.concepts)
            proposals.append(concepts.keys[highest(concepts.totals(votes.shares), PROPOSED)])
        return proposals

    def evidence(self, candidates: CandidateConcepts) -> ConceptEvidence:
        index, labels = self._index, self._labels
        is_own = candidates.sums(self._own_subjects)
        counts = index.counts[candidates.concepts] - is_own
        predictions = candidates.sums(index.regression.concepts, self._predictions) * (counts > 0)
        evidence: ConceptEvidence = {
            "indexed_records": math.log(index.size) / 4 - 1,
            "subjects_per_record": math.log(len(index.subjects.items) / index.size) / 2,
            "is_assigned": counts > 0,
            "assigned_count": np.log1p(counts) / 3,
            "assigned_share": stretched(counts / index.size),
            "regression": 2 * predictions,
            "log_regression": stretched(np.maximum(predictions, 0)),
            "regression_rank": log_ranks(predictions, _LAST_RANK) * (predictions > 0),
        }
        for kind, reliability, mentioned in (
            ("exact", index.exact, labels.mentioned),
            ("loose", index.loose, labels.loosely_mentioned),
        ):
            is_mentioned = candidates.sums(mentioned) > 0
            rates = self._rates(reliability, candidates.concepts, is_mentioned, is_own, counts)
            evidence |= {f"{kind}_{name}": column for name, column in rates.items()}
        for kind, votes in self._votes.items():
            shares = candidates.sums(votes.concepts, votes.shares)
            evidence[f"{kind}_votes"] = 2 * shares
            evidence[f"log_{kind}_votes"] = stretched(shares)
            evidence[f"{kind}_best_voter"] = 2 * candidates.maxima(
                votes.concepts, votes.similarities
            )
            evidence[f"{kind}_closeness"] = votes.closeness
        if self._vector is not None:
            cosines = self._centroid_cosines(candidates, is_own, self._vector)
            evidence["centroid_similarity"] = 2 * cosines * (counts > 0)
        return evidence

    def _word_similarities(self, terms: Weighted) -> NDArray[Any]:
        """[records]: cosines over the record's weightiest terms."""
        index = self._index
        order = np.argsort(-terms.weights)[:_QUERY_TERMS]
        ids, weights = terms.ids[order], terms.weights[order]
        sizes, starts = index.postings.sizes(ids), index.postings.starts[ids]
        kept = sizes.cumsum() <= _MOST_POSTINGS
        if not kept.any():
            return np.zeros(index.size)
        lists = list(map(slice, starts[kept].tolist(), (starts + sizes)[kept].tolist()))
        records = np.concatenate([index.postings.items[one] for one in lists])
        products = np.concatenate([index.posting_weights[one] for one in lists])
        products *= weights[kept].repeat(sizes[kept])
        return np.bincount(records, products, minlength=index.size)

    def _vote(self, similarities: NDArray[Any], power: int) -> _Votes:
        """The higher the `power`, the more the nearest neighbours outweigh the others."""
        if self._left_out is not None:
            similarities[self._left_out] = 0
        nearest = highest(similarities, NEIGHBOURS)
        nearest = nearest[similarities[nearest] > 0]
        similarities = similarities[nearest]
        weights = similarities**power
        owners, concepts = self._index.subjects.take(nearest)
        shares = weights[owners] / max(weights.sum(), 1e-12)
        closeness = float(np.sort(similarities)[-_CLOSEST:].sum()) / _CLOSEST
        return _Votes(concepts, shares, similarities[owners], closeness)

    def _rates(
        self,
        reliability: Reliability,
        concepts: Ints,
        is_mentioned: Flags,
        is_own: Ints,
        counts: Ints,
    ) -> ConceptEvidence:
        """How often a mention of each concept was right, and how often it was assigned with one."""
        own_mention = is_mentioned * (self._left_out is not None)
        mentioned = np.maximum(reliability.mentioned[concepts] - own_mention, 0)
        right = np.maximum(reliability.assigned[concepts] - own_mention * is_own, 0)
        precision = (right + 0.3) / (mentioned + 1.5)
        return {
            "precision": 2 * precision * is_mentioned,
            "log_precision": np.log(precision) / 2 * is_mentioned,
            "mentions": np.log1p(mentioned) / 3 * is_mentioned,
            "recall": (right + 0.5) / (counts + 1),
        }

    def _centroid_cosines(
        self, candidates: CandidateConcepts, is_own: Ints, vector: Floats
    ) -> Floats:
        """[candidates]: the cosine of `vector` with the mean of each candidate's records."""
        index = self._index
        sums = index.vector_sums.take(rows_among(index.assigned, candidates.concepts), axis=0)
        if self._left_out is not None:
            sums[is_own > 0] -= index.vectors[self._left_out]
        cosines: Floats = sums @ vector / np.sqrt(np.vecdot(sums, sums)).clip(min=1e-12)
        return cosines


def record_evidence(
    index: RecordIndex,
    documents: Sequence[Document],
    labels: Sequence[LabelEvidence],
    vectors: Floats | None,
    left_out: Sequence[int | None],
) -> list[RecordEvidence]:
    """`vectors` has a row for each document, if the model has towers."""
    placed: list[tuple[Floats | None, Floats | None]] = [(None, None)] * len(documents)
    if vectors is not None:
        placed = list(zip(vectors, vectors @ index.vectors.T, strict=True))
    return [
        RecordEvidence(index, document, found, vector, cosines, number)
        for document, found, (vector, cosines), number in zip(
            documents, labels, placed, left_out, strict=True
        )
    ]
