"""How a trained model turns probabilities into scored phrases. Stored with its weights."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from model.architecture import MAX_BEAM_WIDTH
from model.arrays import Ints
from model.decoding.candidates import Candidates
from model.errors import HyansError
from model.inputs.features import PHRASE_FEATURE_NAMES

# Bundles and checkpoints of format 1 do not name their rankers' evidence. It came in this order.
_FORMAT_1_EVIDENCE = {
    "present": [
        *("logit", "decoder_logit", "decoder_mass", "head_logit"),
        *("best_containing", "best_contained", "best_overlapping", "mass_ahead"),
        *("top_five_mass", "log_window_length", *PHRASE_FEATURE_NAMES),
    ],
    "absent": [
        *("logit", "decoder_logit", "decoder_wrote", "head_logit", "head_named"),
        *("log_listed", "log_listed_present", "log_seen", "overlap", "all_words_held"),
        *("one_word", "over_two_words", "best_head_logit", "log_window_length"),
    ],
}

LEADERS = 5  # So many of a record's best scores say how sure the model is of it.
_USUAL_LEADING_SCORE = 0.3
_LEAST_CUT_SCALE = 0.5  # Or a text about nothing would get as many phrases as any other.


class Ranker(BaseModel):
    """Turns a candidate's evidence into the probability that the author lists it.

    It is a logistic regression with one hidden layer beside it. The default trusts the logit.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    evidence: tuple[str, ...] = ("logit",)  # The names of its inputs.
    bias: float = 0.0
    linear: list[float] = [1.0]  # [evidence]
    hidden: list[list[float]] = []  # [units, evidence + 1], each unit's bias last
    output: list[float] = []  # [units]
    cut: float = 0.2  # The least score of a phrase that is returned when `min_score` is null.
    relative_cut: bool = False  # Whether it rises and falls with a record's best scores.

    def scores(self, candidates: Candidates) -> NDArray[np.float64]:
        linear, hidden, output = self._arrays
        used = self.inputs(candidates).astype(np.float64)
        units = np.maximum(used @ hidden[:-1] + hidden[-1], 0)
        logits = used @ linear + units @ output + self.bias
        scores: NDArray[np.float64] = np.exp(-np.logaddexp(0, -logits))  # The logistic function.
        return scores

    def cut_scale(self, scores: Iterable[float]) -> float:
        """What `cut` is multiplied by for a record with these scores.

        A phrase raises a list's expected F1 if its score is above half of that F1. So a record
        with low scores throughout, as from an unfamiliar field, is best cut lower than others.
        """
        if not self.relative_cut:
            return 1
        leading_score = sum(sorted(scores, reverse=True)[:LEADERS]) / LEADERS
        return max(leading_score / _USUAL_LEADING_SCORE, _LEAST_CUT_SCALE)

    def inputs(self, candidates: Candidates) -> NDArray[np.float32]:
        """[candidates, evidence]: the evidence that this ranker reads, in its own order."""
        return candidates.evidence[:, _columns(self.evidence, candidates.names)]

    @cached_property
    def _arrays(self) -> tuple[NDArray[np.float64], ...]:
        hidden = np.array(self.hidden).reshape(len(self.output), len(self.linear) + 1)
        return np.array(self.linear), hidden.T.copy(), np.array(self.output)


class Decoding(BaseModel):
    """A model's settings for the beam search, and its two rankers."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    beam_width: int = Field(ge=1, le=MAX_BEAM_WIDTH)
    depth: int = Field(ge=1)
    give_up_ratio: float = Field(1.0, ge=0)
    known_absent_only: bool
    # An absent phrase is returned by default only if it lies this near the record's topic.
    least_cosine: float = -1
    present: Ranker = Ranker()
    absent: Ranker = Ranker()

    @field_validator("present", "absent", mode="before")
    @classmethod
    def _name_the_evidence(cls, ranker: Any, field: ValidationInfo) -> Any:
        if isinstance(ranker, dict) and "evidence" not in ranker:
            names = _FORMAT_1_EVIDENCE[str(field.field_name)]
            return ranker | {"evidence": names[: len(ranker.get("linear", [1.0]))]}
        return ranker


@lru_cache
def _columns(wanted: tuple[str, ...], names: tuple[str, ...]) -> Ints:
    if unknown := sorted(set(wanted) - set(names)):
        raise HyansError(f"the model's ranker needs evidence that is not here: {unknown}")
    return np.array([names.index(name) for name in wanted])
