"""The table of word vectors that both towers read."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from model.arrays import Floats, HashIndex, Ints
from model.towers.vectors import lengths_of, quantise, unit


@dataclass(frozen=True)
class WordTable:
    """A vector for each stem, and the log of its weight in a record and in a phrase."""

    stems: Ints  # [words], ascending
    rounded: NDArray[np.int8]  # [words, size]
    scales: Floats  # [words]: what turns a rounded row back into the vector
    record_salience: Floats  # [words]
    phrase_salience: Floats  # [words]

    @classmethod
    def of(
        cls, stems: Ints, vectors: Floats, record_salience: Floats, phrase_salience: Floats
    ) -> "WordTable":
        """Rounds and sorts words that are given in any order."""
        order = stems.argsort()
        rounded, scales = quantise(vectors[order])
        return cls(stems[order], rounded, scales, record_salience[order], phrase_salience[order])

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def find(self, stems: Ints) -> Ints:
        """The row of each stem, or -1."""
        return self._index.find(stems)

    def vectors(self, rows: Ints) -> Floats:
        """[..., size]: the vector of each row, and zeros for -1."""
        scales = self.scales[rows] * (rows >= 0)
        vectors: Floats = self.rounded.take(rows, axis=0) * scales[..., None]
        return vectors

    def pool(self, rows: Ints, weights: Floats) -> Floats:
        """From [n, width] rows and weights to the [n, size] directions of the weighted sums."""
        factors = weights * self.scales[rows]
        vectors = self.rounded.take(rows, axis=0).astype(np.float32)
        return unit((factors[:, None, :] @ vectors)[:, 0])

    def cosines(self, rows: Ints, other_rows: Ints) -> Floats:
        """From [n] and [n, width] rows to the [n, width] cosines of their words, and 0 for -1."""
        one, others = (self.rounded.take(r, axis=0).astype(np.float32) for r in (rows, other_rows))
        scales = self._unit_scales[rows][:, None] * self._unit_scales[other_rows]
        cosines: Floats = np.vecdot(others, one[:, None]) * scales
        return cosines

    @cached_property
    def _unit_scales(self) -> Floats:
        """[words + 1]: what brings each rounded row to length 1, and then 0 for the row -1."""
        return np.append(1 / lengths_of(self.rounded), np.float32(0))

    @cached_property
    def _index(self) -> HashIndex:
        return HashIndex(self.stems)
