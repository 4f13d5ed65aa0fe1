"""The phrase bank: the phrases that the model can suggest for a record that lacks them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.arrays import Floats, Ints
from model.text.phrases import LONGEST_PHRASE, phrase_hashes
from model.towers.vectors import rows_among, unit

_RECORDS_PER_SEARCH = 64  # Bounds the [records, phrases] scores held at once.
_PHRASES_PER_BLOCK = 512
_FEWEST_GROUPS = 256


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
        """The same phrases in the order of their hashes, which `find` needs."""
        return self.subset(self.hashes.argsort())

    def __len__(self) -> int:
        return len(self.spellings)

    @cached_property
    def hashes(self) -> Ints:
        return phrase_hashes(self.table)

    def find(self, table: Ints) -> Ints:
        """The id of each phrase in a table of any width, or -1."""
        if table.shape[1] < LONGEST_PHRASE:
            table = np.pad(table, ((0, 0), (LONGEST_PHRASE - table.shape[1], 0)))
        ids = rows_among(self.hashes, phrase_hashes(table[:, -LONGEST_PHRASE:]))
        return np.where(table[:, :-LONGEST_PHRASE].any(axis=1), -1, ids)

    def vectors_of(self, ids: Ints) -> Floats:
        """[..., size]: the vectors of these phrases, of length 1."""
        return unit(self.rounded[ids].astype(np.float32))

    def nearest(self, record_vectors: Floats, k: int) -> tuple[Ints, Floats]:
        """The ids and cosines, each [records, min(k, phrases)], of the likeliest phrases first."""
        k = min(k, len(self))
        ids = np.empty((len(record_vectors), k), np.int64)
        cosines = np.empty((len(record_vectors), k), np.float32)
        if k == 0:
            return ids, cosines
        for start in range(0, len(record_vectors), _RECORDS_PER_SEARCH):
            all_cosines = record_vectors[start : start + _RECORDS_PER_SEARCH] @ self._columns
            for record, record_cosines in enumerate(all_cosines, start):
                ids[record] = _highest(record_cosines + self._bonuses, k)
                cosines[record] = record_cosines[ids[record]]
        return ids, cosines

    @cached_property
    def _columns(self) -> Floats:
        """[size, phrases]: the vectors, in the layout that multiplies fastest."""
        columns = np.empty(self.rounded.shape[::-1], np.float32)
        for start in range(0, len(self), _PHRASES_PER_BLOCK):  # A block fits the cache.
            block = slice(start, start + _PHRASES_PER_BLOCK)
            columns[:, block] = unit(self.rounded[block].astype(np.float32)).T
        return columns

    @cached_property
    def _bonuses(self) -> Floats:
        """[phrases]: the priors on the scale of cosines."""
        return self.priors * np.float32(self.temperature)


def _highest(scores: Floats, k: int) -> Ints:
    """The places of the k highest scores, highest first.

    Of any groups' maxima, the k-th is a floor for them all, and few other scores reach it.
    """
    groups = max(_FEWEST_GROUPS, k)
    floor = -np.inf
    if len(scores) >= groups:
        maxima = scores[: len(scores) // groups * groups].reshape(-1, groups).max(axis=0)
        floor = np.partition(maxima, -k)[-k]
    places = np.flatnonzero(scores >= floor)
    return places[np.argsort(-scores[places], kind="stable")[:k]]
