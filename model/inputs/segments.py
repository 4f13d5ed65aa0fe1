"""The order in which the encoder's two directions read a batch.

A recurrence costs a fixed sum for each step, however few sequences take it. So a text may be read
as overlapping segments, side by side in lanes, in a fraction of the steps.
"""

import math
from functools import lru_cache

import numpy as np

from model.arrays import Ints

_OVERLAP_DIVISOR = 8  # At least an eighth of a segment repeats the one before.


def lay_out_lanes(lengths: list[int], segment: int) -> tuple[Ints, Ints]:
    """Cuts texts into lanes of `segment` tokens, or gives each text one lane if `segment` is 0.

    Returns `lanes`, [2, lanes, steps], the row of the flattened [batch, tokens] inputs that each
    step reads, and `places`, [batch, tokens, 2], the row of the flattened [2, lanes, steps] states
    that each token gets. The 2 is for the directions.
    """
    longest = max(lengths)
    steps = min(segment or longest, longest)
    layouts = [_layout(length, steps) for length in lengths]
    lanes = np.empty((2, sum(len(reads) for reads, _ in layouts), steps), np.int64)
    places = np.zeros((len(lengths), longest, 2), np.int64)
    lane = 0
    for row, (length, (reads, kept)) in enumerate(zip(lengths, layouts, strict=True)):
        lanes[0, lane : lane + len(reads)] = row * longest + reads
        lanes[1, lane : lane + len(reads)] = row * longest + length - 1 - reads
        places[row, :length, 0] = lane * steps + kept
        places[row, :length, 1] = lane * steps + kept[::-1] + lanes[0].size
        lane += len(reads)
    return lanes, places


@lru_cache(maxsize=512)
def _layout(length: int, steps: int) -> tuple[Ints, Ints]:
    """The positions that each lane reads, and for each position the state with the most context."""
    spare = max(0, length - steps)
    count = 1 + math.ceil(spare / (steps - steps // _OVERLAP_DIVISOR))
    starts = np.arange(count) * spare // max(1, count - 1)
    positions = np.arange(length)
    lane = (starts + steps).searchsorted(positions, "right")
    reads = np.minimum(starts[:, None] + np.arange(steps), length - 1)
    return reads, lane * steps + positions - starts[lane]
