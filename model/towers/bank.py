"""The phrase bank: the phrases that the model can suggest for a record that lacks them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.arrays import Floats, HashIndex, Ints
from model.text.phrases import LONGEST_PHRASE, phrase_hashes
from model.towers.sketch import Sketch
from model.towers.vectors import lengths_of

_SHORTLIST = 256  # Phrases that are scored in full for each record, at the least.


class PhraseCounts(NamedTuple):
    """How many training records list each phrase."""

    by_authors: Floats  # [phrases]
    as_heading: Floats  # [phrases]
    when_absent: Floats  # [phrases]: those of `by_authors` whose text lacks the phrase
    weighted: Floats  # [phrases]: authors and headings together, each by its file's weight


@dataclass(frozen=True)
class PhraseBank:
    """Phrases with their vectors. A phrase's id is its place among them.

    `cosine / temperature + prior` is, but for a constant of the record, the log-probability that
    the record lists the phrase.
    """

    spellings: list[str]
    table: Ints  # [phrases, LONGEST_PHRASE] stems, as in `model.text.phrases`
    roots: Ints  # [phrases, LONGEST_PHRASE]: the root of each stem
    rounded: NDArray[np.int8]  # [phrases, size]: in the direction of each phrase's vector
    priors: Floats  # [phrases]: the log of a count
    counts: PhraseCounts
    temperature: float

    def subset(self, ids: Ints) -> "PhraseBank":
        """The bank of these phrases, in this order."""
        return PhraseBank(
            spellings=[self.spellings[phrase] for phrase in ids.tolist()],
            table=self.table[ids],
            roots=self.roots[ids],
            rounded=self.rounded[ids],
            priors=self.priors[ids],
            counts=PhraseCounts._make(column[ids] for column in self.counts),
            temperature=self.temperature,
        )

    def in_order(self) -> "PhraseBank":
        """The same phrases in the order of their hashes, as the file format has them."""
        return self.subset(self.hashes.argsort())

    def __len__(self) -> int:
        return len(self.spellings)

    @cached_property
    def hashes(self) -> Ints:
        return phrase_hashes(self.table)

    @cached_property
    def index(self) -> HashIndex:
        """Finds the ids of phrases by their hashes."""
        return HashIndex(self.hashes)

    def find(self, table: Ints) -> Ints:
        """The id of each phrase in a table of any width, or -1."""
        if table.shape[1] < LONGEST_PHRASE:
            table = np.pad(table, ((0, 0), (LONGEST_PHRASE - table.shape[1], 0)))
        ids = self.index.find(phrase_hashes(table[:, -LONGEST_PHRASE:]))
        return np.where(table[:, :-LONGEST_PHRASE].any(axis=1), -1, ids)

    def vectors_of(self, ids: Ints) -> Floats:
        """[..., size]: the vectors of these phrases, of length 1."""
        vectors = self.rounded.take(ids, axis=0).astype(np.float32)
        vectors /= self._lengths[ids][..., None]
        return vectors

    def nearest(self, record_vectors: Floats, k: int) -> tuple[Ints, Floats]:
        """The ids and cosines, each [records, min(k, phrases)], of the likeliest phrases first.

        The cosines are exact. In a large bank the search is not, and may miss one of the last.
        """
        k = min(k, len(self))
        ids = np.empty((len(record_vectors), k), np.int64)
        cosines = np.empty((len(record_vectors), k), np.float32)
        if k == 0:
            return ids, cosines
        shortlists = self._sketch.shortlists(record_vectors, max(_SHORTLIST, 2 * k))
        for record, listed in enumerate(shortlists):
            rows = self.rounded.take(listed, axis=0).astype(np.float32)
            listed_cosines = rows @ record_vectors[record] / self._lengths[listed]
            scores = listed_cosines + self._bonuses[listed]
            best = (-scores).argsort()[:k]
            ids[record], cosines[record] = listed[best], listed_cosines[best]
        return ids, cosines

    @cached_property
    def _sketch(self) -> Sketch:
        return Sketch(self.rounded, self._bonuses)

    @cached_property
    def _lengths(self) -> Floats:
        return lengths_of(self.rounded)

    @cached_property
    def _bonuses(self) -> Floats:
        """[phrases]: the priors on the scale of cosines."""
        return self.priors * np.float32(self.temperature)
