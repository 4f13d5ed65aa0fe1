"""How well a window bears out missing words, with vectors small enough to work out."""

import numpy as np
import pytest

from model.decoding.candidates import Phrases
from model.decoding.sources.support import WordSupport
from model.text.phrases import table_of
from model.towers.towers import WeightedWords
from model.towers.words import WordTable

VECTORS = {"cannabis": [2, 0], "marijuana": [0.8, 0.6], "piano": [0, 1], "violin": [0.6, 0.8]}
TABLE = WordTable.of(
    table_of(VECTORS)[:, -1], np.array([*VECTORS.values()], np.float32), *np.zeros((2, 4))
)


def test_a_phrase_is_as_well_supported_as_its_weakest_missing_word():
    rows = TABLE.find(table_of(["cannabis piano", "cannabis violin"])[:, -2:])
    weights = np.array([[1, 0], [0.5, 0.5]], np.float32)  # The first window's piano is padding.
    support = WordSupport(TABLE, WeightedWords(rows, weights))
    table = table_of(["marijuana", "marijuana piano", "cannabis", "cannabis piano", "zither"])
    is_missing = (table != 0) & (table != table_of(["cannabis"])[0, -1])
    weakest = support.weakest(Phrases.of(np.array([0, 0, 0, 1, 1]), table), is_missing)
    assert weakest.tolist() == pytest.approx([0.8, 0, 1, 0.8, 0], abs=0.01)
