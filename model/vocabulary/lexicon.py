"""The phrases that authors have listed, with how often, and their usual spellings."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from model.arrays import Ints


class HashIndex:
    """Looks up many hashes at once."""

    def __init__(self, hashes: Ints) -> None:
        self._order = np.append(np.argsort(hashes, kind="stable"), -1)
        self._sorted = np.append(hashes[self._order[:-1]], np.iinfo(np.int64).max)

    def find(self, hashes: Ints, missing: int = -1) -> Ints:
        """The place of each hash among the indexed ones."""
        slots = self._sorted.searchsorted(hashes)
        return np.where(self._sorted[slots] == hashes, self._order[slots], missing)


@dataclass
class Lexicon:
    """`counts` holds, for each phrase, the training records that list it (LISTED), that both
    list and contain it (LISTED_PRESENT), and that contain it (SEEN)."""

    LISTED, LISTED_PRESENT, SEEN = range(3)

    hashes: Ints  # [phrases]
    counts: NDArray[np.int32]  # [phrases, 3]
    spellings: list[str]  # Empty for a phrase too rare ever to be suggested.

    def __post_init__(self) -> None:
        self.index = HashIndex(self.hashes)
        self._counts_or_zeros = np.append(self.counts, np.zeros((1, 3), np.int32), axis=0)

    @classmethod
    def empty(cls) -> "Lexicon":
        return cls(np.empty(0, np.int64), np.empty((0, 3), np.int32), [])

    def counts_of(self, hashes: Ints) -> NDArray[np.int32]:
        return self._counts_or_zeros[self.index.find(hashes)]

    def spellings_of(self, hashes: Ints) -> list[str]:
        return [self.spellings[row] if row >= 0 else "" for row in self.index.find(hashes).tolist()]
