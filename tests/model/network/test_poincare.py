"""The geometry against geoopt, in float64, from the origin to the boundary."""

import geoopt
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

from model.network import poincare

BALL = geoopt.PoincareBall(c=torch.tensor(1.0, dtype=torch.float64))
seeded = settings(derandomize=True, deadline=None, max_examples=60)


@st.composite
def points(draw, count=1):
    generator = torch.Generator().manual_seed(draw(st.integers(0, 2**32)))
    directions = torch.randn(count, 6, generator=generator, dtype=torch.float64)
    norm = st.floats(0, poincare.MAX_NORM, allow_subnormal=False) | st.sampled_from(
        [0, 0.99, poincare.MAX_NORM]
    )
    norms = torch.tensor([[draw(norm)] for _ in range(count)], dtype=torch.float64)
    return torch.nn.functional.normalize(directions) * norms


@seeded
@given(points())
def test_log0_and_exp0(x):
    assert_close(poincare.log0(x), BALL.logmap0(x))
    assert_close(poincare.exp0(BALL.logmap0(x)), x)


@seeded
@given(points(), points())
def test_mobius_addition(x, y):
    assert_close(poincare.mobius_add(x, y), BALL.mobius_add(x, y, project=False))


@seeded
@given(points())
def test_a_mobius_product_is_a_linear_layer_on_tangents(x):
    weights = torch.linspace(-0.2, 0.3, 24, dtype=torch.float64).view(4, 6)
    assert_close(poincare.exp0(poincare.log0(x) @ weights.T), BALL.mobius_matvec(weights, x))


@seeded
@given(points(3), points(4))
def test_distances(x, y):
    nearest = (2 * poincare.MIN_SQUARE) ** 0.5  # The floor that keeps the gradient finite.
    expected = BALL.dist(x[:, None], y[None]).clamp_min(nearest)
    assert_close(poincare.distances(x, y), expected, atol=1e-6, rtol=1e-6)


@seeded
@given(points(5))
def test_einstein_midpoint(x):
    weights = torch.tensor([0.4, 0.1, 0.2, 0.05, 0.25], dtype=torch.float64)
    midpoint = poincare.einstein_midpoint(weights[None], poincare.lifted_exp0(BALL.logmap0(x)))[0]
    assert_close(midpoint, BALL.weighted_midpoint(x, weights), atol=1e-6, rtol=0)


@pytest.mark.parametrize("length", [0, 1e-20, 1, 1e3, 1e15])
def test_float32_stays_in_the_ball_with_finite_gradients(length):
    v = torch.full((1, 4), length / 2, requires_grad=True)
    x, bounded = poincare.exp0(v), poincare.bounded_exp0(v, 0.8)
    midpoint = poincare.einstein_midpoint(torch.ones(1, 1), poincare.lifted_exp0(v))
    (
        poincare.log0(midpoint).sum() + poincare.distances(x, torch.cat([x, bounded])).sum()
    ).backward()
    assert x.norm() < 1
    assert poincare.log0(bounded).norm() <= 0.8001
    assert v.grad.isfinite().all()
