"""Which phrases of the bank go with which words, and with which other phrases, by their counts.

The towers generalise, but their short vectors blur what a rare word points to. These tables keep
it: "Chaucer" goes with "Middle English", even if only a few records say so.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.arrays import Floats, Ints, Lists


class Associations(NamedTuple):
    """For each cue, the phrases that the records with that cue list more often than others do.

    With p as a phrase's share of those records' labels, and q as its share of all labels, its
    strength is p·log(p/q).
    """

    starts: NDArray[Any]  # [cues + 1]: where each cue's pairs begin
    phrases: NDArray[np.unsignedinteger]  # [pairs]: ids in the bank
    strengths: NDArray[np.float16]  # [pairs]
    totals: Floats  # [cues]: the weight of all the labels that each was seen with

    def follow(self, cues: Ints) -> tuple[Ints, Ints, Floats]:
        """Gives, for every pair of these cues, its cue's place in `cues`, phrase and strength."""
        owners, pairs = Lists(self.starts, self.phrases).places(cues)
        phrases, strengths = self.phrases[pairs], self.strengths[pairs]
        return owners, phrases.astype(np.int64), strengths.astype(np.float32)
