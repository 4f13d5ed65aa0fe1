"""Ragged rows and groups of equal items, which let one NumPy call serve a whole batch.

A call costs about as much for one text as for thirty, so nothing here loops over texts.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

_SLOTS_PER_HASH = 3  # At the least.
_SHARED_SLOT = -1


class Ragged:
    """The layout of rows of unequal length, whose items lie end to end in flat arrays."""

    def __init__(self, lengths: Ints) -> None:
        self.lengths = lengths  # [rows]
        self.starts = lengths.cumsum() - lengths  # [rows]: the first item of each
        self.shape = (len(lengths), max(1, int(lengths.max())))  # A graph takes no empty axis.
        # [items]: the row of each, and its column
        self.rows, self.columns = (np.arange(self.shape[1]) < lengths[:, None]).nonzero()
        self._cells = self.rows * self.shape[1] + self.columns

    @classmethod
    def of(cls, rows: Ints, count: int) -> "Ragged":
        """The layout of `count` rows, given the row of each item in ascending order."""
        return cls(np.bincount(rows, minlength=count))

    def padded(self, items: NDArray[Any], filler: float = 0) -> NDArray[Any]:
        """Spreads [items, ...] over [rows, longest, ...], with `filler` in the spare cells."""
        cells = np.full((self.shape[0] * self.shape[1], *items.shape[1:]), filler, items.dtype)
        cells[self._cells] = items
        return cells.reshape(*self.shape, *items.shape[1:])

    def flat(self, padded: NDArray[Any]) -> NDArray[Any]:
        """Picks the [items] out of [rows, longest]; the inverse of `padded`."""
        return padded.take(self._cells)

    def slices(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise([*self.starts.tolist(), None])]


class Lists(NamedTuple):
    """A list of numbers for each row, end to end."""

    starts: Ints  # [rows + 1]
    items: NDArray[Any]

    @classmethod
    def of(cls, rows: Ints, items: NDArray[Any], row_count: int) -> "Lists":
        """Takes each item with its row, in any order."""
        ends = np.bincount(rows, minlength=row_count).cumsum()
        return cls(np.append(0, ends), items[rows.argsort(kind="stable")])

    def row(self, row: int) -> NDArray[Any]:
        return self.items[self.starts[row] : self.starts[row + 1]]

    def sizes(self, rows: Ints) -> Ints:
        return self.starts[rows + 1] - self.starts[rows]

    def take(self, rows: Ints) -> tuple[Ints, NDArray[Any]]:
        """Gives, for every item of these rows, its row's place in `rows` and the item."""
        owners, places = self.places(rows)
        return owners, self.items[places]

    def places(self, rows: Ints) -> tuple[Ints, Ints]:
        """Gives, for every item of these rows, its row's place in `rows` and its own in `items`."""
        ends = self.starts[1:][rows]
        sizes = ends - self.starts[rows]
        owners = np.arange(len(rows)).repeat(sizes)
        return owners, np.arange(len(owners)) + (ends - sizes.cumsum())[owners]


class Groups(NamedTuple):
    """Items that have the same hash and the same owner.

    A group's key is the sum of the two. Hashes are spread over 64 bits and owners are small, so
    the sums are as distinct as the hashes, and in the same order.
    """

    keys: Ints  # [groups], ascending
    firsts: Ints  # [groups]: the first item of each
    sizes: Ints  # [groups]
    of: Ints  # [items]: the group of each

    def find(self, hashes: Ints, owners: Ints) -> Ints:
        """The group that has each hash and owner, or -1 where there is none."""
        return rows_among(self.keys, hashes + owners)

    def find_words(self, table: Ints, owners: Ints) -> Ints:
        """`find` for a table of phrases, each with its owner. The padding gets -1 unsearched."""
        cells = np.flatnonzero(table != 0)
        found = np.full(table.shape, -1)
        found.put(cells, self.find(table.take(cells), owners.take(cells // table.shape[1])))
        return found

    def totals(self, values: NDArray[Any]) -> NDArray[np.float64]:
        """Sums `values`, one for each item, within each group."""
        return np.bincount(self.of, values).astype(np.float64, copy=False)


def group(hashes: Ints, owners: Ints | int = 0) -> Groups:
    """Groups the items that have the same hash and the same owner, quicker than `np.unique`."""
    keys = hashes + owners
    order = keys.argsort()
    keys = keys[order]
    opens = np.ones(len(keys), np.bool_)
    opens[1:] = keys[1:] != keys[:-1]
    ranks = opens.cumsum() - 1
    of, firsts = np.empty_like(order), order[opens]
    of[order] = ranks
    np.minimum.at(firsts, ranks, order)  # A stable sort would spare this, but is far slower.
    return Groups(keys[opens], firsts, np.bincount(ranks), of)


class HashIndex:
    """Looks up many hashes at once. Of equal ones it finds the first, or the lowest in rank.

    A hash's low bits name a slot, and most slots hold one place at most. So a look-up reads memory
    twice, where a binary search of a large table would miss the cache a dozen times.
    """

    def __init__(self, hashes: Ints, ranks: Floats | None = None) -> None:
        order = np.argsort(hashes, kind="stable") if ranks is None else np.lexsort((ranks, hashes))
        self._hashes, self._order, self._sorted = hashes, order, hashes[order]
        self._places = np.zeros(1 << (_SLOTS_PER_HASH * len(hashes)).bit_length(), np.int32)
        slots = self._slots_of(hashes)
        self._places[slots] = np.arange(len(hashes))
        is_displaced = self._places[slots] != np.arange(len(hashes))
        self._places[slots[is_displaced]] = _SHARED_SLOT

    def find(self, hashes: Ints, missing: int = -1) -> Ints:
        """The place of each hash, in an array of any shape, among the indexed ones."""
        if not len(self._hashes):
            return np.full(hashes.shape, missing)
        places = self._places.take(self._slots_of(hashes)).astype(np.int64)
        shared = (places == _SHARED_SLOT).nonzero()
        places[shared] = self._order.take(self._sorted.searchsorted(hashes[shared]), mode="clip")
        places[self._hashes.take(places) != hashes] = missing
        return places

    def place_of(self, one_hash: int) -> int:
        """The place of a single hash, or -1. It is far quicker than `find` on an array of one."""
        place = self._places.item(one_hash % len(self._places))
        if place == _SHARED_SLOT:
            rank = int(self._sorted.searchsorted(one_hash))
            place = self._order.item(min(rank, len(self._order) - 1))
        return place if len(self._hashes) and self._hashes.item(place) == one_hash else -1

    def _slots_of(self, hashes: Ints) -> Ints:
        return hashes & (len(self._places) - 1)


def rows_among(ascending: Ints, hashes: Ints) -> Ints:
    """The place of each hash, in an array of any shape, among sorted ones, or -1."""
    if not len(ascending):
        return np.full(hashes.shape, -1)
    rows = ascending.searchsorted(hashes)
    return np.where(ascending.take(rows, mode="clip") == hashes, rows, -1)


def values_at(values: NDArray[Any], rows: Ints, missing: float) -> NDArray[Any]:
    """`values[rows]`, with `missing` where a look-up gave the row -1."""
    if not len(values):
        return np.full(rows.shape, missing)
    return np.where(rows >= 0, values[rows], missing)
