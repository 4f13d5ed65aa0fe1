"""Attention's folded geometry against the plain one, values and gradients."""

import pytest
import torch
from torch.testing import assert_close

from model.architecture import Architecture
from model.network import poincare
from model.network.attention import KEY_RADIUS, HyperbolicAttention

lengths = pytest.mark.parametrize(
    "length", [0, 1e-4, 1, 3.5, 100], ids=["origin", "tiny", "usual", "near", "clamped"]
)


@pytest.fixture
def attention():
    torch.manual_seed(0)
    return HyperbolicAttention(Architecture(hidden_size=16, attention_size=9)).double()


def vectors(*shape, length):
    directions = torch.nn.functional.normalize(torch.randn(shape, dtype=torch.float64), dim=-1)
    return (directions * length).requires_grad_()


def assert_agreement(fast, plain, arguments):
    direction = torch.randn_like(plain)
    assert_close(fast, plain)
    assert_close(*(torch.autograd.grad(result, arguments, direction) for result in (fast, plain)))


@lengths
def test_matching(attention, length):
    states, keys = vectors(2, 3, 16, length=4 * length), vectors(2, 5, 9, length=3 * length)
    q, k = (poincare.bounded_exp0(v / 3, KEY_RADIUS) for v in (attention.query(states), keys))
    plain = -attention.beta(poincare.root(poincare.square(k))).mT * poincare.distances(q, k)
    learned = [attention.query.weight, attention.log_tau, attention.phi]
    assert_agreement(attention.match(states, keys), plain, [states, keys, *learned])


@lengths
def test_aggregation(attention, length):
    values, weights = vectors(2, 5, 16, length=4 * length), torch.rand(2, 3, 5).double()
    weights[:, 0] = weights[:, 1, 1:] = weights[..., -1] = 0  # No word, one word, and padding.
    weights.requires_grad_()
    plain = poincare.log0(poincare.einstein_midpoint(weights, poincare.lifted_exp0(values / 4))) * 4
    assert_agreement(attention.aggregate(weights, values), plain, [weights, values])


@pytest.mark.parametrize("length", [0, 1e-20, 1, 1e3, 1e12])
def test_float32_keeps_finite_gradients(attention, length):
    states = vectors(1, 4, 16, length=length).detach().float().requires_grad_()
    keys, values = attention.float().remember(states)
    weights = attention.match(states, keys).softmax(-1)
    attention.aggregate(weights, values).sum().backward()
    assert states.grad.isfinite().all()
