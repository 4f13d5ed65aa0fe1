"""A smaller copy of the bank's vectors, which finds the phrases that are worth scoring in full.

Reading every phrase's whole vector would be a record's slowest step outside the network.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from model.arrays import Floats, Ints
from model.towers.vectors import unit

_VARIANCE_KEPT = 0.55  # Trained vectors have this much in under a quarter of their dimensions.
_SAMPLE_STEP = 8  # The principal components are found from every so many phrases.
_PHRASES_PER_BLOCK = 512  # A block fits the cache.
_RECORDS_PER_SEARCH = 64  # Bounds the [records, phrases] scores held at once.


class Sketch:
    """The phrases' vectors along their first principal components, with a bonus for each."""

    def __init__(self, rounded: NDArray[np.int8], bonuses: Floats) -> None:
        sample = unit(rounded[::_SAMPLE_STEP].astype(np.float32))
        _, variances, axes = np.linalg.svd(sample.T @ sample)  # The greatest come first.
        kept = 1 + int(variances.cumsum().searchsorted(_VARIANCE_KEPT * variances.sum()))
        self._axes = axes[:kept]  # [kept, size]
        # [kept + 1, phrases], the layout that multiplies fastest, with the bonuses last.
        self._columns = np.empty((len(self._axes) + 1, len(rounded)), np.float32)
        self._columns[-1] = bonuses
        for start in range(0, len(rounded), _PHRASES_PER_BLOCK):
            block = slice(start, start + _PHRASES_PER_BLOCK)
            self._columns[:-1, block] = self._axes @ unit(rounded[block].astype(np.float32)).T

    def shortlists(self, record_vectors: Floats, count: int) -> Iterator[Ints]:
        """For each record, at least `count` ids with the highest rough cosine plus bonus."""
        queries = np.ones((len(record_vectors), len(self._columns)), np.float32)
        queries[:, :-1] = record_vectors @ self._axes.T
        for start in range(0, len(queries), _RECORDS_PER_SEARCH):
            for scores in queries[start : start + _RECORDS_PER_SEARCH] @ self._columns:
                yield _about_the_highest(scores, count)


def _about_the_highest(scores: Floats, count: int) -> Ints:
    """The places of the `count` highest scores and of a few more, or of all if they are few.

    Of any groups' maxima, the count-th is a floor for those scores, and few others reach it.
    """
    groups = 3 * count
    if len(scores) < groups:
        return np.arange(len(scores))
    maxima = scores[: len(scores) // groups * groups].reshape(-1, groups).max(axis=0)
    return np.flatnonzero(scores >= np.partition(maxima, -count)[-count])
