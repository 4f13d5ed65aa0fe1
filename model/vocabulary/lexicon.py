"""The phrases that authors have listed, with how often, and their usual spellings."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from model.arrays import Flags, HashIndex, Ints
from model.text.tokens import Stems
from model.text.words import phrase_hash


@dataclass
class Lexicon:
    """Every phrase that a training record lists.

    `counts` holds, for each phrase, the training records that list it (LISTED), that both list
    and contain it (LISTED_PRESENT), and that contain it (SEEN).
    """

    LISTED, LISTED_PRESENT, SEEN = range(3)

    hashes: Ints  # [phrases]
    counts: NDArray[np.int32]  # [phrases, 3]
    spellings: list[str]  # Empty for a phrase too rare ever to be suggested.

    def __post_init__(self) -> None:
        self.index = HashIndex(self.hashes)
        self._counts_or_zeros = np.append(self.counts, np.zeros((1, 3), np.int32), axis=0)
        self._is_spelt = np.array([*map(bool, self.spellings), False])

    @classmethod
    def empty(cls) -> "Lexicon":
        return cls(np.empty(0, np.int64), np.empty((0, 3), np.int32), [])

    def counts_of(self, hashes: Ints) -> NDArray[np.int32]:
        return self._counts_or_zeros.take(self.index.find(hashes), axis=0)

    def times_listed(self, stems: Stems) -> int:
        return int(self._counts_or_zeros[self.index.place_of(phrase_hash(stems)), self.LISTED])

    def is_never_present(self, stems: Stems) -> bool:
        """Whether training records list a phrase, but only those whose text lacks it."""
        counts = self._counts_or_zeros[self.index.place_of(phrase_hash(stems))].tolist()
        return bool(counts[self.LISTED] and not counts[self.LISTED_PRESENT])

    def spellings_of(self, hashes: Ints) -> list[str]:
        return [self.spellings[row] if row >= 0 else "" for row in self.index.find(hashes).tolist()]

    def has_spelling(self, hashes: Ints) -> Flags:
        return self._is_spelt[self.index.find(hashes)]
