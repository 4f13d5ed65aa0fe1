"""How well a window bears out an absent phrase, with vectors small enough to work out."""

from types import SimpleNamespace

import numpy as np
import pytest

from model.decoding.candidates import Candidates, Phrases
from model.decoding.nearness import Landmarks, Topics
from model.decoding.settings import Ranker
from model.text.phrases import table_of
from model.towers.towers import WeightedWords
from model.towers.words import WordTable
from tests.made_up import sources_of, untrained

VECTORS = {"cannabis": [1, 0], "marijuana": [0.8, 0.6], "piano": [0, 1], "violin": [0.6, 0.8]}
WORDS = WordTable.of(
    table_of(VECTORS)[:, -1], np.array([*VECTORS.values()], np.float32), *np.zeros((2, 4))
)


def expit(logit):
    return 1 / (1 + np.exp(-logit))


def phrases(*owned):
    owners, spellings = zip(*owned, strict=True)
    return Phrases.of(np.array(owners), table_of(spellings))


TOPICS = Topics(
    sources_of(untrained(), "cannabis", "cannabis violin"),
    phrases((0, "cannabis"), (1, "cannabis"), (1, "violin")),
    WeightedWords(  # The first window's piano is padding.
        WORDS.find(table_of(["cannabis piano", "cannabis violin"])[:, -2:]),
        np.array([[1, 0], [0.5, 0.5]], np.float32),
    ),
    WORDS,
    SimpleNamespace(of=lambda some: WORDS.vectors(WORDS.find(some.table[:, -1]))),
    Landmarks(("cosine with piano",), np.array([VECTORS["piano"]], np.float32)),
    Ranker(evidence=("any_span_cosine", "cosine with piano"), linear=[3, -1]),
)


@pytest.mark.parametrize(
    ("window", "phrase", "to_span", "to_word"),
    [
        (0, "marijuana", 0.8, 0.8),
        (0, "piano marijuana", 0.8, 0),
        (1, "cannabis piano", 0.8, 0.8),
        (1, "violin cannabis", 1, 1),
        (1, "zither", 0, 0),
    ],
)
def test_a_phrase_is_compared_with_its_own_window(window, phrase, to_span, to_word):
    cosines = TOPICS.cosines(phrases((window, phrase)))
    assert cosines["any_span_cosine"].item() == pytest.approx(to_span, abs=0.01)
    assert cosines["missing_word_cosine"].item() == pytest.approx(to_word, abs=0.01)


def test_nearness_adds_the_chance_of_acceptance_to_the_score():
    some = phrases((0, "marijuana"), (0, "piano"), (0, "piano"))
    candidates = Candidates.of(some, {"logit": np.zeros(3)})
    synonym, likely, unlikely = TOPICS.nearness(some, candidates, np.array([0.04, 0.15, 0.04]))
    assert synonym > 0.52 > likely > unlikely
    assert synonym == pytest.approx(expit(3 * 0.8 - 0.6) + 0.04 - 0.18, abs=0.01)
    assert likely == pytest.approx(expit(-1) + 0.15 - 0.18, abs=0.01)
    assert likely - unlikely == pytest.approx(0.11)
