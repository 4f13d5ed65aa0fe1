"""How well a window bears out the words of a phrase that it lacks.

A synonym lies near one word of the text, as "marijuana" does to "cannabis". A neighbouring subject
may lie near the topic as a whole, and yet near no single word.
"""

import numpy as np

from model.arrays import Flags, Floats, Ragged
from model.decoding.candidates import Phrases
from model.towers.towers import WeightedWords
from model.towers.words import WordTable

_KEY_WORDS = 32  # Those that weigh most in a window. More add time and nothing else.


class WordSupport:
    """Compares missing words with the key words of each window."""

    def __init__(self, table: WordTable, words: WeightedWords) -> None:
        self._table = table
        heaviest = np.argsort(-words.weights, kind="stable")[:, :_KEY_WORDS]
        cells = np.arange(len(heaviest))[:, None], heaviest
        self._key_rows = np.where(words.weights[cells] > 0, words.rows[cells], -1)

    def weakest(self, phrases: Phrases, is_missing: Flags) -> Floats:
        """[phrases]: of each missing word's cosine with its nearest key word, the least, or 1.

        `is_missing` marks words in the phrases' table. Those phrases are in order of window.
        """
        layout = Ragged.of(phrases.owners[is_missing.nonzero()[0]], len(self._key_rows))
        rows = layout.padded(self._table.find(phrases.table[is_missing]), -1)
        cosines = self._table.cosines(self._key_rows, rows)  # [windows, key words, missing words]
        nearest = np.ones(is_missing.shape, np.float32)
        nearest[is_missing] = layout.flat(cosines.max(1))
        weakest: Floats = nearest.min(1)
        return weakest
