"""Phrases of the bank as relatives of the likeliest present ones."""

import numpy as np

from model.arrays import HashIndex, Ints, Ragged, group, values_at
from model.decoding.candidates import Evidence, Phrases
from model.decoding.sources.spans import SpanSource
from model.decoding.sources.support import WordSupport
from model.decoding.sources.vectors import PhraseVectors
from model.inputs.source import Sources
from model.text.phrases import phrase_hashes, runs_of
from model.towers.towers import Towers
from model.towers.vectors import unit

_LEADING_SPANS = 8


class RelativeSource:
    """Proposes other forms of the best spans, such as "politics" for "political".

    It weighs any phrase by the words and the meaning that it shares with those spans.
    """

    def __init__(
        self,
        sources: Sources,
        spans: SpanSource,
        towers: Towers,
        by_roots: HashIndex,
        vectors: PhraseVectors,
        support: WordSupport,
    ) -> None:
        self._support = support
        self._sources, self._spans, self._towers, self._vectors = sources, spans, towers, vectors
        (best, chances), owners = spans.best, spans.proposed.owners
        lasts, lengths = sources.spans.lasts[best], sources.spans.lengths[best]
        root_hashes = phrase_hashes(runs_of(sources.tokens.roots, lasts, lengths))
        self._by_roots = group(root_hashes, owners)
        self._form_chances = self._by_roots.totals(chances)
        ids = by_roots.find(root_hashes)
        self.proposed = Phrases.of(owners[ids >= 0], towers.bank.table[ids[ids >= 0]])

        # For each root of each window, the chance of the best span that holds it. 0 is no root.
        words = runs_of(sources.roots.of + 1, lasts, lengths)
        self._word_chances = np.zeros(len(sources.roots.keys) + 1, np.float32)
        np.maximum.at(self._word_chances, words.ravel(), (chances[:, None] * (words > 0)).ravel())

    def evidence(self, phrases: Phrases) -> Evidence:
        sources, owners, roots = self._sources, phrases.owners, self._roots_of(phrases)
        is_word = phrases.table != 0
        lengths = is_word.sum(1)
        rows = np.where(is_word, sources.roots.find(roots, owners[:, None]), -1)
        is_held, chances = rows >= 0, self._word_chances[rows + 1]
        in_title = is_held & sources.tokens.in_title[sources.roots.firsts[rows]]
        forms = self._by_roots.find(phrase_hashes(roots), owners)
        return {
            "root_overlap": is_held.sum(1) / lengths,
            "all_roots_held": is_held.sum(1) == lengths,
            "last_root_held": is_held[:, -1],
            "title_overlap": in_title.sum(1) / lengths,
            "log_root_repeats": (np.log1p(sources.roots.sizes[rows]) * is_held).sum(1) / lengths,
            "mean_word_chance": 2 * chances.sum(1) / lengths,
            "best_word_chance": 2 * chances.max(1),
            "other_form_chance": np.sqrt(values_at(self._form_chances, forms, 0)),
            **self._cosines_with_best_spans(phrases),
            "missing_word_cosine": self._support.weakest(phrases, is_missing=is_word & ~is_held),
        }

    def _cosines_with_best_spans(self, phrases: Phrases) -> Evidence:
        """Each phrase's cosine with the mean of the best spans, and with the nearest of them."""
        best, windows = self._spans.proposed, len(self._sources.windows)
        vectors, owners = self._vectors.of(phrases), phrases.owners  # First, as they hold the best.
        layout = Ragged.of(best.owners, windows)
        spans = layout.padded(self._vectors.of(best))  # [windows, spans, size]
        centres = unit((layout.padded(self._spans.best.chances)[:, None] @ spans)[:, 0])
        targets = np.concatenate([centres[:, None], spans], axis=1)
        cosines = np.empty((targets.shape[1], len(phrases)), np.float32)
        for window, own_targets in enumerate(targets):
            rows = np.flatnonzero(owners == window)
            cosines[:, rows] = own_targets @ vectors.take(rows, axis=0).T
        return {
            "present_cosine": 2 * cosines[0],
            "leading_span_cosine": cosines[1 : 1 + _LEADING_SPANS].max(0),
            "any_span_cosine": cosines[1:].max(0),
        }

    def _roots_of(self, phrases: Phrases) -> Ints:
        """The phrases as a table of roots, as far as the text or the bank knows them."""
        sources, bank = self._sources, self._towers.bank
        words = sources.stems.find(phrases.table, phrases.owners[:, None])
        in_text = sources.tokens.roots[sources.stems.firsts[words]]
        roots: Ints = np.where(words >= 0, in_text, phrases.table) * (phrases.table != 0)
        ids = bank.index.find(phrases.hashes)
        roots[ids >= 0] = bank.roots[ids[ids >= 0]]
        return roots


def index_by_roots(towers: Towers) -> HashIndex:
    """Finds, of the bank's phrases that have the same roots, the one that is listed most."""
    return HashIndex(phrase_hashes(towers.bank.roots), ranks=-towers.bank.counts.weighted)
