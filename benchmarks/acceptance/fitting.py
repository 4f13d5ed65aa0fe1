"""Fits the ranker of acceptance, and scores it on records that it was not fitted to."""

import numpy as np

from benchmarks.acceptance.examples import Examples
from benchmarks.acceptance.verdicts import ACCEPTED
from model.arrays import Flags
from model.decoding.candidates import Candidates
from model.decoding.nearness import nearness_of
from model.decoding.search import Chances
from model.decoding.settings import Ranker
from model.training.rankers import regression

_FOLDS = 5
_PULL = 50.0  # In nats, on evidence whose standard deviation is 1.
# Some models with towers lack this evidence, and the ranker does as well without it.
_LEFT_OUT = {
    *("cuts_name", "is_name"),
    *("word_association", "log_word_association", "phrase_association", "log_phrase_association"),
}


def fit(candidates: Candidates, is_accepted: Flags) -> Ranker:
    start = Ranker(evidence=tuple(name for name in candidates.names if name not in _LEFT_OUT))
    inputs = start.inputs(candidates)
    means, spreads = inputs.mean(0), inputs.std(0).clip(min=0.01)
    ranker = regression((inputs - means) / spreads, is_accepted, start, _PULL)

    # The standardising moves into the weights, so that the ranker reads evidence as it comes.
    linear, hidden = np.array(ranker.linear) / spreads, np.array(ranker.hidden)
    hidden[:, :-1] /= spreads
    hidden[:, -1] -= hidden[:, :-1] @ means
    weights = {"bias": ranker.bias - linear @ means, "linear": linear, "hidden": hidden}
    rounded = {name: np.round(values, 4).tolist() for name, values in weights.items()}
    return ranker.model_copy(update=rounded)


def held_out_nearness(examples: Examples) -> Chances:
    """[examples]: the nearness of each, by a ranker that saw no phrase of its record."""
    candidates, is_accepted = examples.candidates, examples.letters == ACCEPTED
    acceptance = np.empty(len(is_accepted))
    for fold in range(_FOLDS):
        is_held_out = examples.records % _FOLDS == fold
        ranker = fit(candidates.at(np.flatnonzero(~is_held_out)), is_accepted[~is_held_out])
        acceptance[is_held_out] = ranker.scores(candidates)[is_held_out]
    return nearness_of(acceptance, np.exp(candidates.named("log_score"), dtype=np.float64))
