"""The vectors of a batch's phrases, which several sources of candidates need."""

import numpy as np

from model.arrays import Floats, HashIndex
from model.decoding.candidates import Phrases
from model.towers.towers import Towers


class PhraseVectors:
    """Caches the vectors of the last phrases, as each source asks for the same ones in turn."""

    def __init__(self, towers: Towers) -> None:
        self._towers = towers
        self._index: HashIndex | None = None
        self._vectors = np.empty((0, towers.size), np.float32)

    def of(self, phrases: Phrases) -> Floats:
        """[phrases, size]: the vector of each phrase."""
        if self._index and ((rows := self._index.find(phrases.hashes)) >= 0).all():
            return self._vectors[rows]
        self._index = HashIndex(phrases.hashes)
        self._vectors = self._towers.phrase_vectors(phrases.table)
        return self._vectors
