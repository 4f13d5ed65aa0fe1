"""The compiled cell against the plain one."""

import pytest
import torch
from torch.testing import assert_close

from model.network import fused
from model.network.recurrence import run_plainly
from tests.needs import needs_program


@pytest.mark.parametrize(("batch", "steps", "n"), [(1, 1, 3), (8, 20, 16), (11, 7, 75)])
@pytest.mark.parametrize("spread", [0.0, 1.0, 30.0], ids=["origin", "usual", "saturated"])
def test_states_and_gradients(batch, steps, n, spread):
    needs_program("c++")
    torch.manual_seed(0)
    arguments = [
        torch.randn(batch, steps, 3, n) * spread / n**0.5,
        torch.randn(batch, n) * min(spread, 1) / n**0.5,
        torch.randn(n, 3, n) / n**0.5,
        torch.randn(3, n) * 0.2 / n**0.5,
        torch.rand(2, n) * n**0.5,
    ]
    arguments = [argument.requires_grad_() for argument in arguments]
    assert fused.can_run(arguments[0])
    fast, plain = (run(*arguments, (0.8, 1.2)) for run in (fused.run, run_plainly))
    assert_close(fast, plain, atol=2e-5, rtol=1e-4)
    direction = torch.randn_like(plain)
    gradients = (torch.autograd.grad(states, arguments, direction) for states in (fast, plain))
    for of_fast, of_plain in zip(*gradients, strict=True):
        assert_close(of_fast, of_plain, atol=1e-3 * max(1, of_plain.abs().max().item()), rtol=0)
