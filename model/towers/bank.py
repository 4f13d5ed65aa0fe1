"""The phrase bank: the phrases that the model can suggest for a record that lacks them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from model.arrays import Floats, Ints
from model.text.phrases import LONGEST_PHRASE, phrase_hashes
from model.towers.vectors import quantise, rows_among, unit_rows

_RECORDS_PER_SEARCH = 64  # Bounds the [records, phrases] scores held at once.


class PhraseCounts(NamedTuple):
    """How many training records list each phrase."""

    by_authors: Floats  # [phrases]
    as_heading: Floats  # [phrases]
    when_absent: Floats  # [phrases]: those of `by_authors` whose text lacks the phrase
    weighted: Floats  # [phrases]: authors and headings together, each by its file's weight


@dataclass(frozen=True)
class PhraseBank:
    """Phrases with their vectors, in the order of their hashes. An id is a place in that order.

    `cosine / temperature + prior` is, but for a constant of the record, the log-probability that
    the record lists the phrase.
    """

    spellings: list[str]
    table: Ints  # [phrases, LONGEST_PHRASE] stems, as in `model.text.phrases`
    vectors: Floats  # [phrases, size], of length 1
    priors: Floats  # [phrases]: the log of a count
    counts: PhraseCounts
    temperature: float

    @classmethod
    def of(
        cls,
        spellings: list[str],
        table: Ints,
        vectors: Floats,
        priors: Floats,
        counts: PhraseCounts,
        temperature: float,
    ) -> "PhraseBank":
        """Sorts phrases that are given in any order, and rounds their vectors as saving would."""
        order = phrase_hashes(table).argsort()
        rounded, _ = quantise(vectors[order])
        return cls(
            spellings=[spellings[row] for row in order.tolist()],
            table=table[order],
            vectors=unit_rows(rounded),
            priors=priors[order],
            counts=PhraseCounts(*(column[order] for column in counts)),
            temperature=temperature,
        )

    def __len__(self) -> int:
        return len(self.spellings)

    @cached_property
    def hashes(self) -> Ints:
        return phrase_hashes(self.table)

    def find(self, table: Ints) -> Ints:
        """The id of each phrase in a table of any width, or -1."""
        missing_columns = max(0, LONGEST_PHRASE - table.shape[1])
        table = np.pad(table, ((0, 0), (missing_columns, 0)))
        ids = rows_among(self.hashes, phrase_hashes(table[:, -LONGEST_PHRASE:]))
        return np.where(table[:, :-LONGEST_PHRASE].any(axis=1), -1, ids)

    def nearest(self, record_vectors: Floats, k: int) -> tuple[Ints, Floats]:
        """The ids and cosines, each [records, min(k, phrases)], of the likeliest phrases first."""
        k = min(k, len(self))
        ids = np.empty((len(record_vectors), k), np.int64)
        cosines = np.empty((len(record_vectors), k), np.float32)
        if k == 0:
            return ids, cosines
        bonuses = self._bonuses
        for start in range(0, len(record_vectors), _RECORDS_PER_SEARCH):
            rows = slice(start, start + _RECORDS_PER_SEARCH)
            scores = record_vectors[rows] @ self.vectors.T
            scores += bonuses
            ids[rows] = _highest(scores, k)
            cosines[rows] = np.take_along_axis(scores, ids[rows], axis=1) - bonuses[ids[rows]]
        return ids, cosines

    @cached_property
    def _bonuses(self) -> Floats:
        """[phrases]: the priors on the scale of cosines."""
        return self.priors * np.float32(self.temperature)


def _highest(scores: Floats, k: int) -> Ints:
    """[rows, k]: the columns of each row's highest scores, in descending order of score."""
    columns = scores.argpartition(-k, axis=1)[:, -k:]
    order = np.argsort(-np.take_along_axis(scores, columns, axis=1), axis=1)
    return np.take_along_axis(columns, order, axis=1)
