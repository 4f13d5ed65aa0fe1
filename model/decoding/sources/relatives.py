"""Phrases of the bank as relatives of the likeliest present ones."""

from functools import cached_property

import numpy as np

from model.arrays import Floats, HashIndex, Ints, Ragged, group, values_at
from model.decoding.candidates import Evidence, Phrases
from model.decoding.sources.spans import SpanSource
from model.decoding.sources.vectors import PhraseVectors
from model.inputs.source import Sources
from model.text.phrases import phrase_hashes, runs_of
from model.towers.towers import Towers
from model.towers.vectors import unit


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
    ) -> None:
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
        lengths = (phrases.table != 0).sum(1)
        rows = sources.roots.find_words(roots, owners)
        is_held, chances = rows >= 0, self._word_chances[rows + 1]
        in_title = is_held & sources.tokens.in_title[sources.roots.firsts[rows]]
        forms = self._by_roots.find(phrase_hashes(roots), owners)
        vectors = self._vectors.of(phrases)
        return {
            "root_overlap": is_held.sum(1) / lengths,
            "all_roots_held": is_held.sum(1) == lengths,
            "last_root_held": is_held[:, -1],
            "title_overlap": in_title.sum(1) / lengths,
            "log_root_repeats": (np.log1p(sources.roots.sizes[rows]) * is_held).sum(1) / lengths,
            "mean_word_chance": 2 * chances.sum(1) / lengths,
            "best_word_chance": 2 * chances.max(1),
            "other_form_chance": np.sqrt(values_at(self._form_chances, forms, 0)),
            "present_cosine": 2 * np.einsum("ij,ij->i", vectors, self._centres[owners]),
        }

    @cached_property
    def _centres(self) -> Floats:
        """[windows, size]: the mean of the best spans. Made late, when their vectors are known."""
        best = self._spans.proposed
        weighted = self._vectors.of(best) * self._spans.best.chances[:, None]
        return unit(Ragged.of(best.owners, len(self._sources.windows)).padded(weighted).sum(1))

    def _roots_of(self, phrases: Phrases) -> Ints:
        """The phrases as a table of roots, as far as the text or the bank knows them."""
        sources, bank = self._sources, self._towers.bank
        words = sources.stems.find_words(phrases.table, phrases.owners)
        in_text = sources.tokens.roots[sources.stems.firsts[words]]
        roots: Ints = np.where(words >= 0, in_text, phrases.table)
        ids = bank.index.find(phrases.hashes)
        roots[ids >= 0] = bank.roots[ids[ids >= 0]]
        return roots


def index_by_roots(towers: Towers) -> HashIndex:
    """Finds, of the bank's phrases that have the same roots, the one that is listed most."""
    return HashIndex(phrase_hashes(towers.bank.roots), ranks=-towers.bank.counts.weighted)
