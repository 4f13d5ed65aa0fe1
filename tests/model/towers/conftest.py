import numpy as np
import pytest

from model.text.phrases import table_of
from model.text.tokens import LATEST
from model.towers.bank import PhraseBank, PhraseCounts
from model.towers.towers import Towers
from model.towers.vectors import ResidualLayer, quantise, unit
from model.towers.words import WordTable

WORDS = "reef coral fish glacier ice marine biology polar science history of"
PHRASES = ["marine biology", "polar science", "history of science", "coral", "ice"]
SIZE = 16


@pytest.fixture(scope="session")
def towers():
    """Towers with random weights."""
    chance = np.random.default_rng(0)

    def random(*shape):
        return chance.standard_normal(shape, np.float32)

    def layer(inputs):
        return ResidualLayer(random(inputs, 8), random(8), random(8, SIZE) / 8)

    stems = np.array(LATEST.phrase_stems(WORDS))
    words = WordTable.of(stems, unit(random(len(stems), SIZE)), *random(2, len(stems)))
    listed = np.arange(1, len(PHRASES) + 1, dtype=np.float32)
    counts = PhraseCounts(listed, listed * 2, listed * 3, listed * 4)
    rounded, _ = quantise(random(len(PHRASES), SIZE))
    table = table_of(PHRASES)
    bank = PhraseBank(PHRASES, table, table // 2, rounded, np.log(listed), counts, 0.2).in_order()
    return Towers(words, random(3), layer(SIZE), layer(2 * SIZE), bank)
