"""All that is worked out from a thesaurus, its indexed records and a model before any request."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import orjson

from model.arrays import Ints, Lists
from model.record import Record
from model.text.tokens import Tokeniser
from model.thesaurus.candidates import CandidateConcepts, ConceptEvidence, EvidenceSource
from model.thesaurus.concepts import Concept
from model.thesaurus.document import Document
from model.thesaurus.labels.evidence import label_evidence
from model.thesaurus.labels.forms import forms_of
from model.thesaurus.labels.index import LabelIndex, index_labels
from model.thesaurus.labels.matching import Mentions
from model.thesaurus.labels.vectors import (
    ConceptVectors,
    place_concepts,
    record_vectors,
    vector_evidence,
)
from model.thesaurus.records.evidence import record_evidence
from model.thesaurus.records.index import RecordIndex, index_records
from model.towers.towers import Towers

# Raise it when the same thesaurus, records and model would give other arrays. Learned folders
# then work theirs out again.
INDEX_VERSION = 4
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
        numbers: Sequence[int | None] = left_out or [None] * len(documents)
        for start in range(0, len(documents), size):
            batch = slice(start, start + size)
            yield from self._examine(documents[batch], towers, numbers[batch])

    def _examine(
        self, documents: Sequence[Document], towers: Towers | None, left_out: Sequence[int | None]
    ) -> list[Findings]:
        """Takes each step for all the documents before the next.

        Every step reads tables of its own, which then stay in the processor's cache.
        """
        labels = label_evidence(self.labels, documents)
        sources: list[Sequence[EvidenceSource]] = [labels]
        vectors = None
        if towers and self.vectors:
            vectors = record_vectors(documents, towers)
            sources.append(vector_evidence(self.vectors, towers, documents, vectors, labels))
        if self.records:
            sources.append(record_evidence(self.records, documents, labels, vectors, left_out))

        proposals = [[source.proposed() for source in kind] for kind in sources]
        candidates = [
            CandidateConcepts(chain(*own), self.size) for own in zip(*proposals, strict=True)
        ]
        findings = [
            Findings(own.concepts, {}, found.mentions, found.mentioned)
            for own, found in zip(candidates, labels, strict=True)
        ]
        for kind in sources:
            for source, own, found in zip(kind, candidates, findings, strict=True):
                found.evidence.update(source.evidence(own))
        return findings


def _names_of(concepts: list[Concept]) -> Lists:
    content, starts = bytearray(), [0]
    for concept in concepts:
        content += orjson.dumps([concept.uri, concept.label, concept.notation])
        starts.append(len(content))
    return Lists(np.array(starts), np.frombuffer(content, np.uint8))
