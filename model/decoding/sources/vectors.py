"""The vectors of a batch's phrases, which several sources of candidates need."""

import numpy as np

from model.arrays import Floats, rows_among
from model.decoding.candidates import Phrases
from model.towers.towers import Towers


class PhraseVectors:
    """Caches the vectors of the last phrases, as each source asks for the same ones in turn."""

    def __init__(self, towers: Towers) -> None:
        self._towers = towers
        self._phrases: Phrases | None = None
        self._sorted_hashes = self._order = np.empty(0, np.int64)
        self._vectors = np.empty((0, towers.size), np.float32)

    def of(self, phrases: Phrases) -> Floats:
        """[phrases, size]: the vector of each phrase."""
        if phrases is self._phrases:
            return self._vectors
        if ((rows := rows_among(self._sorted_hashes, phrases.hashes)) >= 0).all():
            return self._vectors.take(self._order[rows], axis=0)
        self._phrases, self._order = phrases, phrases.hashes.argsort()
        self._sorted_hashes = phrases.hashes[self._order]
        self._vectors = self._towers.phrase_vectors(phrases.table)
        return self._vectors
