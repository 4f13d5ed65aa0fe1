"""All that is worked out from a thesaurus, its indexed records and a model before any request."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import orjson

from model.arrays import Floats, Ints
from model.record import Record
from model.text.tokens import Tokeniser
from model.thesaurus.candidates import CandidateConcepts, ConceptEvidence
from model.thesaurus.concepts import Concept
from model.thesaurus.document import Document
from model.thesaurus.labels.evidence import LabelEvidence
from model.thesaurus.labels.forms import forms_of
from model.thesaurus.labels.index import LabelIndex, index_labels
from model.thesaurus.labels.matching import Mentions
from model.thesaurus.labels.vectors import (
    ConceptVectors,
    VectorEvidence,
    best_phrase_vectors,
    place_concepts,
    record_vectors,
)
from model.thesaurus.records.evidence import RecordEvidence
from model.thesaurus.records.index import RecordIndex, index_records
from model.thesaurus.sparse import Lists
from model.towers.towers import Towers

# Raise it when the same thesaurus, records and model would give other arrays. Learned folders
# then work theirs out again.
INDEX_VERSION = 1
_MOST_COSINES = 1 << 21  # Held at once, for a batch of records and all the concepts.


@dataclass(frozen=True)
class ModelParts:
    """The parts of a model on which an index depends."""

    tokeniser: Tokeniser
    towers: Towers | None

    @property
    def index_key(self) -> str:
        """Equal for two models only if an index of the one serves the other."""
        towers = self.towers.digest if self.towers else "none"
        return f"index {INDEX_VERSION}, tokenisation {self.tokeniser.version}, towers {towers}"


class Name(NamedTuple):
    uri: str
    label: str
    notation: str | None


class Findings(NamedTuple):
    """A record's candidates, with the evidence for them and the places that name them."""

    concepts: Ints
    evidence: ConceptEvidence
    mentions: Mentions
    mentioned: Ints  # [mentions]: the concept of each


class ThesaurusIndex(NamedTuple):
    """Arrays alone, so that it loads at once and forked workers share it."""

    names: Lists  # For each concept, the bytes of its URI, label and notation in JSON.
    labels: LabelIndex
    vectors: ConceptVectors | None  # None for a model without towers.
    records: RecordIndex | None  # None without indexed records.

    @classmethod
    def of(cls, concepts: list[Concept], model: ModelParts) -> "ThesaurusIndex":
        forms = forms_of(concepts, model.tokeniser)
        vectors = place_concepts(forms, model.towers) if model.towers else None
        return cls(_names_of(concepts), index_labels(concepts, forms), vectors, None)

    @property
    def size(self) -> int:
        return len(self.labels.main_forms)

    def name_of(self, concept: int) -> Name:
        return Name(*orjson.loads(self.names.row(concept).tobytes()))

    def with_records(
        self,
        records: Sequence[Record],
        concepts: list[Concept],
        model: ModelParts,
        advance: Callable[[int], None] = lambda _: None,
    ) -> "ThesaurusIndex":
        """Takes records whose subjects are all URIs of the concepts."""
        if not records:
            return self
        numbers = {concept.uri: number for number, concept in enumerate(concepts)}
        pairs = [(row, numbers[uri]) for row, r in enumerate(records) for uri in r.subjects]
        rows, assigned = np.array(pairs, np.int64).T
        subjects = Lists.of(rows, assigned, len(records))
        indexed = index_records(
            records, subjects, self.labels, model.tokeniser, model.towers, advance
        )
        return self._replace(records=indexed)

    def examine(
        self,
        documents: Sequence[Document],
        towers: Towers | None,
        left_out: Sequence[int] | None = None,
    ) -> Iterator[Findings]:
        """`left_out` gives the numbers of documents that are themselves indexed records."""
        most_rows = max(self.size, self.records.size if self.records else 0)
        size = max(1, min(64, _MOST_COSINES // most_rows))
        for start in range(0, len(documents), size):
            batch = documents[start : start + size]
            for row, placed in enumerate(self._place(batch, towers), start):
                yield self._examine(documents[row], placed, left_out[row] if left_out else None)

    def _place(
        self, documents: Sequence[Document], towers: Towers | None
    ) -> list["_Placed | None"]:
        """Does the towers' work for many documents at once, which is several times as fast."""
        if towers is None or self.vectors is None:
            return [None] * len(documents)
        vectors = record_vectors(documents, towers)
        to_concepts = vectors @ self.vectors.vectors.T
        to_records = vectors @ (self.records.vectors if self.records else vectors[:0]).T
        phrases = best_phrase_vectors(documents, towers)
        return list(map(_Placed, vectors, to_concepts, to_records, phrases))

    def _examine(
        self, document: Document, placed: "_Placed | None", left_out: int | None
    ) -> Findings:
        labels, near, indexed = LabelEvidence(self.labels, document), None, None
        proposals = labels.proposed()
        if placed and self.vectors:
            near = VectorEvidence(self.vectors, placed.vector, placed.to_concepts, placed.phrases)
            proposals.append(near.proposed)
        if self.records:
            vector, cosines = (placed.vector, placed.to_records) if placed else (None, None)
            indexed = RecordEvidence(self.records, document, labels, vector, cosines, left_out)
            proposals += indexed.proposed()
        candidates = CandidateConcepts(proposals, self.size)
        evidence = labels.evidence(candidates)
        if near:
            evidence |= near.evidence(candidates, labels.named, labels.strengths)
        if indexed:
            evidence |= indexed.evidence(candidates)
        return Findings(candidates.concepts, evidence, labels.mentions, labels.mentioned)


class _Placed(NamedTuple):
    """What the towers make of one document."""

    vector: Floats  # [size]
    to_concepts: Floats  # [concepts]: cosines
    to_records: Floats  # [indexed records]: cosines
    phrases: Floats  # [best phrases, size]


def _names_of(concepts: list[Concept]) -> Lists:
    content, starts = bytearray(), [0]
    for concept in concepts:
        content += orjson.dumps([concept.uri, concept.label, concept.notation])
        starts.append(len(content))
    return Lists(np.array(starts), np.frombuffer(content, np.uint8))
