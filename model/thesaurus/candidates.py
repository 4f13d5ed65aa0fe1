"""The concepts worth scoring for one record."""

import math
from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from model.arrays import Floats, Ints

# Each piece of evidence by its name: a value for each candidate, or one for the whole record.
# Stored rankers know their inputs by these names, so a name keeps its meaning and scale for good.
ConceptEvidence = dict[str, NDArray[Any] | float]


class CandidateConcepts:
    """Puts values that are known for any concepts into columns with a row for each candidate."""

    def __init__(self, proposals: Iterable[Ints], concept_count: int) -> None:
        proposed = np.sort(np.concatenate(list(proposals)).astype(np.int64))
        is_new = np.ones(len(proposed), np.bool_)
        is_new[1:] = proposed[1:] != proposed[:-1]
        self.concepts: Ints = proposed[is_new]
        # Other concepts share one spare row, which is then dropped.
        self._rows = np.full(concept_count, len(self), np.min_scalar_type(len(self)))
        self._rows[self.concepts] = np.arange(len(self))

    def __len__(self) -> int:
        return len(self.concepts)

    def sums(self, concepts: Ints, values: NDArray[Any] | None = None) -> NDArray[Any]:
        """Adds up the values of each candidate, or without values counts its mentions."""
        return np.bincount(self._rows.take(concepts), values, minlength=len(self) + 1)[:-1]

    def maxima(self, concepts: Ints, values: NDArray[Any]) -> Floats:
        """Gives the highest value of each candidate, and at least 0."""
        column = np.zeros(len(self) + 1, np.float32)
        rows = self._rows.take(concepts).astype(np.int64)  # `at` is slow with any other type.
        np.maximum.at(column, rows, values.astype(np.float32, copy=False))
        return column[:-1]


class EvidenceSource(Protocol):
    """What one source, such as the labels or the indexed records, says about one record."""

    def proposed(self) -> list[Ints]:
        """Lists the concepts that it wants among the candidates."""

    def evidence(self, candidates: CandidateConcepts) -> ConceptEvidence:
        """Gives its evidence for every candidate, whichever source proposed it."""


def log_ranks(values: NDArray[Any], last: int) -> NDArray[Any]:
    """Scales ranks from 1, for the highest value, to 0, from rank `last` on. Ties share a rank."""
    leaders = np.sort(values)[-last:]
    ranks = len(leaders) - leaders.searchsorted(values, side="right")
    scaled: NDArray[Any] = 1 - np.log1p(ranks) / math.log1p(last)
    return scaled


def stretched(shares: NDArray[Any]) -> NDArray[Any]:
    """Maps 0 to 1 onto about the same range, with room for the many small values."""
    logs: NDArray[Any] = np.log1p(50 * shares) / 4
    return logs
