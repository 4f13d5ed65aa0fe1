"""The compiled cell against the plain one."""

import pytest
import torch
from torch.testing import assert_close

from model.network import fused
from model.network.recurrence import run_plainly
from tests.needs import needs_program


@pytest.fixture(autouse=True)
def compiled():
    needs_program("c++")
    assert fused.can_run(torch.zeros(1))
    torch.manual_seed(0)


def arguments_of(batch, steps, n, spread=1.0, state_length=1.0):
    arguments = [
        torch.randn(batch, steps, 3, n) * spread / n**0.5,
        torch.nn.functional.normalize(torch.randn(batch, n)) * state_length,
        torch.randn(n, 3, n) / n**0.5,
        torch.randn(3, n) * min(spread, 1) * 0.2 / n**0.5,
        torch.rand(2, n) * n**0.5 * max(spread, 1) ** 0.5,
    ]
    return [argument.requires_grad_() for argument in arguments]


def assert_agreement(arguments, radii=(0.8, 1.2), tolerance=1e-4):
    """With the plain cell in float64, relative to the largest entry."""
    fast = fused.run(*arguments, radii)
    plain = run_plainly(*(argument.double() for argument in arguments), radii).float()
    direction = torch.randn_like(plain)
    results = ([s, *torch.autograd.grad(s, arguments, direction)] for s in (fast, plain))
    for of_fast, of_plain in zip(*results, strict=True):
        assert_close(of_fast, of_plain, atol=tolerance * of_plain.abs().max().item(), rtol=0)


@pytest.mark.parametrize(("batch", "steps", "n"), [(1, 1, 3), (8, 20, 16), (11, 7, 75)])
@pytest.mark.parametrize("spread", [0, 1e-4, 1, 30], ids=["origin", "tiny", "usual", "saturated"])
def test_states_and_gradients(batch, steps, n, spread):
    assert_agreement(arguments_of(batch, steps, n, spread, min(spread, 1)))


@pytest.mark.parametrize("length", [3, 5, 100], ids=["near", "clamped", "far"])
def test_a_state_at_the_boundary(length):
    assert_agreement(arguments_of(5, 2, 16, state_length=length), tolerance=2e-3)


def test_other_radii():
    assert_agreement(arguments_of(5, 4, 16, spread=2), radii=(1.5, 0.3))


def test_a_sequence_is_untouched_by_its_neighbours():
    inputs, state, *shared = arguments_of(11, 3, 12)
    spoilt = inputs.index_fill(0, torch.arange(10), torch.nan)
    together = fused.run(spoilt, state, *shared, (0.8, 1.2))
    assert together[:10].isnan().all()
    assert torch.equal(together[10:], fused.run(inputs[10:], state[10:], *shared, (0.8, 1.2)))
