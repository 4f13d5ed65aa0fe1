"""The fitting of a ranker's cut, on candidates whose chances are known."""

import numpy as np
import pytest

from model.decoding.candidates import Candidates
from model.decoding.settings import Ranker
from model.training.rankers import Trial, fit_ranker


def trials(records=300):
    """Some records have high chances throughout, and others low ones."""
    chance = np.random.default_rng(0)
    for _ in range(records):
        logits = chance.normal(chance.uniform(-4, -1), 1, size=20).astype(np.float32)
        correct = chance.random(20) < 1 / (1 + np.exp(-logits))
        candidates = Candidates([(n,) for n in range(20)], logits[:, None], ("logit",))
        yield Trial(candidates, correct, correct.sum())


def share_with_no_phrase(ranker):
    scores = [ranker.scores(trial.candidates) for trial in trials()]
    return np.mean([one.max() < ranker.cut * ranker.cut_scale(one) for one in scores])


def test_a_relative_cut_leaves_fewer_records_without_phrases():
    fixed, relative = (
        fit_ranker(list(trials()), Ranker(), learned=True, cautious=False, relative=relative)
        for relative in (False, True)
    )
    assert share_with_no_phrase(relative) < share_with_no_phrase(fixed)


@pytest.mark.parametrize("relative", [False, True])
def test_fine_tuning_keeps_the_kind_of_cut(relative):
    fitted = Ranker(hidden=[[0, 0]], output=[0], relative_cut=relative)
    tuned = fit_ranker(list(trials()), fitted, learned=True, cautious=False, relative=True)
    assert tuned.relative_cut == relative
