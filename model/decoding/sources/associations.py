"""The phrases of the bank that go with a window's words, and with its likeliest phrases."""

from typing import NamedTuple

import numpy as np

from model.arrays import Floats, Ints, group, values_at
from model.decoding.candidates import Evidence, Phrases
from model.decoding.sources.spans import SpanSource
from model.towers.associations import Associations
from model.towers.towers import Towers, WeightedWords

# Weaker cues add time and nothing else.
_LEAST_WORD_WEIGHT, _LEAST_PHRASE_CHANCE = 0.012, 0.04
_LEAST_PROPOSED = 0.012  # The summed strength that makes a phrase a candidate.
# The chances of a window's phrases sum to about 2, and its words' weights to 1.
_PHRASE_CUE_SHARE = 0.5


class AssociationSource:
    """Proposes the phrases that a window's cues point to most strongly, and weighs any phrase."""

    def __init__(self, towers: Towers, words: WeightedWords, spans: SpanSource) -> None:
        assert towers.by_word
        assert towers.by_phrase
        bank = towers.bank
        is_cue = words.weights >= _LEAST_WORD_WEIGHT
        by_word = _followed(
            towers.by_word, is_cue.nonzero()[0], words.rows[is_cue], words.weights[is_cue]
        )
        ids, chances = bank.index.find(spans.proposed.hashes), spans.best.chances
        is_cue = (ids >= 0) & (chances >= _LEAST_PHRASE_CHANCE)
        weights = _PHRASE_CUE_SHARE * chances[is_cue]
        by_phrase = _followed(towers.by_phrase, spans.proposed.owners[is_cue], ids[is_cue], weights)

        owners, ids = (
            np.append(by_word.owners, by_phrase.owners),
            np.append(by_word.ids, by_phrase.ids),
        )
        self._groups = group(bank.hashes[ids], owners)
        strengths = np.append(by_word.strengths, by_phrase.strengths)
        from_word = np.arange(len(ids)) < len(by_word.ids)
        self._by_word = self._groups.totals(strengths * from_word)
        self._by_phrase = self._groups.totals(strengths * ~from_word)
        strong = self._groups.firsts[self._by_word + self._by_phrase >= _LEAST_PROPOSED]
        self.proposed = Phrases(owners[strong], bank.table[ids[strong]], bank.hashes[ids[strong]])

    def evidence(self, phrases: Phrases) -> Evidence:
        rows = self._groups.find(phrases.hashes, phrases.owners)
        by_word, by_phrase = values_at(self._by_word, rows, 0), values_at(self._by_phrase, rows, 0)
        return {
            "word_association": 3 * np.sqrt(by_word),
            "log_word_association": np.log1p(300 * by_word) / 3,
            "phrase_association": 3 * np.sqrt(by_phrase),
            "log_phrase_association": np.log1p(300 * by_phrase) / 3,
        }


class _Pointers(NamedTuple):
    """A row for each phrase that each cue points to."""

    owners: Ints  # The cue's window.
    ids: Ints  # In the bank.
    strengths: Floats  # Times the cue's weight.


def _followed(associations: Associations, owners: Ints, cues: Ints, weights: Floats) -> _Pointers:
    places, ids, strengths = associations.follow(cues)
    return _Pointers(owners[places], ids, weights[places] * strengths)
