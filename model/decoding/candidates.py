"""The phrases worth scoring in a window, each with the evidence for it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from model.arrays import Floats, Ints, Ragged
from model.text.phrases import Stems, tuples_of


class Candidates(NamedTuple):
    """The columns of `evidence` are part of the stored formats: a ranker has a weight for each.
    The first is the best single estimate of the logit."""

    stems: list[Stems]
    evidence: Floats  # [candidates, features]


def by_window(layout: Ragged, table: Ints, columns: Sequence[ArrayLike]) -> list[Candidates]:
    stems, evidence = tuples_of(table), np.empty((len(table), len(columns)), np.float32)
    for index, column in enumerate(columns):
        evidence[:, index] = column
    return [Candidates(stems[rows], evidence[rows]) for rows in layout.slices()]


def logit_of(mass: NDArray[Any]) -> Floats:
    """Softened, so that masses of 0 and 1 stay finite."""
    return np.asarray(np.log((mass + 1e-3) / (1.05 - mass)), np.float32)
