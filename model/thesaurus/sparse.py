"""Tables of hashes in arrays that load without any work, and a quick search for high values."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.arrays import Flags, Ints, Lists, rows_among

_FILTER_SLOTS_PER_KEY = 16
_SAMPLE_STEP = 16


class HashTable(NamedTuple):
    """Numbers filed under 64-bit hashes, any number of them under each."""

    keys: Ints  # Ascending.
    values: Lists
    filter: Flags  # By a key's low bits. It spares the search for most keys that are missing.

    @classmethod
    def of(cls, keys: Ints, values: Ints) -> "HashTable":
        distinct, rows = np.unique(keys, return_inverse=True)
        slots = np.zeros(1 << (_FILTER_SLOTS_PER_KEY * len(distinct)).bit_length(), np.bool_)
        slots[distinct & (len(slots) - 1)] = True
        return cls(distinct, Lists.of(rows, values, len(distinct)), slots)

    def find(self, keys: Ints) -> tuple[Ints, Ints]:
        """Gives, for every value under these keys, its key's place in `keys` and the value."""
        likely = self.filter.take(keys & (len(self.filter) - 1)).nonzero()[0]
        rows = rows_among(self.keys, keys[likely])
        owners, values = self.values.take(rows[rows >= 0])
        return likely[rows >= 0][owners], values


def highest(values: NDArray[Any], count: int) -> Ints:
    """Finds the places of the highest values, in no order."""
    if len(values) <= count:
        return np.arange(len(values))
    sample = values[::_SAMPLE_STEP]
    if len(sample) <= 4 * count:
        return values.argpartition(-count)[-count:]
    # What is not among the highest of a sample is not among the highest of all.
    contenders: Ints = (values >= np.partition(sample, -count)[-count]).nonzero()[0]
    return contenders[values[contenders].argpartition(-count)[-count:]]
