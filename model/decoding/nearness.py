"""How well a window bears out a phrase that it lacks.

A score says how likely the author is to list a phrase, and so favours common ones. A cataloguer
rejects those that only neighbour the topic, such as "piano" for a study of the violin. A synonym
or a broader term differs from these by lying near one particular phrase or word of the text.
"""

from dataclasses import dataclass

import numpy as np

from model.arrays import Floats, Ragged
from model.decoding.candidates import Evidence, Phrases
from model.decoding.search import Chances
from model.decoding.sources.vectors import PhraseVectors
from model.inputs.source import Sources
from model.towers.towers import WeightedWords
from model.towers.words import WordTable

# From a logistic regression on model-labelled judgements of validation records' phrases.
_WEIGHTS = {
    "leading_span_cosine": 0.51,
    "any_span_cosine": 0.295,
    "missing_word_cosine": 0.195,
    "bank_share": 0.76,
    "title_overlap": 0.09,
    "absent_share": 0.12,
}
_SCORE_WEIGHT = 0.107  # For each factor of e above the usual score.
_USUAL_SCORE = 0.07
_OFFSET = -0.29  # Brings the sum to the scale of a cosine, which `least_cosine` is on.

_LEADING_SPANS = 8
_KEY_WORDS = 32  # Those that weigh most in a window. More add time and nothing else.


@dataclass(frozen=True)
class Topics:
    """What each window of a batch is about: its best spans and its words."""

    sources: Sources
    best_spans: Phrases  # Window by window, and the best first.
    words: WeightedWords
    word_table: WordTable
    vectors: PhraseVectors

    def nearness(self, phrases: Phrases, evidence: Evidence, scores: Chances) -> Chances:
        """[phrases]: the higher, the likelier that a cataloguer accepts an absent phrase."""
        evidence = evidence | self.cosines(phrases)
        nearness: Chances = _OFFSET + _SCORE_WEIGHT * np.log(scores / _USUAL_SCORE + 1e-9)
        for name, weight in _WEIGHTS.items():
            nearness += weight * evidence[name]
        return nearness

    def cosines(self, phrases: Phrases) -> Evidence:
        """Each phrase's cosines with the spans, and with the word, that lie nearest to it."""
        layout = Ragged.of(self.best_spans.owners, len(self.sources.windows))
        spans = layout.padded(self.vectors.of(self.best_spans))  # [windows, spans, size]
        cosines = np.vecdot(spans[phrases.owners], self.vectors.of(phrases)[:, None])
        return {
            "leading_span_cosine": cosines[:, :_LEADING_SPANS].max(1),
            "any_span_cosine": cosines.max(1),
            "missing_word_cosine": self._weakest_word_cosines(phrases),
        }

    def _weakest_word_cosines(self, phrases: Phrases) -> Floats:
        """Of each missing word's cosine with its nearest key word, the least, or else 1."""
        rows, weights = self.words
        heaviest = (-weights).argsort(kind="stable")[:, :_KEY_WORDS]
        key_rows = np.take_along_axis(np.where(weights > 0, rows, -1), heaviest, axis=1)

        is_held = self.sources.stems.find_words(phrases.table, phrases.owners) >= 0
        is_missing = (phrases.table != 0) & ~is_held
        owners = phrases.owners[is_missing.nonzero()[0]]
        missing_rows = self.word_table.find(phrases.table[is_missing])
        nearest = np.ones(is_missing.shape, np.float32)
        nearest[is_missing] = self.word_table.cosines(missing_rows, key_rows[owners]).max(1)
        weakest: Floats = nearest.min(1)
        return weakest
