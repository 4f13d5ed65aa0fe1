"""Concepts placed by the phrase tower, so that a record can get one that it does not name."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from model.arrays import Floats, Ints
from model.text.phrases import LONGEST_PHRASE, runs_of
from model.thesaurus.candidates import CandidateConcepts, ConceptEvidence, log_ranks
from model.thesaurus.document import Document
from model.thesaurus.labels.evidence import LabelEvidence
from model.thesaurus.labels.forms import Forms, Role
from model.thesaurus.sparse import highest
from model.towers.towers import Towers
from model.towers.vectors import softmax, unit

NEAREST = 60
BEST_PHRASES = 8
TOKENS_READ = 1000  # By the record tower, which learned from abstracts.
_ROLE_WEIGHTS = {Role.MAIN: 1.0, Role.ALTERNATIVE: 1.2, Role.PART: 1.5, Role.QUALIFIER: 0.5}
_PRIOR_WEIGHT = 0.2  # In standard deviations of the cosine. The towers learn no frequency.
_REFERENCE_PHRASES = 256
_CHUNK = 2048


class ConceptVectors(NamedTuple):
    """A row for each concept."""

    vectors: Floats  # [concepts, size]: of length 1, or zeros if no word of its labels is known
    known_shares: Floats  # Of the words of its preferred label.
    label_priors: Floats  # The log of how many training records list its preferred label.
    priors: Floats  # The same for all its labels.
    centralities: Floats  # Its cosine with the thesaurus as a whole.
    reference: Floats  # [phrases, size]: phrases of every field, by which cosines are scaled


def place_concepts(forms: Forms, towers: Towers) -> ConceptVectors:
    """Sums the vectors of each concept's forms, where the forms of one role share a weight."""
    count = int(forms.concepts[-1]) + 1
    _, groups, sharers = np.unique(
        forms.concepts * len(Role) + forms.roles, return_inverse=True, return_counts=True
    )
    weights = np.array([_ROLE_WEIGHTS.get(role, 0) for role in Role])[forms.roles] / sharers[groups]
    lengths = np.diff(forms.stems.starts)
    vectors = np.zeros((count, towers.size), np.float32)
    listed, known = np.zeros((2, len(lengths)), np.float32)
    usable = np.flatnonzero(lengths * weights > 0)
    for start in range(0, len(usable), _CHUNK):
        rows = usable[start : start + _CHUNK]
        table = runs_of(forms.stems.items, forms.stems.starts[rows + 1] - 1, lengths[rows])
        listed[rows] = towers.listed_counts(table) * (lengths[rows] <= LONGEST_PHRASE)
        known[rows] = towers.known_share(table)
        # The known half of "Hypoxis hemerocallidea extract" says little about the whole.
        factors = (weights[rows] * known[rows] ** 2).astype(np.float32)
        concepts, firsts = np.unique(forms.concepts[rows], return_index=True)
        vectors[concepts] += np.add.reduceat(
            towers.phrase_vectors(table) * factors[:, None], firsts
        )
    for start in range(0, count, _CHUNK):
        vectors[start : start + _CHUNK] = unit(vectors[start : start + _CHUNK])
    is_main, is_name = forms.roles == Role.MAIN, forms.roles <= Role.ALTERNATIVE
    step = max(1, len(towers.bank) // _REFERENCE_PHRASES)
    return ConceptVectors(
        vectors=vectors,
        known_shares=known[is_main],
        label_priors=np.log1p(listed[is_main]),
        priors=np.log1p(np.bincount(forms.concepts, listed * is_name)).astype(np.float32),
        centralities=vectors @ unit(vectors.sum(axis=0, keepdims=True))[0],
        reference=towers.bank.vectors_of(np.arange(0, len(towers.bank), step)),
    )


def record_vectors(documents: Sequence[Document], towers: Towers) -> Floats:
    """[documents, size]."""
    return towers.record_vectors([document.tokens[:TOKENS_READ] for document in documents])


def _best_phrase_vectors(documents: Sequence[Document], towers: Towers) -> Floats:
    """[documents, BEST_PHRASES, size], best first, and zeros where a document has fewer."""
    table = np.zeros((len(documents), BEST_PHRASES, LONGEST_PHRASE), np.int64)
    for rows, document in zip(table, documents, strict=True):
        best = document.phrases[0][:BEST_PHRASES]
        rows[: len(best)] = best
    vectors = towers.phrase_vectors(table.reshape(-1, LONGEST_PHRASE))
    return vectors.reshape(len(documents), BEST_PHRASES, -1)


class VectorEvidence:
    """Proposes the concepts that lie nearest to a record."""

    def __init__(
        self,
        concepts: ConceptVectors,
        temperature: float,
        record: Floats,
        cosines: Floats,
        phrases: Floats,
        labels: LabelEvidence,
    ) -> None:
        """Takes the record's vector, its cosines with all concepts, and its phrases' vectors."""
        self._concepts, self._temperature = concepts, np.float32(temperature)
        self._cosines, self._phrases, self._labels = cosines, phrases, labels
        # In standard deviations above any phrase, a cosine means about the same for every
        # thesaurus, however small, and for every model.
        reference = concepts.reference @ record
        self._mean = float(reference.mean()) if len(reference) else 0.0
        self._spread = max(float(reference.std()), 0.02) if len(reference) else 0.1

    def proposed(self) -> list[Ints]:
        weight = np.float32(_PRIOR_WEIGHT * self._spread)
        return [highest(self._cosines + weight * self._concepts.priors, NEAREST)]

    def evidence(self, candidates: CandidateConcepts) -> ConceptEvidence:
        named, strengths = self._labels.named, self._labels.strengths
        placed, concepts = self._concepts, candidates.concepts
        vectors = placed.vectors.take(concepts, axis=0)
        scores = (self._cosines[concepts] - self._mean) / self._spread
        priors = placed.priors[concepts]
        # How the towers would share out an author's choice among these candidates alone.
        chances = softmax((self._cosines[concepts] / self._temperature + priors)[None])[0]
        best = np.sort(scores)[-10:]
        to_phrases = self._phrases @ vectors.T  # [phrases, candidates]
        to_named = placed.vectors.take(named, axis=0) @ vectors.T  # [named, candidates]
        to_named *= named[:, None] != concepts
        return {
            "similarity": scores / 3,
            "similarity_rank": log_ranks(scores, NEAREST),
            "likelihood_rank": log_ranks(scores + _PRIOR_WEIGHT * priors, NEAREST),
            "log_chance": np.log(chances + 1e-5) / 4 + 2,
            "chance_rank": log_ranks(chances, NEAREST),
            "best_similarity": float(best[-1]) / 3,
            "high_similarity": float(best.mean()) / 3,
            "thesaurus_similarity": (float(self._cosines.mean()) - self._mean) / self._spread,
            "nearest_phrase": to_phrases.max(axis=0),
            "near_first_phrases": to_phrases[:3].max(axis=0),
            "near_phrases": 2 * to_phrases.mean(axis=0),
            "near_named": 2 * strengths @ to_named / (strengths.sum() + 0.1),
            "nearest_named": to_named.max(axis=0, initial=0),
            "known_share": placed.known_shares[concepts],
            "label_prior": placed.label_priors[concepts] / 4,
            "prior": priors / 4,
            "centrality": 2 * placed.centralities[concepts],
        }


def vector_evidence(
    concepts: ConceptVectors,
    towers: Towers,
    documents: Sequence[Document],
    vectors: Floats,
    labels: Sequence[LabelEvidence],
) -> list[VectorEvidence]:
    """`vectors` has a row for each document."""
    cosines, phrases = vectors @ concepts.vectors.T, _best_phrase_vectors(documents, towers)
    return [
        VectorEvidence(concepts, towers.bank.temperature, *own)
        for own in zip(vectors, cosines, phrases, labels, strict=True)
    ]
