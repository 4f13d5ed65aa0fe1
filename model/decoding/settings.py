"""How a trained model turns probabilities into scored phrases. Stored with its weights."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from model.architecture import MAX_BEAM_WIDTH


class Ranker(BaseModel):
    """From a candidate's evidence to the probability that the author lists it: a logistic
    regression with one hidden layer beside it. The default trusts the first piece of evidence."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    bias: float = 0.0
    linear: list[float] = [1.0]  # [features used]
    hidden: list[list[float]] = []  # [units, features used + 1], each unit's bias last
    output: list[float] = []  # [units]
    cut: float = 0.2  # The score from which a phrase is returned unasked.

    def scores(self, evidence: NDArray[np.float32]) -> NDArray[np.float64]:
        linear, hidden, output = self._arrays
        used = evidence[:, : len(linear)]
        units = np.maximum(used @ hidden[:-1] + hidden[-1], 0)
        logits = used @ linear + units @ output + self.bias
        scores: NDArray[np.float64] = np.exp(-np.logaddexp(0, -logits))  # The logistic function.
        return scores

    @cached_property
    def _arrays(self) -> tuple[NDArray[np.float64], ...]:
        hidden = np.array(self.hidden).reshape(len(self.output), len(self.linear) + 1)
        return np.array(self.linear), hidden.T.copy(), np.array(self.output)


class Decoding(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    beam_width: int = Field(ge=1, le=MAX_BEAM_WIDTH)
    depth: int = Field(ge=1)
    give_up_ratio: float = Field(1.0, ge=0)
    known_absent_only: bool
    present: Ranker = Ranker()
    absent: Ranker = Ranker()
