"""How well a window bears out a phrase that it lacks.

A score says how likely the author is to list a phrase, and so favours common ones. A cataloguer
rejects those that only neighbour the topic, such as "piano" for a study of the violin. A synonym
or a broader term differs from these by lying near one particular phrase or word of the text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.arrays import Floats, Ragged
from model.decoding.candidates import Candidates, Evidence, Phrases
from model.decoding.search import Chances
from model.decoding.settings import Ranker
from model.decoding.sources.vectors import PhraseVectors
from model.inputs.source import Sources
from model.text.phrases import table_of
from model.text.tokens import Tokeniser
from model.towers.towers import Towers, WeightedWords
from model.towers.words import WordTable

# Bundles store a `least_cosine` of 0.52. This makes it ask for a sum of 0.7, at which five in six
# phrases are accepted.
_OFFSET = -0.18

_LEADING_SPANS = 8
_KEY_WORDS = 32  # Those that weigh most in a window. More add time and nothing else.


def nearness_of(acceptance: Chances, scores: Chances) -> Chances:
    """Adds the chances that a cataloguer accepts each phrase, and that the author lists it."""
    return acceptance + scores + _OFFSET


class Landmarks(NamedTuple):
    """Phrases as one model places them. A cosine with each tells what another phrase is about."""

    names: tuple[str, ...]  # Of those cosines, as evidence.
    vectors: Floats  # [landmarks, size]

    @classmethod
    def of(cls, phrases: Sequence[str], towers: Towers, tokeniser: Tokeniser) -> "Landmarks":
        names = tuple(f"cosine with {phrase}" for phrase in phrases)
        return cls(names, towers.phrase_vectors(table_of(phrases, tokeniser)))


@dataclass(frozen=True)
class Topics:
    """What each window of a batch is about: its best spans and its words."""

    sources: Sources
    best_spans: Phrases  # Window by window, and the best first.
    words: WeightedWords
    word_table: WordTable
    vectors: PhraseVectors
    landmarks: Landmarks
    acceptance: Ranker  # Gives the chance that a cataloguer accepts a phrase.

    def nearness(self, phrases: Phrases, candidates: Candidates, scores: Chances) -> Chances:
        """[phrases]: how well their windows bear out some absent candidates with these scores."""
        cosines = self.cosines(phrases)
        to_landmarks = self.vectors.of(phrases) @ self.landmarks.vectors.T  # [phrases, landmarks]
        evidence = [candidates.evidence, np.log(scores + 1e-9), *cosines.values(), to_landmarks]
        names = (*candidates.names, "log_score", *cosines, *self.landmarks.names)
        described = Candidates(candidates.stems, np.column_stack(evidence), names)
        return nearness_of(self.acceptance.scores(described), scores)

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
