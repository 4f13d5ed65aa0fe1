"""That the comparison with torch notices what it claims to."""

import numpy as np
import pytest

from export.parity import TOLERANCE, Compared, check_parity, difference
from model.errors import HyansError
from model.network.torch_backend import TorchBackend
from model.training.start import restored_network
from tests.made_up import untrained


def ranking(**scores):
    return Compared("words", np.array([[*scores.values()]]), np.array([[*map(ord, scores)]]))


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (ranking(a=0.4, b=0.4, c=0.15, d=0.05), 0),
        (ranking(b=0.4, a=0.4, c=0.15, d=0.05), 0),
        (ranking(a=0.4, b=0.4, c=0.15, x=0.05), 0),
        (ranking(a=0.4, b=0.4, d=0.15, c=0.05), 0.1),
        (ranking(a=0.4, x=0.4, c=0.15, d=0.05), 0.35),
    ],
    ids=["same", "tie swapped", "tie for last place", "order", "another id"],
)
def test_rankings_may_differ_only_in_ties(other, expected):
    assert difference(ranking(a=0.4, b=0.4, c=0.15, d=0.05), other) == pytest.approx(expected)


class ShiftedLogits(TorchBackend):
    def encode(self, sources):
        encoding = super().encode(sources)
        return encoding._replace(span_logits=encoding.span_logits + 2 * TOLERANCE)


class WrongRunnersUp(TorchBackend):
    def step(self, *arguments):
        step = super().step(*arguments)
        step.symbols[..., 1:] += 1
        return step


class NoNumbers(TorchBackend):
    def step(self, *arguments):
        step = super().step(*arguments)
        return step._replace(controls=step.controls * np.nan)


@pytest.mark.parametrize(
    ("faulty", "named"),
    [(ShiftedLogits, "span's logit"), (WrongRunnersUp, "ranking of words"), (NoNumbers, "control")],
)
def test_a_fault_is_named(faulty, named):
    model = untrained()
    network = restored_network(model, plain=True)
    with pytest.raises(HyansError, match=named):
        check_parity(TorchBackend(network), faulty(network), model)
